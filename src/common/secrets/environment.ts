import { secrecyOf } from './names';
import { isLocation, isMadeOfWords, isOrdinaryWord, looksGenerated } from './values';

/** A shorter value turns up in ordinary text by chance. */
const SHORTEST_SECRET = 8;

/**
 * The values in an environment to mask wherever they appear. The longest come first, since one may contain another. A
 * password such as `postgres` is left out: masking it would also change ordinary text, and so reveal it.
 */
export function secretsIn(env: Record<string, string | undefined>): string[] {
  const variables = Object.entries(env).map(([name, value = '']) => ({ name, value: value.trim() }));
  const publicWords = new Set(variables.flatMap(({ name, value }) => (secrecyOf(name) ? [] : value.split('/'))));
  return variables
    .filter(({ name, value }) => isSecret(name, value) && !(publicWords.has(value) && isMadeOfWords(value)))
    .map(({ value }) => value)
    .sort((one, other) => other.length - one.length);
}

function isSecret(name: string, value: string): boolean {
  const secrecy = secrecyOf(name);
  if (!secrecy || value.length < SHORTEST_SECRET || /^\d+$/.test(value) || isLocation(value)) return false;
  if (secrecy === 'certain') return !isOrdinaryWord(value);
  if (secrecy === 'likely') return !isMadeOfWords(value);
  // A password's punctuation, or letters between digits, are rare in names and ordinary settings.
  return looksGenerated(value) || /[!#$%&*+^?@"]|\d[A-Za-z]+\d/.test(value);
}

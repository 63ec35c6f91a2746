const MAX_DEPTH = 32;
/** Bash accepts 16 here-documents on a line. The limit is higher because `<<` in quoted text is counted too. */
const MAX_HERE_DOCUMENTS_A_LINE = 256;

/** The reason given for a line that is nested too deeply. */
export const TOO_DEEP = `is nested deeper than ${MAX_DEPTH} levels`;

/** Goes one level down. Past the limit it throws a `RangeError`, which ends the analysis of the whole line. */
export function deeper(depth: number): number {
  if (depth >= MAX_DEPTH) throw new RangeError(TOO_DEEP);
  return depth + 1;
}

/** Matches an escape, a comment's start, the start of a quoted here-document, a bracket, a quote, `case` or `esac`. */
const NESTING_TOKEN = /\\.|(?<=^|\s)#|<<-? ?['"\\](\w+)['"]?|[$<>]\(|\$[{[]|\bcase(?= \S+ in\b)|\besac\b|[()}\]'"]/g;
const CLOSERS: Record<string, string> = { '(': ')', '{': '}', '[': ']', '"': '"', case: 'esac' };
const DATA_ENDS: Record<string, string> = { "'": "'", '#': '\n' };

/**
 * Throws a `RangeError` for substitutions nested past the limit, without parsing: the parser scans the rest of the line
 * again at each level, which takes minutes for a megabyte of `$(`. The exact depth is left to the walk of the tree.
 */
export function refuseDeepSubstitutions(source: string): void {
  const open: { closer: string | undefined; depth: number }[] = [];
  const tokens = new RegExp(NESTING_TOKEN);
  for (let match = tokens.exec(source); match; match = tokens.exec(source)) {
    const [token, delimiter] = match;
    const { closer, depth } = open.at(-1) ?? { depth: 0 };
    const quoted = closer === '"';
    const endOfData = delimiter ? `\n${delimiter}` : DATA_ENDS[token];
    if (token === closer) {
      open.pop();
    } else if (opens(token, quoted)) {
      const bracket = token.replace(/^[$<>]/, '');
      open.push({ closer: CLOSERS[bracket], depth: bracket === token ? depth : deeper(depth) });
    } else if (endOfData && !quoted) {
      tokens.lastIndex = indexPast(source, endOfData, tokens.lastIndex);
    }
  }
}

function opens(token: string, quoted: boolean): boolean {
  return token.startsWith('$') || (!quoted && /^([<>]?\(|"|case)$/.test(token));
}

function indexPast(source: string, text: string, from: number): number {
  const index = source.indexOf(text, from);
  return index < 0 ? source.length : index + text.length;
}

/** Throws for a line with more here-documents than any shell accepts, since parsing them takes quadratic time. */
export function refuseHereDocumentFlood(source: string): void {
  const floods = source.split('\n').some((line) => line.split('<<').length > MAX_HERE_DOCUMENTS_A_LINE);
  if (floods) throw new SyntaxError('too many here-documents');
}

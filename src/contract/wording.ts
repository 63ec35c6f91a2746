import { quote } from 'shlex';
import { oneLine } from '../common/text/plain';
import type { Ending } from './codes';

const NAMED_ITEMS = 5;
const MAX_ITEM = 120;

/** The suffix of a refused call that no `--allow` flag could permit. */
export const OUT_OF_REACH = ' [forbidden]';

/** Names the first few items of a list, and says how many more there are. */
export function someOf(items: readonly string[]): string {
  const named = items.slice(0, NAMED_ITEMS).map((item) => oneLine(item, MAX_ITEM));
  return named.join(', ') + (items.length > NAMED_ITEMS ? ` and ${items.length - NAMED_ITEMS} more` : '');
}

export function conflictEnding(files: readonly string[]): Ending {
  return { code: 'conflict', message: `its changes clash with others in ${someOf(files)}` };
}

/** The warning that starts a result when the host refused some of the agent's calls, such as running the tests. */
export function unverifiedNote(refused: readonly string[]): string {
  if (refused.length === 0) return '';
  const flags = refused
    .filter((rule) => !rule.endsWith(OUT_OF_REACH))
    .slice(0, NAMED_ITEMS)
    .map((rule) => `--allow ${quote(oneLine(rule, MAX_ITEM))}`);
  const remedy = flags.length > 0 ? ` To permit that, delegate with ${flags.join(' ')}` : '';
  return `This work is unverified: the host refused ${someOf(refused)}.${remedy}`;
}

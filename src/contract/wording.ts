import { quote } from 'shlex';
import { oneLine } from '../common/text/plain';
import type { Ending } from './codes';

const NAMED_ITEMS = 5;
const MAX_ITEM = 120;

/** Follows a refused call that no `--allow` would let through. */
export const OUT_OF_REACH = ' [forbidden]';

/** The first few of a list, and how many more there are. */
export function someOf(items: readonly string[]): string {
  const named = items.slice(0, NAMED_ITEMS).map((item) => oneLine(item, MAX_ITEM));
  return named.join(', ') + (items.length > NAMED_ITEMS ? ` and ${items.length - NAMED_ITEMS} more` : '');
}

export function conflictEnding(files: readonly string[]): Ending {
  return { code: 'conflict', message: `its changes clash with others in ${someOf(files)}` };
}

/** The first line of a result whose agent was refused a call, such as running its tests. */
export function unverifiedNote(refused: readonly string[]): string {
  if (refused.length === 0) return '';
  const flags = refused
    .filter((rule) => !rule.endsWith(OUT_OF_REACH))
    .slice(0, NAMED_ITEMS)
    .map((rule) => `--allow ${quote(oneLine(rule, MAX_ITEM))}`);
  const remedy = flags.length > 0 ? ` To permit that, delegate with ${flags.join(' ')}` : '';
  return `This work is unverified: the host refused ${someOf(refused)}.${remedy}`;
}

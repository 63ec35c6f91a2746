import type { Redirect } from 'unbash';
import { isDevice } from './model/paths';
import type { Effect } from './model/program';
import { READS, WRITES } from './model/verdicts';
import { toWord } from './model/words';

/** Judges a redirect. One that touches no file, such as `2>&1` or `> /dev/null`, has no outcome. */
export function judgeRedirect({ operator, target }: Redirect): Effect | undefined {
  if (!target || operator === '<&') return undefined;
  const path = toWord(target);
  if (isDevice(path) || (operator === '>&' && /^(\d+-?|-)$/.test(path.value))) return undefined;
  return operator === '<'
    ? { verdict: READS, files: { access: 'read', paths: [path] } }
    : { verdict: WRITES, files: { access: 'write', paths: [path] } };
}

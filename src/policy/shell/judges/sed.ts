import { has, valuesOf } from '../model/options';
import type { Call, Effect } from '../model/program';
import type { Verdict } from '../model/types';
import { EDITS, READS, RUNS_CODE, WRITES } from '../model/verdicts';
import { PLACEHOLDER } from '../model/words';
import { filesAfterScript, reading } from './files';

const SCRIPT_OPTIONS = '-e --expression';
const IN_PLACE = '-i -I --in-place';

/** `sed`, which writes through `-i` and `w`, and runs commands through `e`. */
export function judgeSed(given: Call): Effect {
  if (has(given, '-f --file')) return { verdict: RUNS_CODE };
  const inPlace = has(given, IN_PLACE);
  // BSD sed takes its backup suffix as a word of its own: `-i ''`.
  const call = inPlace && given.operands[0]?.value === '' ? { ...given, operands: given.operands.slice(1) } : given;
  const scripts = has(call, SCRIPT_OPTIONS) ? valuesOf(call, SCRIPT_OPTIONS) : call.operands.slice(0, 1);
  const effect = effectOf(scripts.map((word) => word.template.replaceAll(PLACEHOLDER, '1')).join('\n'));
  const paths = filesAfterScript(call, SCRIPT_OPTIONS);
  if (!inPlace) return effect ? { verdict: effect } : reading(READS, paths);
  const touchesOthers = effect !== undefined || valuesOf(call, IN_PLACE).length > 0;
  return touchesOthers ? { verdict: EDITS } : { verdict: EDITS, files: { access: 'write', paths } };
}

/** What a script does besides filtering. Patterns and text are skipped, so a `w` in them is not taken for a command. */
function effectOf(script: string): Verdict | undefined {
  let effect: Verdict | undefined;
  for (let at = 0; at < script.length; at = endOfCommand(script, at)) {
    const command = script[at];
    if (command === 'e') return RUNS_CODE;
    if ((command === 'w' || command === 'W') && !/^. *\/dev\/std(out|err)$/.test(lineAt(script, at))) return WRITES;
    if (command === 'r' || command === 'R') effect = READS;
  }
  return effect;
}

/** Where the command at `at` ends. The `w` and `e` flags of `s` are left unread, since they act like those commands. */
function endOfCommand(script: string, at: number): number {
  const command = script.charAt(at);
  if (command === '/') return pastPattern(script, at + 1, command);
  const delimiter = script.charAt(at + 1);
  if (command === '\\') return pastDelimiter(script, at + 2, delimiter);
  if (command === 's' || command === 'y') {
    const end = pastDelimiter(script, pastPattern(script, at + 2, delimiter), delimiter);
    return pastMatch(script, end, /[gpiImM\d]*/y);
  }
  if ('aic'.includes(command)) return pastDelimiter(script, at + 1, '\n');
  if ('#rRwW'.includes(command)) return at + lineAt(script, at).length;
  return ':btT'.includes(command) ? pastMatch(script, at + 1, /[^;\n}]*/y) : at + 1;
}

/** Inside brackets the delimiter is an ordinary character: `s/[^/]*$//`. */
function pastPattern(script: string, start: number, delimiter: string): number {
  let at = start;
  while (at < script.length && script[at] !== delimiter) {
    if (script[at] === '[') at = pastMatch(script, at, /\[\^?\]?[^\]]*/y);
    at += script[at] === '\\' ? 2 : 1;
  }
  return at + 1;
}

function pastDelimiter(script: string, start: number, delimiter: string): number {
  let at = start;
  while (at < script.length && script[at] !== delimiter) at += script[at] === '\\' ? 2 : 1;
  return at + 1;
}

function pastMatch(script: string, at: number, sticky: RegExp): number {
  sticky.lastIndex = at;
  return at + (sticky.exec(script)?.[0].length ?? 0);
}

function lineAt(script: string, at: number): string {
  return script.slice(at, pastMatch(script, at, /[^\n]*/y));
}

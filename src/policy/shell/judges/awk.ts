import { has, valuesOf } from '../model/options';
import type { Call, Effect } from '../model/program';
import type { Verdict } from '../model/types';
import { EDITS, READS, RUNS_CODE, WRITES } from '../model/verdicts';
import { filesAfterScript, reading } from './files';

const SCRIPT_OPTIONS = '-e --source';

/** Strings, comments and regular expressions (where `/` can't be a division). An unclosed one ends with its line. */
const DATA = /"(?:[^"\\\n]|\\.)*"?|#.*|(?:^|(?<=[\n(,~!&|{};=]))[ \t]*\/(?:[^/\\\n]|\\.)*\/?/g;
const TO_STANDARD_STREAM = />>? *"\/dev\/(stdout|stderr|null)"/g;
const TOKEN = /\b(?:printf?|getline)\b|\bsystem *\(|\|\||[|<>();{}\n]/g;

/** `awk`, which writes through `print >` and `-i inplace`, and runs commands through `system` and pipes. */
export function judgeAwk(call: Call): Effect {
  if (valuesOf(call, '-i --include').some((word) => word.value.startsWith('inplace'))) return { verdict: EDITS };
  if (has(call, '-f --file -E --exec -l --load')) return { verdict: RUNS_CODE };
  if (has(call, '-o --pretty-print -p --profile -d --dump-variables')) return { verdict: WRITES };
  const scripts = has(call, SCRIPT_OPTIONS) ? valuesOf(call, SCRIPT_OPTIONS) : call.operands.slice(0, 1);
  const effect = effectOf(scripts.map((word) => word.template).join('\n'));
  const paths = filesAfterScript(call, SCRIPT_OPTIONS).filter((word) => !/^\w+=/.test(word.value));
  return effect ? { verdict: effect } : reading(READS, paths);
}

/** A `>` redirects only in a print statement, outside parentheses; anywhere else it compares. */
function effectOf(script: string): Verdict | undefined {
  const code = script.replace(TO_STANDARD_STREAM, '').replace(DATA, '0');
  let effect: Verdict | undefined;
  let statement = '';
  let parentheses = 0;
  for (const [token] of code.matchAll(TOKEN)) {
    if (token === '|' || token.startsWith('system')) return RUNS_CODE;
    if (token === '>' && statement.startsWith('print') && parentheses === 0) return WRITES;
    if (token === '<' && statement === 'getline') effect = READS;
    parentheses += Number(token === '(') - Number(token === ')');
    if (/^[\w;{}\n]/.test(token)) {
      statement = token;
      parentheses = 0;
    }
  }
  return effect;
}

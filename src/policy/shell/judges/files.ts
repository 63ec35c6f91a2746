import { has, valuesOf } from '../model/options';
import { isFile } from '../model/paths';
import type { Call, Effect, Judge, Names } from '../model/program';
import type { Verdict } from '../model/types';
import { FILTERS, RUNS_PROGRAM, WRITES } from '../model/verdicts';
import type { Word } from '../model/words';

/** The effect of reading these paths. If none of them is a file, the program only filters its input. */
export function reading(verdict: Verdict, words: Word[]): Effect {
  const paths = words.filter(isFile);
  return paths.length > 0 ? { verdict, files: { access: 'read', paths } } : { verdict: FILTERS };
}

/** A program that reads its operands, or else its input. */
export function readsOperands(call: Call): Effect {
  return reading(call.does, call.operands);
}

/** A program that looks at its operands, or else at the current folder. */
export function listsOperands(call: Call): Effect {
  return { verdict: call.does, files: { access: 'read', paths: call.operands } };
}

/** A program that changes its operands and nothing else. */
export function writesOperands(call: Call): Effect {
  const paths = [...valuesOf(call, '-t --target-directory'), ...call.operands];
  return { verdict: call.does, files: { access: 'write', paths } };
}

/** `tee`, which is a filter when it has no file to write. */
export function copiesInput(call: Call): Effect {
  const paths = call.operands.filter(isFile);
  return paths.length > 0 ? { verdict: WRITES, files: { access: 'write', paths } } : { verdict: FILTERS };
}

/** A filter of the form `uniq [input [output]]`. */
export function readsThenWrites(call: Call): Effect {
  const [, output] = call.operands;
  return output && isFile(output) ? { verdict: WRITES } : reading(call.does, call.operands.slice(0, 1));
}

/** A filter that writes the file named by one of these options. */
export function writesThrough(options: Names): Judge {
  return (call) => (valuesOf(call, options).some(isFile) ? { verdict: WRITES } : readsOperands(call));
}

/** A pager, whose `+!COMMAND` and `+|` run a command as it starts. */
export function judgePager(call: Call): Effect {
  const runs = call.operands.some(({ value }) => /^\+[^/?]*[!|]/.test(value));
  return runs ? { verdict: RUNS_PROGRAM } : readsOperands(call);
}

/** The file operands of a program whose first operand is its pattern or script, unless an option supplies that. */
export function filesAfterScript(call: Call, scriptOptions: Names): Word[] {
  return has(call, scriptOptions) ? call.operands : call.operands.slice(1);
}

/** Search tools such as `grep`. `searchesFolder` says whether a call without a path searches the current folder. */
export function searches(searchesFolder: (call: Call) => boolean): Judge {
  return (call) => {
    const paths = filesAfterScript(call, '-e --regexp -f --file');
    if (paths.length === 0 && searchesFolder(call)) return { verdict: call.does };
    return reading(call.does, [...valuesOf(call, '-f --file'), ...paths]);
  };
}

/** Tools such as `jq`, whose operands are a query and then files. */
export function queriesData(call: Call): Effect {
  const operands = has(call, '--args --jsonargs') ? [] : filesAfterScript(call, '-f --from-file');
  return reading(call.does, [...valuesOf(call, '-f --from-file --slurpfile --rawfile'), ...operands]);
}

/** `yq`, which also takes `eval` before its query, or a file with no query. */
export function queriesYaml(call: Call): Effect {
  const operands = call.operands.slice(/^(e|ea|eval|eval-all|r|read)$/.test(call.operands[0]?.value ?? '') ? 1 : 0);
  const onlyFile = operands.length === 1 && /.\.(ya?ml|json|toml|xml)$/.test(operands[0]?.value ?? '');
  return onlyFile ? reading(call.does, operands) : queriesData({ ...call, operands });
}

import { among, has, valuesOf } from '../model/options';
import type { Call, Effect, Judge, Names } from '../model/program';
import { ONE_COMPUTED_WORD } from '../model/types';
import { allowed, HOUSEKEEPING, LISTS, OWN_COMMAND, RUNS_CODE, RUNS_TASK, WRITES } from '../model/verdicts';
import { literal, SUPPLIED, type Word, withMarker } from '../model/words';
import { guessesTask } from './tasks';

const RUNS_JUDGED_SCRIPT = allowed('runs commands that are judged one by one');
const FOLDER_OPTIONS = '-C -D --chdir --directory --cwd --dir --prefix --cd';
/** Usual names of a project's tasks, such as `test`, `lint-py` and `docs:build`. Some also name harmless programs. */
const TASK_NAME =
  /^([\w.-]+:)?(tests?|e2e|cov|bench|lint|check|types?|typecheck|fmt|format|build|install|clear|watch|dev|start)([-:_][\w:-]+)?$/;

/** The `orchestrator` command, whose arguments are passed on for `judgeOwnCommand` to judge. */
export function ownCommand(args: Word[]): Effect {
  const computed = (word: Word): string | null => (word.staysWhole ? ONE_COMPUTED_WORD : null);
  return { verdict: OWN_COMMAND, ownArguments: args.map((word) => (word.computed ? computed(word) : word.value)) };
}

/** A wrapper whose operands are the command, after any `NAME=value`. */
export function wrapsOperands(call: Call): Effect | undefined {
  const start = call.operands.findIndex((word) => word.value !== '-' && !/^\w+=/.test(word.value));
  if (start < 0) return undefined;
  return { verdict: call.does, wraps: call.operands.slice(start), elsewhere: has(call, FOLDER_OPTIONS) };
}

/** A wrapper with one operand of its own first, such as the duration of `timeout`. */
export function wrapsAfterOperand(call: Call): Effect | undefined {
  const operands = call.operands.slice(call.operands[1]?.value === '--' ? 2 : 1);
  return wrapsOperands({ ...call, operands });
}

/** A wrapper whose command follows one of these words, after any operands of its own: `mise exec node@20 -- ls`. */
export function wrapsAfter(markers: Names): Judge {
  return (call) => {
    const start = call.args.findIndex((word) => among(word.value, markers));
    return start < 0 ? undefined : wrapsOperands({ ...call, operands: call.args.slice(start + 1) });
  };
}

/** A wrapper that takes shell code in one of these options, and is otherwise judged by `otherwise`. */
export function runsScriptIn(options: Names, otherwise?: Judge): Judge {
  return (call) => {
    const script = valuesOf(call, options);
    return script.length > 0 ? runningScript(script) : otherwise?.(call);
  };
}

/** A wrapper that gives its operands to a shell. */
export function runsOperandsAsScript(call: Call): Effect | undefined {
  return call.operands.length > 0 ? runningScript(call.operands) : undefined;
}

/** Runners such as `pixi run`, which prefer a project's task to a program: their `test` is not the shell's builtin. */
export function runsTaskOrCommand(call: Call): Effect | undefined {
  const effect = wrapsOperands(call);
  const name = effect?.wraps?.[0];
  if (!name || !TASK_NAME.test(name.value)) return effect;
  return { ...effect, asTask: guessesTask({ operands: [name] })?.verdict ?? RUNS_TASK };
}

/** `flock FILE COMMAND…` and `flock FILE -c CODE`. */
export function judgeFlock(call: Call): Effect | undefined {
  const [, option, ...script] = call.operands;
  return among(option?.value ?? '', '-c --command') ? runningScript(script) : wrapsAfterOperand(call);
}

/** `nvm exec [VERSION] COMMAND…`. */
export function wrapsAfterVersion(call: Call): Effect | undefined {
  const namesVersion = /^(v?\d|lts\/|(node|stable|default)$)/.test(call.operands[0]?.value ?? '');
  return namesVersion && !call.operands[1]?.value.startsWith('-') ? wrapsAfterOperand(call) : wrapsOperands(call);
}

/** Runs these words, joined, as shell code. */
export function runningScript(words: Word[]): Effect {
  return { verdict: RUNS_JUDGED_SCRIPT, script: words.map((word) => word.template).join(' ') };
}

/** `env`, whose `-S` splits a string into a command. */
export function judgeEnv(call: Call): Effect | undefined {
  const split = valuesOf(call, '-S --split-string');
  return split.length > 0 ? runningScript([...split, ...call.operands]) : wrapsOperands(call);
}

/** A shell. The code after `-c` is judged. A script from a file or from standard input cannot be. */
export function judgeShell(call: Call): Effect | undefined {
  return has(call, '-c') && call.operands.length > 0 ? runningScript(call.operands.slice(0, 1)) : undefined;
}

/** `xargs`, whose command gets operands that we can't see. */
export function judgeXargs(call: Call): Effect {
  const marker = valuesOf(call, '-I -J -i --replace')[0]?.value ?? (has(call, '-i --replace') ? '{}' : undefined);
  const command = call.operands.length > 0 ? call.operands : [literal('echo')];
  const wraps = marker === undefined ? [...command, SUPPLIED] : withMarker(command, marker);
  const lists = valuesOf(call, '-a --arg-file');
  return lists.length > 0 ? { verdict: LISTS, runs: [wraps] } : { verdict: call.does, wraps };
}

/** Package runners such as `npx`, which take `name@version`, or shell code after `-c`. */
export function runsPackage(call: Call): Effect | undefined {
  const script = valuesOf(call, '--call -c');
  if (script.length > 0) return runningScript(script);
  const [name, ...args] = call.operands;
  if (!name) return undefined;
  const program = { ...name, value: name.value.replace(/(?<=.)@[^@/]*$/, '') };
  return runsTaskOrCommand({ ...call, operands: [program, ...(args[0]?.value === '--' ? args.slice(1) : args)] });
}

/** A JavaScript runtime, which may be starting our own executable. */
export function judgeNode(call: Call): Effect | undefined {
  if (has(call, '-e --eval -p --print')) return { verdict: RUNS_CODE };
  if (has(call, '--run')) return guessesTask({ operands: valuesOf(call, '--run') });
  const isOurs = /(^|[/\\])\.?bin[/\\]orchestrator(\.js)?$/.test(call.operands[0]?.value ?? '');
  return isOurs ? ownCommand(call.operands.slice(1)) : undefined;
}

/** `cd` and `pushd`. `home` is the folder that the command goes to without an operand, or `null` if unknown. */
export function changesFolder(home: Word | null): Judge {
  return ({ operands: [target] }) => ({
    verdict: HOUSEKEEPING,
    movesTo: target && /^(-|\+\d+)$/.test(target.value) ? null : (target ?? home),
  });
}

/** `time`, whose `-o` writes its figures to a file. */
export function judgeTime(call: Call): Effect | undefined {
  const writes = has(call, '-o --output') && call.operands.length > 0;
  return writes ? { verdict: WRITES, runs: [call.operands] } : wrapsOperands(call);
}

import { among, valuesOf } from '../model/options';
import type { Call, Effect, Judge, Names } from '../model/program';
import type { Verdict } from '../model/types';
import { BUILDS, FORMATS, INSTALLS, LINTS, QUERIES, TESTS } from '../model/verdicts';

/** Python modules that `python -m` runs just like the program of the same name. */
const PROGRAM_MODULES =
  'pip pipx uv poetry pytest unittest tox nox coverage mypy pyright ruff black isort flake8 pylint venv json.tool pydoc pipdeptree invoke';

const TASK_KINDS: [RegExp, Verdict][] = [
  [/(?<!la|at|con)test|(?<!in)spec\b|e2e|coverage|\bcov\b|verify|bench/i, TESTS],
  [/lint|check(?!out|point)|clippy|\bvet\b|tsc|credo|mypy|\btypes?\b/i, LINTS],
  [/format|fmt|prettier/i, FORMATS],
  [/build|compile|bundle|assemble/i, BUILDS],
  [/install/i, INSTALLS],
];
/** The task's name is one of the first two: only `run` or a package comes before it, and its arguments come after. */
const NAMES_EXAMINED = 2;
const ASSIGNMENT_OR_FILE = /=|^\.{0,2}\/(?!\/)|\.\w{1,3}$/;

/** A task runner. Every task is blocked, and its name only decides which kind of subagent to suggest. */
export function guessesTask({ operands }: Pick<Call, 'operands'>): Effect | undefined {
  const names = operands.filter(({ value }, index) => !value.startsWith('-') && !isArgument(value, index));
  const first = names.slice(0, NAMES_EXAMINED);
  const kind = TASK_KINDS.find(([pattern]) => first.some((name) => pattern.test(name.value)));
  return kind && { verdict: kind[1] };
}

function isArgument(word: string, index: number): boolean {
  return index === 0 ? word.includes('=') : ASSIGNMENT_OR_FILE.test(word);
}

/** A runner whose task is named by one of these options: `tox -e lint`. */
export function guessesTaskIn(options: Names): Judge {
  return (call) => guessesTask({ operands: valuesOf(call, options) });
}

/** Maven and Gradle, which take several tasks. The call is a query only if every task matches `queries`. */
export function queriesWithTasks(queries: RegExp): Judge {
  return (call) => {
    const onlyQueries = call.operands.length > 0 && call.operands.every((word) => queries.test(word.value));
    return onlyQueries ? { verdict: QUERIES } : guessesTask(call);
  };
}

/** `python -m pip` is judged as `pip`. Any other module, script or inline code counts as running code. */
export function judgePython(call: Call): Effect | undefined {
  if (/(^|\/)manage\.py$/.test(call.operands[0]?.value ?? '')) return guessesTask({ operands: call.operands.slice(1) });
  // In Python's row `-m` takes no separate value, so that the module is an operand and ends Python's own options.
  const module = valuesOf(call, '-m')[0] ?? (call.options.at(-1)?.name === '-m' ? call.operands[0] : undefined);
  if (!module || !among(module.value, PROGRAM_MODULES)) return undefined;
  return { verdict: call.does, wraps: [module, ...call.operands.filter((word) => word !== module)] };
}

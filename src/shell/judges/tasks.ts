import { among, valuesOf } from '../options';
import type { Call, Judge, Names, Outcome } from '../program';
import { BUILDS, FORMATS, INSTALLS, LINTS, QUERIES, TESTS } from '../verdicts';
import type { Word } from '../words';

/** Python modules that are the program of the same name. */
const PROGRAM_MODULES =
  'pip pipx uv poetry pytest unittest tox nox coverage mypy pyright ruff black isort flake8 pylint venv json.tool pydoc';

/** A task runner: every task is blocked, and its name only tells which worker fits. */
export function guessesTask(call: Call): Outcome | undefined {
  const names = call.operands.slice(0, 2).map((word) => word.value);
  const mentions = (pattern: RegExp): boolean => names.some((name) => pattern.test(name));
  if (mentions(/test|spec\b|e2e|coverage|verify|bench/i)) return { verdict: TESTS };
  if (mentions(/lint|check|clippy|\bvet\b|tsc|credo/i)) return { verdict: LINTS };
  if (mentions(/format|fmt|prettier/i)) return { verdict: FORMATS };
  if (mentions(/build|compile|bundle|assemble/i)) return { verdict: BUILDS };
  return mentions(/install/i) ? { verdict: INSTALLS } : undefined;
}

/** Maven and Gradle, which take several tasks: a query only when all of them are. */
export function queriesWithTasks(queries: RegExp): Judge {
  return (call) => {
    const onlyQueries = call.operands.length > 0 && call.operands.every((word) => queries.test(word.value));
    return onlyQueries ? { verdict: QUERIES } : guessesTask(call);
  };
}

/** A tool of the form `group… verb [name]`: the first verb that we know decides. */
export function queriesWithVerbs(queries: RegExp, changes: Names): Judge {
  return (call) => {
    const verb = call.operands.find(({ value }) => queries.test(value) || among(value, changes));
    return verb && queries.test(verb.value) ? { verdict: QUERIES } : undefined;
  };
}

/** `python -m pip` is `pip`. Any other module, script or inline code is run. */
export function judgePython(call: Call): Outcome | undefined {
  const module = valuesOf(call, '-m')[0] ?? operandAfterModuleFlag(call);
  if (!module || !among(module.value, PROGRAM_MODULES)) return undefined;
  return { verdict: call.does, wraps: [module, ...call.operands.filter((word) => word !== module)] };
}

/** `-m` is left without a value in the row, so that the module ends Python's own options. */
function operandAfterModuleFlag(call: Call): Word | undefined {
  return call.options.at(-1)?.name === '-m' ? call.operands[0] : undefined;
}

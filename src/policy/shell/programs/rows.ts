import { readsOperands } from '../judges/files';
import { guessesTask } from '../judges/tasks';
import { wrapsOperands } from '../judges/wrappers';
import type { Judge, Names, Program } from '../model/program';
import type { Verdict } from '../model/types';
import { INSTALLS, QUERIES, READS, RUNS_CODE, RUNS_PROGRAM, RUNS_TASK } from '../model/verdicts';

/** A program that runs the command in its operands. */
export function wrapper(valued: Names = '', judge: Judge = wrapsOperands): Program {
  return { does: RUNS_PROGRAM, stops: true, valued, judge };
}

/** A program that reads its operands, or filters its input when it has none. */
export function reader(valued: Names = ''): Program {
  return { does: READS, valued, judge: readsOperands };
}

/** A tool whose named subcommands are queries. */
export function queriesWith(subcommands: Names, otherwise: Verdict = INSTALLS): Program {
  return { does: otherwise, sub: { [subcommands]: QUERIES } };
}

/** Like `queriesWith`, for a tool that is also a query when it has no subcommand. */
export function listsOrQueriesWith(subcommands: Names, otherwise: Verdict = INSTALLS): Program {
  return { ...queriesWith(subcommands, otherwise), bare: QUERIES };
}

/** A subcommand that is a query alone, and changes something when given an operand: `brew tap`. */
export function queriesWhenBare(otherwise: Verdict = INSTALLS): Program {
  return { does: otherwise, bare: QUERIES };
}

/** A query, unless one of these options is present. */
export function queriesUnless(options: Names, otherwise: Verdict = INSTALLS): Program {
  return { does: QUERIES, when: { [options]: otherwise } };
}

/** A query only when one of these options is present. */
export function queriesIf(options: Names, otherwise: Verdict = INSTALLS): Program {
  return { does: otherwise, when: { [options]: QUERIES } };
}

/** A program or subcommand whose operand is a script, and whose later arguments are the script's. */
export const INTERPRETER: Program = { does: RUNS_CODE, stops: true };

/** A subcommand that runs a named task of the project. */
export const TASK: Program = { does: RUNS_TASK, stops: true, judge: guessesTask };

/** A `config` subcommand. */
export const SETTINGS: Program = queriesWith('get list ls show view debug');

import { deeper } from './limits';
import { applyRow } from './model/apply';
import type { Effect } from './model/program';
import { blocked, RUNS_CODE } from './model/verdicts';
import { spell, type Word } from './model/words';
import { findProgram } from './programs';

/** A simple command's outcome, once its wrappers are off. */
export interface Judged extends Effect {
  spellings: string[][];
}

const PROGRAM_FOLDER = /(^|[^.])[/\\](\.?bin|sbin|gnubin|libexec|shims|Scripts|cmd)[/\\][^/\\]+$/;
const BUILD_TOOL_LAUNCHER = /^(gradlew|mvnw)/;

/** Judges a simple command, seeing through its wrappers. */
export function judgeCommand(words: Word[], piped: boolean, depth: number): Judged {
  const [first, ...args] = words as [Word, ...Word[]];
  const name = programName(first.value);
  const spellings = [spell(words)];
  if (name !== first.value) spellings.push([name, ...spell(args)]);

  const outcome = judgeProgram(name, args, piped);
  if (first.computed && name !== '[') {
    // The policy must still see `"$bin"/orchestrator disable` for what it is.
    const own = outcome.ownArguments && { ownArguments: outcome.ownArguments };
    return { verdict: blocked('runs a command whose name is computed'), spellings, ...own };
  }
  if (isLookalike(first.value, name, outcome)) return { verdict: RUNS_CODE, spellings };
  if (!outcome.wraps?.length) return { spellings, ...outcome };

  const inner = judgeCommand(outcome.wraps, piped, deeper(depth));
  return {
    ...(outcome.asTask ? { verdict: outcome.asTask } : inner),
    elsewhere: inner.elsewhere || outcome.elsewhere,
    spellings: spellings.concat(inner.spellings),
  };
}

/** A program's name without its folder or Windows extension. */
export function programName(path: string): string {
  const name = path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
  return name.replace(/\.(exe|cmd)$/i, '') || path;
}

/** `./scripts/test` is the project's script, whatever mild program shares its name. */
function isLookalike(path: string, name: string, outcome: Effect): boolean {
  if (!/[/\\]/.test(path) || PROGRAM_FOLDER.test(path) || BUILD_TOOL_LAUNCHER.test(name)) return false;
  return outcome.wraps !== undefined || (outcome.verdict.class !== 'blocked' && !outcome.ownArguments);
}

function judgeProgram(name: string, args: Word[], piped: boolean): Effect {
  const program = findProgram(name);
  if (program) return applyRow(program, args, piped);
  return { verdict: blocked('runs a program that is not known to be read-only'), unknownProgram: name };
}

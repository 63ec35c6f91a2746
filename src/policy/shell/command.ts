import { deeper } from './limits';
import { applyRow } from './model/apply';
import type { Effect } from './model/program';
import { blocked, RUNS_CODE } from './model/verdicts';
import { spell, type Word } from './model/words';
import { findProgram } from './programs';

/** The effect of a simple command, without wrappers such as `sudo` or `env`. */
export interface Judged extends Effect {
  spellings: string[][];
}

const PROGRAM_FOLDER = /(^|[^.])[/\\](\.?bin|sbin|gnubin|libexec|shims|Scripts|cmd)[/\\][^/\\]+$/;
const BUILD_TOOL_LAUNCHER = /^(gradlew|mvnw)/;

/** Judges a simple command. For a wrapper such as `sudo`, it judges the command that is wrapped. */
export function judgeCommand(words: Word[], piped: boolean, depth: number): Judged {
  const [first, ...args] = words as [Word, ...Word[]];
  const name = programName(first.value);
  const spellings = [spell(words)];
  if (name !== first.value) spellings.push([name, ...spell(args)]);

  const effect = judgeProgram(name, args, piped);
  if (first.computed && name !== '[') {
    // `"$bin"/orchestrator disable` must still be recognised as our own command.
    const own = effect.ownArguments && { ownArguments: effect.ownArguments };
    return { verdict: blocked('runs a command whose name is computed'), spellings, ...own };
  }
  if (isLookalike(first.value, name, effect)) return { verdict: RUNS_CODE, spellings };
  if (!effect.wraps?.length) return { spellings, ...effect };

  const inner = judgeCommand(effect.wraps, piped, deeper(depth));
  return {
    ...(effect.asTask ? { verdict: effect.asTask } : inner),
    elsewhere: inner.elsewhere || effect.elsewhere,
    spellings: spellings.concat(inner.spellings),
  };
}

/** A program's name without its folder or Windows extension. */
export function programName(path: string): string {
  const name = path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
  return name.replace(/\.(exe|cmd)$/i, '') || path;
}

/** Whether a path is a project's script that only shares its name with a harmless program, as `./scripts/test` does. */
function isLookalike(path: string, name: string, effect: Effect): boolean {
  if (!/[/\\]/.test(path) || PROGRAM_FOLDER.test(path) || BUILD_TOOL_LAUNCHER.test(name)) return false;
  return effect.wraps !== undefined || (effect.verdict.class !== 'blocked' && !effect.ownArguments);
}

function judgeProgram(name: string, args: Word[], piped: boolean): Effect {
  const program = findProgram(name);
  if (program) return applyRow(program, args, piped);
  return { verdict: blocked('runs a program that is not known to be read-only'), unknownProgram: name };
}

import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Environment } from '../../../common/environment';
import { UserError } from '../../../common/errors';
import { withoutRepositoryVariables } from '../../../common/git';
import { readable } from '../disk/names';

type Ended = { code?: number | string; stdout: string; stderr: string; message?: string };

// execa would add 2 ms to each of the twenty calls that a task makes.
const runFile = promisify(execFile);

/** What a call of git may be given. */
export interface GitOptions {
  cwd?: string;
  /** The environment of the person whose git settings apply. By default, this process's. */
  personsEnv?: Environment;
  env?: Environment;
  config?: Record<string, string>;
  input?: string;
  /** Exit codes that are answers, not failures. */
  answers?: number[];
}

/** A call of git that did not succeed. */
export class GitError extends UserError {
  constructor(
    command: string | undefined,
    readonly reason: string,
    /** Git's exit code, or the system's reason for not starting it. */
    readonly code: number | string | undefined,
  ) {
    super(`git ${command} failed: ${reason}`);
  }
}

/** Runs git with fixed options. Input and output have one character for each byte, as names do. */
export class Git {
  constructor(private readonly options: GitOptions) {}

  /** The same options with more added. */
  with(more: GitOptions): Git {
    const { env, config } = this.options;
    return new Git({ ...this.options, ...more, env: { ...env, ...more.env }, config: { ...config, ...more.config } });
  }

  /** The arguments and options that start git, for a caller that streams its input or output. */
  command(...args: string[]): [string[], { cwd?: string; env: Environment }] {
    const { cwd, personsEnv = process.env, env, config = {} } = this.options;
    const settings = Object.entries(config).flatMap(([key, value]) => ['-c', `${key}=${value}`]);
    const inherited = { PATH: process.env.PATH, ...withoutRepositoryVariables(personsEnv) };
    return [[...settings, ...args], { cwd, env: { ...inherited, LC_ALL: 'C', GIT_TERMINAL_PROMPT: '0', ...env } }];
  }

  /** The output, less its last newline. */
  async run(...args: string[]): Promise<string> {
    const { input, answers = [] } = this.options;
    const [words, options] = this.command(...args);
    const running = runFile('git', words, { ...options, encoding: 'latin1', maxBuffer: Number.POSITIVE_INFINITY });
    // Git may fail before it has read its input, and then says why itself.
    running.child.stdin?.on('error', () => undefined).end(input, 'latin1');
    const ended: Ended = await running.catch((error) => ({
      ...error,
      code: error.code ?? error.signal,
      message: error.message,
    }));
    const { code = 0, stdout, stderr, message } = ended;
    if (code === 0 || answers.includes(Number(code))) return stdout.replace(/\n$/, '');
    throw new GitError(args[0], readable(stderr).trim() || String(message), code);
  }

  /** The NUL-ended records of the output. */
  async records(...args: string[]): Promise<string[]> {
    return (await this.run(...args)).split('\0').slice(0, -1);
  }

  /** The lines of the output. */
  async lines(...args: string[]): Promise<string[]> {
    return (await this.run(...args)).split('\n').filter(Boolean);
  }
}

/** The exit code with which git's queries say "no" or "none". */
export const NO = 1;

/** Input for a command that reads NUL-ended records. */
export function asRecords(records: string[]): string {
  return records.map((record) => `${record}\0`).join('');
}

/** Input for a command that reads lines. */
export function asLines(lines: string[]): string {
  return lines.map((line) => `${line}\n`).join('');
}

/** Quotes text as git reads it in a config file, in a list of paths and in a list of alternates. */
export function quoted(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
}

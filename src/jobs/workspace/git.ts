import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { UserError } from '../../common/errors';
import { withoutRepositoryVariables } from '../../common/git';
import { newSecret } from '../../contract/ids';
import { MARKER_VARIABLE } from '../../contract/marker';
import { endTree } from '../process/end-tree';

type Env = Record<string, string | undefined>;

type Ended = { code?: number | string; stdout: string; stderr: string; message?: string };

// Not execa, which adds 2 ms to each of the twenty calls that a task makes.
const runFile = promisify(execFile);

/** What a call of git may be given. */
export interface GitOptions {
  cwd?: string;
  env?: Env;
  config?: Record<string, string>;
  input?: string;
  signal?: AbortSignal;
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

/**
 * Runs git in one setting. Input and output are one character a byte, because file names need not be UTF-8:
 * see `readable` and `onDisk`.
 */
export class Git {
  constructor(private readonly options: GitOptions) {}

  /** The same setting with more in it. */
  with(more: GitOptions): Git {
    const { env, config } = this.options;
    return new Git({ ...this.options, ...more, env: { ...env, ...more.env }, config: { ...config, ...more.config } });
  }

  /** The output, less its last newline. */
  async run(...args: string[]): Promise<string> {
    return (await this.output(...args)).replace(/\n$/, '');
  }

  /** The exact output. */
  async output(...args: string[]): Promise<string> {
    const { cwd, env, config = {}, input, signal, answers = [] } = this.options;
    const settings = Object.entries(config).flatMap(([key, value]) => ['-c', `${key}=${value}`]);
    const marker = signal && newSecret();
    signal?.throwIfAborted();
    const running = runFile('git', [...settings, ...args], {
      cwd,
      env: {
        ...withoutRepositoryVariables(process.env),
        LC_ALL: 'C',
        GIT_TERMINAL_PROMPT: '0',
        [MARKER_VARIABLE]: marker,
        ...env,
      },
      encoding: 'latin1',
      maxBuffer: Number.POSITIVE_INFINITY,
    });
    // Git's filters too, or one that hangs would hold its output open.
    const stop = (): unknown => marker && endTree({ marker });
    signal?.addEventListener('abort', stop);
    // Git may fail before it has read its input, and then says why itself.
    running.child.stdin?.on('error', () => undefined).end(input, 'latin1');
    const {
      code = 0,
      stdout,
      stderr,
      message,
    }: Ended = await running.catch((error) => ({ ...error, code: error.code ?? error.signal, message: error.message }));
    signal?.removeEventListener('abort', stop);
    signal?.throwIfAborted();
    if (code === 0 || answers.includes(Number(code))) return stdout;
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

/** Git's output as text for people. */
export function readable(raw: string): string {
  return Buffer.from(raw, 'latin1').toString();
}

/** Names from git's output as text for people, sorted, once each. */
export function readableNames(names: string[]): string[] {
  return [...new Set(names)].sort().map(readable);
}

/** The path of a name from git's output, for the file system. */
export function onDisk(folder: string, name: string): Buffer {
  return Buffer.concat([Buffer.from(`${folder}/`), Buffer.from(name, 'latin1')]);
}

/** Input for a command that reads NUL-ended records. */
export function asRecords(records: string[]): string {
  return records.map((record) => `${record}\0`).join('');
}

/** Input for a command that reads lines. */
export function asLines(lines: string[]): string {
  return lines.map((line) => `${line}\n`).join('');
}

/** Quotes text as git reads it in a config file and in a list of alternates. */
export function quoted(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
}

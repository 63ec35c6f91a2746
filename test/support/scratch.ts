// A person with a new home and one project, who runs the built command. Demos and benchmarks use it too.
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { execa } from 'execa';

export const PACKAGE = resolve(import.meta.dirname, '../..');
export const BIN = join(PACKAGE, 'bin', 'orchestrator.js');

/** What the scripts of tests start with. `save` commits everything. */
export const PRELUDE = `as_test() { git -c user.name=test -c user.email=test@example.invalid "$@"; }
  save() { git add -A; as_test commit -q --allow-empty -m saved "$@"; }`;

export type Env = Record<string, string | undefined>;
export type RunOptions = { cwd?: string; env?: Env; input?: string | Buffer };
export type HookReply = {
  decision?: string;
  /** The reason of a decision, or the context that goes with a pass. */
  message?: string;
  notice?: string;
  stdout: string;
};

export class Scratch {
  readonly folder = realpathSync(mkdtempSync(join(tmpdir(), 'orch-')));
  readonly home = join(this.folder, 'home');
  readonly project = join(this.folder, 'my project');
  readonly state = join(this.home, '.local/state/orchestrator');
  readonly settings = join(this.home, '.config/orchestrator');
  /** The whole environment of everything that is started: nothing is inherited. */
  readonly env: Env = {
    HOME: this.home,
    PATH: [dirname(process.execPath), '/usr/bin', '/bin'].join(delimiter),
    NODE_V8_COVERAGE: process.env.PROCESS_COVERAGE,
  };

  constructor({ git = true } = {}) {
    mkdirSync(this.home);
    mkdirSync(this.project);
    if (git) this.git('init', '--quiet', '--initial-branch=main');
  }

  /** Starts the built command. A non-zero exit is a result, not an exception. */
  cli(args: string[], { cwd = this.project, env, input }: RunOptions = {}) {
    return execa(process.execPath, [BIN, ...args], {
      cwd,
      env: { ...this.env, ...env },
      extendEnv: false,
      input: input ?? '',
      reject: false,
    });
  }

  /** Runs a command that must succeed, and gives its output. */
  async run(...args: string[]) {
    const { exitCode, stdout, stderr } = await this.cli(args);
    if (exitCode !== 0) throw new Error(`orchestrator ${args.join(' ')} exited ${exitCode}: ${stderr}\n${stdout}`);
    return stdout;
  }

  async json(...args: string[]) {
    return JSON.parse(await this.run(...args, '--json'));
  }

  /** A Claude Code payload for a main agent's call. */
  payload(tool: string, input: object = {}, fields: object = {}) {
    return {
      session_id: 'session',
      transcript_path: join(this.home, '.claude/projects/p/session.jsonl'),
      cwd: this.project,
      permission_mode: 'default',
      hook_event_name: 'PreToolUse',
      tool_name: tool,
      tool_input: input,
      tool_use_id: randomUUID(),
      ...fields,
    };
  }

  /** Sends anything to the hook, which must exit 0 and never answer "allow". */
  async hook(payload: object | string, options: RunOptions = {}): Promise<HookReply> {
    const input = typeof payload === 'string' ? payload : JSON.stringify(payload);
    const { exitCode, stdout, stderr } = await this.cli(['hook'], { ...options, input });
    if (exitCode !== 0 || stderr) throw new Error(`the hook exited ${exitCode}: ${stderr}`);
    return readReply(stdout);
  }

  call(tool: string, input: object = {}, fields: object = {}, options: RunOptions = {}) {
    return this.hook(this.payload(tool, input, fields), options);
  }

  bash(command: string, fields: object = {}, options: RunOptions = {}) {
    return this.call('Bash', { command }, fields, options);
  }

  event(name: string, fields: object = {}) {
    return this.hook({ session_id: 'session', cwd: this.project, hook_event_name: name, ...fields });
  }

  git(...args: string[]) {
    const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid'];
    return execFileSync('git', [...identity, ...args], {
      cwd: this.project,
      env: this.env,
      encoding: 'utf8',
      stdio: 'pipe',
    });
  }

  /** Runs a script that must succeed, and gives its output. */
  sh(script: string, cwd = this.project) {
    return execFileSync('sh', ['-ec', `${PRELUDE}\n${script}`], {
      cwd,
      env: this.env,
      encoding: 'utf8',
      stdio: 'pipe',
    });
  }

  path(path: string) {
    return resolve(this.project, path);
  }

  write(path: string, content: string | Buffer | object) {
    mkdirSync(dirname(this.path(path)), { recursive: true });
    const isRaw = typeof content === 'string' || Buffer.isBuffer(content);
    writeFileSync(this.path(path), isRaw ? content : JSON.stringify(content));
    return this.path(path);
  }

  read(path: string) {
    return readFileSync(this.path(path), 'utf8');
  }

  exists(path: string) {
    return existsSync(this.path(path));
  }

  /** Background processes end by themselves once their state folder is gone. */
  remove() {
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 10 });
  }
}

export function readReply(stdout: string): HookReply {
  const { hookSpecificOutput: said = {}, systemMessage, ...rest } = stdout.trim() ? JSON.parse(stdout) : {};
  if (said.permissionDecision === 'allow' || Object.keys(rest).length > 0) throw new Error(`unsafe reply: ${stdout}`);
  const message = said.permissionDecisionReason ?? said.additionalContext;
  return { decision: said.permissionDecision, message, notice: systemMessage, stdout };
}

import { execFileSync } from 'node:child_process';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { removeFolder } from '../../../src/jobs/workspace/files';
import { SnapshotStore } from '../../../src/jobs/workspace/store';
import { Workspace } from '../../../src/jobs/workspace/workspace';
import { Scratch } from '../../support/scratch';

export const NEVER = new AbortController().signal;

/** A person's checkout, set up by a shell script, with its store. The code under test sees only their home. */
export class Project extends Scratch {
  readonly storeFolder = join(this.state, 'store');
  store = new SnapshotStore(this.storeFolder, this.project);
  private made = 0;
  private readonly workspaces: Workspace[] = [];

  constructor(script = '', init = '') {
    super({ git: false });
    this.env.PATH = process.env.PATH;
    vi.stubEnv('HOME', this.home);
    vi.stubEnv('XDG_CONFIG_HOME', undefined);
    onTestFinished(async () => {
      await Promise.all(this.workspaces.map((workspace) => workspace.close()));
      vi.unstubAllEnvs();
      this.remove();
    });
    this.sh(`git init -q -b main ${init}\n${script}`);
  }

  /** Runs a script in which `save` commits everything. */
  sh(script: string, cwd = this.project) {
    const prelude = `as_test() { git -c user.name=test -c user.email=test@example.invalid "$@"; }
      save() { git add -A; as_test commit -q --allow-empty -m saved "$@"; }`;
    return execFileSync('sh', ['-ec', `${prelude}\n${script}`], {
      cwd,
      env: this.env,
      encoding: 'utf8',
      stdio: 'pipe',
    });
  }

  async workspace(base?: string) {
    const from = base ?? (await this.store.snapshot());
    const workspace = await Workspace.create(this.store, from, join(this.state, `work ${++this.made}`), NEVER);
    this.workspaces.push(workspace);
    return { from, workspace, folder: workspace.folder, sh: (script: string) => this.sh(script, workspace.folder) };
  }

  /** The change that a script makes in a new workspace. */
  async change(script: string, base?: string) {
    const { from, workspace, sh } = await this.workspace(base);
    sh(script);
    const to = await workspace.capture();
    await workspace.close();
    await removeFolder(workspace.folder);
    return { from, to };
  }

  /** Takes a script's work from a clean workspace to the checkout, whose `.git` must not change. Gives the files. */
  async roundTrip(script: string, gitFolder = this.path('.git')) {
    const before = contents(gitFolder);
    const { from, workspace, sh } = await this.workspace();
    expect(sh('git status --porcelain; git log --oneline >/dev/null')).toBe('');
    expect(await workspace.capture()).toBe(from);
    sh(script);
    const change = { from, to: await workspace.capture() };
    await this.store.keep('run', [change.from, change.to]);
    const files = await this.store.changedFiles(change);
    expect(await this.store.apply(change)).toEqual({ files });
    expect(await this.store.apply(change)).toEqual({ files: [] });
    const [theirs, workers] = [contents(this.project), contents(workspace.folder)];
    for (const file of files) expect(theirs[file], file).toBe(workers[file]);
    expect(contents(gitFolder)).toEqual(before);
    return files;
  }
}

/** Everything in a folder but `.git`, by name. */
export function contents(top: string, prefix = '', found: Record<string, string> = {}) {
  for (const name of readdirSync(join(top, prefix)).filter((name) => name !== '.git')) {
    const path = join(top, prefix, name);
    const entry = lstatSync(path, { throwIfNoEntry: false });
    if (entry?.isSymbolicLink()) found[prefix + name] = `link to ${readlinkSync(path)}`;
    else if (entry?.isFile())
      found[prefix + name] = `${entry.mode & 0o100 ? 'x' : '-'} ${readFileSync(path, 'latin1')}`;
    else if (entry) {
      found[`${prefix}${name}/`] = 'folder';
      contents(top, `${prefix}${name}/`, found);
    }
  }
  return found;
}

import { mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { devNull } from 'node:os';
import { dirname, join } from 'node:path';
import type { Commit } from '../../contract/changes';
import { locateSource, type Source } from './checkout';
import { entryAt } from './files';
import { Git, quoted } from './git';

/** Who commits when the person has not said who they are, and who makes our own commits. */
export const IDENTITY = { 'user.name': 'orchestrator', 'user.email': 'orchestrator@localhost' };

/** Turns off whatever would run a program, write beside the person's index, or hide or refuse a file. */
const PLAIN_FILES = {
  'core.fsmonitor': '',
  'core.splitIndex': 'false',
  'core.untrackedCache': 'false',
  'core.sparseCheckout': 'false',
  'core.ignoreStat': 'false',
  'core.safecrlf': 'false',
  'index.sparse': 'false',
  'submodule.recurse': 'false',
  'maintenance.auto': 'false',
  'gc.auto': '0',
};

const NO_PERSONAL_SETTINGS = {
  GIT_CONFIG_GLOBAL: devNull,
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_CONFIG_COUNT: undefined,
  GIT_ATTR_NOSYSTEM: '1',
};

/** The bare repository behind a `SnapshotStore`, and the ways to run git on it. */
export class Repository {
  /** Git on the store's commits, with none of the person's settings. */
  readonly git: Git;
  /** The store's own objects. Those of the checkout are borrowed by a variable, so that a command can go without. */
  readonly objects: string;
  readonly borrowed: string | undefined;
  private readonly borrowing: Git;

  private constructor(
    readonly folder: string,
    readonly source: Source | undefined,
  ) {
    this.objects = join(folder, 'objects');
    this.borrowed = source && join(source.commonFolder, 'objects');
    const alternates = this.borrowed && quoted(this.borrowed);
    this.borrowing = new Git({
      cwd: folder,
      env: { GIT_DIR: folder, GIT_ALTERNATE_OBJECT_DIRECTORIES: alternates, GIT_NO_REPLACE_OBJECTS: '1' },
    });
    this.git = this.borrowing.with({ env: NO_PERSONAL_SETTINGS, config: { 'core.attributesFile': devNull } });
  }

  /** Opens the repository, making it if need be. */
  static async open(folder: string, checkoutTop: string | undefined): Promise<Repository> {
    const source = checkoutTop === undefined ? undefined : await locateSource(checkoutTop);
    if (!entryAt(join(folder, 'HEAD'))) await initialise(folder, source?.objectFormat ?? 'sha1');
    return new Repository(folder, source);
  }

  /** Git with the person's settings as they apply in the checkout. It writes objects to the store. */
  get personal(): Git {
    return this.borrowing.with({
      env: { GIT_DIR: this.source?.gitFolder ?? this.folder, GIT_OBJECT_DIRECTORY: this.objects },
    });
  }

  /**
   * Git on the files in `top`, with an index of ours. The ignore rules, line endings and filters are the checkout's
   * wherever `top` is, and a `.git` in `top` is never consulted.
   */
  onFiles(top: string, index: string): Git {
    return this.personal.with({
      cwd: top,
      env: { GIT_WORK_TREE: top, GIT_INDEX_FILE: index },
      config: { ...PLAIN_FILES, 'core.hooksPath': join(devNull, 'none'), 'lfs.storage': join(this.folder, 'lfs') },
    });
  }

  /** Makes an unsigned commit of a tree. */
  commit(tree: string, parent: Commit | undefined, subject: string): Promise<Commit> {
    return this.git
      .with({ config: IDENTITY })
      .run('commit-tree', '-m', subject, ...(parent ? ['-p', parent] : []), tree);
  }

  /** Lends a new empty folder for the length of `work`. */
  async withScratch<Result>(work: (scratch: string) => Promise<Result>): Promise<Result> {
    const scratch = await mkdtemp(join(this.folder, 'scratch/'));
    try {
      return await work(scratch);
    } finally {
      await rm(scratch, { recursive: true, force: true });
    }
  }
}

/** Writes the least that git takes for a repository. `git init` would cost a process and copy the person's hooks. */
export async function writeSkeleton(folder: string, objectFormat: string, settings: [string, string][]): Promise<void> {
  const format: [string, string][] = objectFormat === 'sha1' ? [] : [['extensions.objectFormat', objectFormat]];
  const config = [['core.repositoryFormatVersion', String(format.length)] as const, ...format, ...settings];
  const folders = ['objects/info', 'refs/heads', 'info'];
  await Promise.all(folders.map((name) => mkdir(join(folder, name), { recursive: true })));
  await writeFile(join(folder, 'config'), config.map(([key, value]) => configEntry(key, value)).join(''));
  await writeFile(join(folder, 'HEAD'), 'ref: refs/heads/work\n');
}

function configEntry(key: string, value: string): string {
  const [section, ...middle] = key.split('.');
  const name = middle.pop();
  return `[${section}${middle.length > 0 ? ` ${quoted(middle.join('.'))}` : ''}]\n\t${name} = ${quoted(value)}\n`;
}

/** Built aside and renamed into place, because several runs may be first at once. */
async function initialise(folder: string, objectFormat: string): Promise<void> {
  await mkdir(dirname(folder), { recursive: true });
  const draft = await mkdtemp(`${folder}.new-`);
  try {
    await writeSkeleton(draft, objectFormat, [['core.bare', 'true']]);
    await mkdir(join(draft, 'scratch'));
    await rename(draft, folder);
  } catch (error) {
    await rm(draft, { recursive: true, force: true });
    if (!entryAt(join(folder, 'HEAD'))) throw error;
  }
}

import { cpSync, existsSync, mkdirSync, readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { dirname, join } from 'node:path';
import { asName, childOf, readable } from '../disk/names';
import { stampAt } from '../disk/stamp';
import { Git, NO, quoted } from '../git/git';
import type { Copy } from '../git/index-file';
import { adoptCopies } from '../git/index-file';
import type { RepositoryState } from '../git/repository-state';
import { writeSkeleton } from '../git/skeleton';
import type { Relocation } from './relocation';

/** So that a worker can commit where the person has set no name. */
const FALLBACK_IDENTITY: [string, string][] = [
  ['user.name', 'orchestrator'],
  ['user.email', 'orchestrator@localhost'],
];
const OWN_SETTINGS = {
  'core.bare': 'false',
  'core.untrackedcache': 'false',
  'commit.gpgsign': 'false',
  'tag.gpgsign': 'false',
  // These would go on in the background after the worker has ended.
  'core.fsmonitor': '',
  'gc.auto': '0',
  'maintenance.auto': 'false',
};
/** The entries of `.git` that are no filter's state. Git LFS finds its files through the borrowed objects. */
const NO_FILTER_STATE =
  /^(?:[A-Z_]+|objects|refs|reftable|logs|hooks|info|branches|remotes|modules|worktrees|lfs|annex|svn|rr-cache|rebase-.*|sequencer|config.*|index|sharedindex.*|packed-refs|shallow|description|gc\..*|.*\.lock|.*credential.*|\.orchestrator.*|scratch)$/;

/** Writes a `.git` that gives the same answers as the person's, and shares only their objects. */
export function writeOwnRepository(
  state: RepositoryState,
  relocation: Relocation,
  copyOf: (name: string) => Copy,
): void {
  const top = join(relocation.to, readable(state.prefix));
  const folder = join(top, '.git');
  const copied = state.config.map(([key, value]): [string, string] => [key, readable(relocation.text(asName(value)))]);
  const own = Object.entries({ ...OWN_SETTINGS, 'core.hookspath': join(folder, 'hooks') });
  // `git config` refuses to change a setting that is there twice. Only a remote's `fetch` is meant to be.
  const settings = new Map(
    [...FALLBACK_IDENTITY, ...copied, ...own].map(([key, value]) => [
      key + (key.endsWith('.fetch') ? value : ''),
      [key, value] as [string, string],
    ]),
  );
  writeSkeleton(folder, state.objectFormat, [...settings.values()]);
  for (const [name, content] of Object.entries(state.files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    const bytes = Buffer.from(content, 'base64');
    const copyInRepository = (file: string): Copy => copyOf(childOf(state.prefix, file));
    writeFileSync(
      join(folder, name),
      name === 'index' ? adoptCopies(bytes, state.objectFormat, copyInRepository) : bytes,
    );
  }
  const objects = join(state.commonFolder, 'objects');
  writeFileSync(join(folder, 'objects/info/alternates'), `${objects.includes('\n') ? quoted(objects) : objects}\n`);
  writeFileSync(join(folder, 'info/exclude'), state.excludes, 'latin1');
  if (state.indexSeconds) utimesSync(join(folder, 'index'), state.indexSeconds, state.indexSeconds);
  if (state.config.some(([key]) => /^filter\.(?!lfs\.)/.test(key))) copyFilterState(state.commonFolder, folder);
}

function copyFilterState(from: string, to: string): void {
  const names = existsSync(from) ? readdirSync(from).filter((name) => !NO_FILTER_STATE.test(name)) : [];
  const filter = (path: string): boolean => stampAt(path)?.kind !== 'other';
  for (const name of names) cpSync(join(from, name), join(to, name), { recursive: true, dereference: true, filter });
}

/** Has git read the files that came from another machine, since some commands take a file with a new time as changed. */
export async function refreshIndex({ prefix, config }: RepositoryState, top: string): Promise<void> {
  // A filter may be a script that an earlier task has edited, which must not run outside a task.
  const noFilters = Object.fromEntries(config.flatMap(([key]) => (key.startsWith('filter.') ? [[key, '']] : [])));
  const env = { GIT_DIR: '.git', GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' };
  const git = new Git({ cwd: join(top, readable(prefix)), env, config: noFilters, answers: [NO] });
  await git.run('update-index', '-q', '--unmerged', '--ignore-submodules', '--refresh');
}

// Commits on their way between machines. A bundle here is the pack alone: both sides know which commit it is for.
import { createWriteStream, existsSync, readFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { writeFileSync } from 'atomically';
import { execa } from 'execa';
import { UserError } from '../../common/errors';
import { withoutRepositoryVariables } from '../../common/git';
import type { Commit } from '../../contract/changes';
import { asLines, GitError, quoted } from './git';
import type { Repository } from './repository';

const MAX_BUNDLE_GIB = 4;
const MAX_BUNDLE_BYTES = MAX_BUNDLE_GIB * 2 ** 30;

/** The files of a checkout's `.git` without which another machine would see its history or its files differently. */
const SIDE_FILES = ['shallow', 'info/exclude', 'info/attributes'] as const;
export type SideFiles = Partial<Record<(typeof SIDE_FILES)[number], string>>;

/** Writes what `commit` needs beyond the commits that the receiver has. */
export async function writeBundle(repository: Repository, commit: Commit, have: Commit[], file: string): Promise<void> {
  const found = await repository.git.with({ input: asLines(have) }).lines('cat-file', '--batch-check');
  const shared = found.map((line) => line.split(' ')).flatMap(([id, type]) => (type === 'commit' ? [`^${id}`] : []));
  // Two snapshots are siblings, and only `--shallow` looks into a commit that is no ancestor for files to leave out.
  const how = ['--revs', '--thin', '--shallow', '--delta-base-offset', '--missing=allow-any', '--stdout', '-q'];
  const packing = startGit(repository, ['pack-objects', ...how], { input: asLines([commit, ...shared]) });
  await saveBundle(packing.stdout, file);
  throwIfFailed('pack-objects', await packing);
}

/** Saves a bundle as it arrives, up to the limit. */
export async function saveBundle(stream: Readable, file: string, maxBytes = MAX_BUNDLE_BYTES): Promise<void> {
  async function* limited(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    let bytes = 0;
    for await (const chunk of chunks) {
      bytes += chunk.length;
      if (bytes > maxBytes) throw new UserError(`the bundle is over the limit of ${maxBytes / 2 ** 30} GiB`);
      yield chunk;
    }
  }
  await pipeline(stream, limited, createWriteStream(file));
}

/** Adds a bundle's objects to a store, and checks that `commit` is there. */
export async function readBundle(repository: Repository, commit: Commit, file: string): Promise<void> {
  // A checkout's store lets go of objects one by one, so it keeps them loose.
  const args = repository.source ? ['unpack-objects', '-q'] : ['index-pack', '--stdin', '--fix-thin'];
  const unpacking = startGit(repository, args, { inputFile: file });
  unpacking.stdout.resume();
  throwIfFailed(args[0], await unpacking);
  await repository.git.run('cat-file', '-e', `${commit}^{tree}`);
}

/** A checkout's side files, one character a byte. */
export function readSideFiles({ source, folder }: Repository): SideFiles {
  const read = (file: string): string | undefined => (existsSync(file) ? readFileSync(file, 'latin1') : undefined);
  return Object.fromEntries(SIDE_FILES.map((name) => [name, read(join(source?.commonFolder ?? folder, name))]));
}

/** Gives a cache the side files of its checkout. */
export function writeSideFiles(cache: Repository, files: SideFiles): void {
  const present = readSideFiles(cache);
  for (const name of SIDE_FILES.filter((each) => (files[each] ?? '') !== (present[each] ?? ''))) {
    writeFileSync(join(cache.folder, name), Buffer.from(files[name] ?? '', 'latin1'));
  }
}

// `Git` holds input and output in memory, which a repository's history may not fit.
function startGit(
  { folder, borrowed, source }: Repository,
  args: string[],
  input: { input: string } | { inputFile: string },
) {
  const env = {
    ...withoutRepositoryVariables(process.env),
    GIT_DIR: folder,
    GIT_ALTERNATE_OBJECT_DIRECTORIES: borrowed && quoted(borrowed),
    GIT_SHALLOW_FILE: join(source?.commonFolder ?? folder, 'shallow'),
    GIT_NO_REPLACE_OBJECTS: '1',
    GIT_CONFIG_GLOBAL: devNull,
    LC_ALL: 'C',
  };
  return execa('git', args, { ...input, cwd: folder, env, extendEnv: false, buffer: { stdout: false }, reject: false });
}

function throwIfFailed(command: string | undefined, result: Awaited<ReturnType<typeof startGit>>): void {
  if (result.exitCode !== 0) throw new GitError(command, result.stderr || String(result.shortMessage), result.exitCode);
}

// Objects on their way between machines. A bundle here is a git pack alone: both sides know what it is for.
import { createWriteStream, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { execa, type Options } from 'execa';
import { UserError } from '../../../common/errors';
import { asLines, type Git, GitError } from '../git/git';
import { Objects } from './objects';
import type { SnapshotStore } from './store';

const MAX_BUNDLE_GIB = 4;
const MAX_BUNDLE_BYTES = MAX_BUNDLE_GIB * 2 ** 30;

export interface BundleRequest {
  /** The objects to send, with all that they refer to. */
  wants: string[];
  /** Commits that the receiver has, with all that they refer to. */
  have: string[];
  /** The commits at which a shallow clone's history ends, one to a line. */
  shallow?: string;
}

/** Writes a bundle. A large file that a snapshot left in the checkout is sent only if it is asked for by its own id. */
export function writeBundle(
  store: SnapshotStore,
  { wants, have, shallow = '' }: BundleRequest,
  file: string,
): Promise<void> {
  const { objects } = store;
  return objects.withScratch(async (scratch) => {
    await store.copyFromCheckout(await objects.missingAmong(wants), new Objects(scratch, objects.format));
    writeFileSync(join(scratch, 'shallow'), shallow);
    const git = objects
      .gitBorrowing([join(scratch, 'objects')])
      .with({ env: { GIT_SHALLOW_FILE: join(scratch, 'shallow') } });
    const missing = await objects.missingAmong([...wants, ...have], git);
    const isPresent = (id: string): boolean => !missing.has(id);
    // A snapshot is no ancestor of another, so git leaves out its files only if its tree is named too.
    const excluded = have.filter(isPresent).flatMap((commit) => [`^${commit}`, `^${commit}^{tree}`]);
    const input = asLines([...wants.filter(isPresent), ...excluded]);
    const how = ['--revs', '--delta-base-offset', '--missing=allow-any', '--stdout', '-q'];
    await stream(git.with({ config: { 'pack.compression': '1' } }), ['pack-objects', ...how], { input }, (output) =>
      saveBundle(output, file),
    );
  });
}

/** Saves a bundle as it arrives, up to the limit. */
export async function saveBundle(source: Readable, file: string, maxBytes = MAX_BUNDLE_BYTES): Promise<void> {
  async function* limited(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    let bytes = 0;
    for await (const chunk of chunks) {
      bytes += chunk.length;
      if (bytes > maxBytes) throw new UserError(`the bundle is over the limit of ${maxBytes / 2 ** 30} GiB`);
      yield chunk;
    }
  }
  await pipeline(source, limited, createWriteStream(file));
}

/** Adds a bundle's objects. Git slows down with many packs, so a task's few objects are better kept loose. */
export function readBundle({ ownGit }: Objects, file: string, form: 'loose' | 'packed'): Promise<void> {
  const args = form === 'loose' ? ['unpack-objects', '-q'] : ['index-pack', '--stdin'];
  return stream(ownGit, args, { inputFile: file }, async (output) => void output.resume());
}

// `Git.run` holds input and output in memory, which a repository's history may not fit.
async function stream(
  git: Git,
  args: string[],
  input: Pick<Options, 'input' | 'inputFile'>,
  read: (output: Readable) => Promise<void>,
): Promise<void> {
  const [words, options] = git.command(...args);
  const running = execa('git', words, {
    ...options,
    ...input,
    extendEnv: false,
    buffer: { stdout: false },
    reject: false,
  });
  await read(running.stdout);
  const { exitCode, stderr, shortMessage } = await running;
  if (exitCode !== 0) throw new GitError(args[0], stderr || String(shortMessage), exitCode);
}

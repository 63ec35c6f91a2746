// Version 0.1.0 stored a job's files as git would: after clean filters and line-end conversion, and without modes.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../../common/environment';
import { onDisk } from '../disk/names';
import { Pace } from '../disk/pace';
import { stampAt } from '../disk/stamp';
import type { Stamps } from '../disk/walk';
import { gitFoldersOf, personsGit } from '../git/checkout';
import { asLines, asRecords, type Git, quoted } from '../git/git';
import { gitModeOf } from './commits';
import type { Edit, Entry, Listing } from './listing';
import type { Objects } from './objects';
import { readFiles } from './read-files';

const READ_BITS = 0o444;
const EXECUTE_BITS = 0o111;

/** Turns the edits of such a change into edits of the very bytes and modes in the checkout at `top`. */
export async function fromGitView(objects: Objects, edits: Edit[], top: string, env: Environment): Promise<Edit[]> {
  const { commonFolder } = await gitFoldersOf(top, env);
  const git = personsGit(top, env).with({
    env: {
      GIT_OBJECT_DIRECTORY: join(objects.folder, 'objects'),
      GIT_ALTERNATE_OBJECT_DIRECTORIES: quoted(join(commonFolder, 'objects')),
    },
    config: {
      'lfs.storage': join(objects.folder, 'lfs'),
      'core.safecrlf': 'false',
      'core.splitIndex': 'false',
      'core.sparseCheckout': 'false',
    },
  });
  const present = await readPlainFiles(
    objects,
    top,
    edits.filter(({ before }) => before),
  );
  const names = [...present.keys()];
  const cleanedIds = await git.with({ input: asLines(names.map(quoted)) }).lines('hash-object', '--stdin-paths');
  const cleaned = new Map(names.map((name, position) => [name, cleanedIds[position]]));
  const isUntouched = ({ name, before }: Edit): boolean => cleaned.get(name) === before?.id;
  const befores = await checkOut(
    objects,
    git,
    edits.filter((edit) => !isUntouched(edit)),
    'before',
  );
  const afters = await checkOut(objects, git, edits, 'after');
  return edits.map(({ name, before, after }) => {
    const live = present.get(name);
    const convert = (entry: Entry | undefined, id?: string): Entry | undefined =>
      entry?.kind === 'file' ? { ...entry, id: id ?? entry.id, mode: modeLike(live, entry) } : entry;
    return {
      name,
      before: convert(before, (befores.get(name) ?? live)?.id),
      after: convert(after, afters.get(name)?.id),
    };
  });
}

/** One side of the edits, as git would check it out. */
function checkOut(objects: Objects, git: Git, edits: Edit[], side: 'before' | 'after'): Promise<Listing> {
  const entries = edits.flatMap(({ name, [side]: entry }) =>
    entry?.kind === 'file' ? `${gitModeOf(entry)} ${entry.id}\t${name}` : [],
  );
  return objects.withScratch(async (scratch) => {
    const files = join(scratch, 'files');
    mkdirSync(files);
    const onIndex = git.with({ env: { GIT_INDEX_FILE: join(scratch, 'index') } });
    await onIndex.with({ input: asRecords(entries) }).run('update-index', '-z', '--index-info');
    await onIndex.run('checkout-index', '--all', `--prefix=${files}/`);
    return readPlainFiles(objects, files, edits);
  });
}

function readPlainFiles(objects: Objects, top: string, edits: Edit[]): Promise<Listing> {
  const stamps: Stamps = new Map();
  for (const { name } of edits) {
    const stamp = stampAt(onDisk(top, name));
    if (stamp?.kind === 'file') stamps.set(name, stamp);
  }
  return readFiles(objects, top, stamps, { pace: new Pace(), isStored: () => true });
}

/** The live file's mode, executable as the stored entry is. So a private file stays private. */
function modeLike(live: Entry | undefined, stored: Entry): number {
  if (!live || gitModeOf(live) === gitModeOf(stored)) return live?.mode ?? stored.mode;
  return stored.mode & EXECUTE_BITS ? live.mode | ((live.mode & READ_BITS) >> 2) : live.mode & ~EXECUTE_BITS;
}

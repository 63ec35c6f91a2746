import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Commit } from '../../contract/changes';
import { readIfPresent } from './files';
import { asLines, quoted, readable } from './git';
import { IDENTITY, type Repository, writeSkeleton } from './repository';

/** The settings without which git would see the workspace's files differently from the checkout's. */
const COPIED_SETTINGS =
  '^(filter\\.|user\\.(name|email)$|core\\.(autocrlf|eol|filemode|symlinks|ignorecase|precomposeunicode|excludesfile|attributesfile)$)';
const COPIED_FILES = ['info/exclude', 'info/attributes', 'shallow'];
const NO_MATCH = 1;

/** Writes the `.git` that a worker sees, but for its index: one branch at `base`, no remote and no hooks. */
export async function writeOwnRepository(repository: Repository, gitFolder: string, base: Commit): Promise<void> {
  const { source, objects, borrowed } = repository;
  const own = {
    'core.bare': 'false',
    'core.hooksPath': join(gitFolder, 'hooks'),
    'commit.gpgSign': 'false',
    'tag.gpgSign': 'false',
    // Git's upkeep would go on in the background after the worker has ended.
    'gc.auto': '0',
    'maintenance.auto': 'false',
  };
  const settings = [...Object.entries(IDENTITY), ...(await personalSettings(repository)), ...Object.entries(own)];
  await writeSkeleton(gitFolder, source?.objectFormat ?? 'sha1', settings);
  const lenders = (borrowed ? [objects, borrowed] : [objects]).map((path) =>
    path.includes('\n') ? quoted(path) : path,
  );
  await Promise.all([
    writeFile(join(gitFolder, 'objects/info/alternates'), asLines(lenders)),
    writeFile(join(gitFolder, 'refs/heads/work'), `${base}\n`),
    ...COPIED_FILES.map(async (name) => {
      const content = await readIfPresent(join(source?.commonFolder ?? repository.folder, name));
      if (content) await writeFile(join(gitFolder, name), content);
    }),
  ]);
}

async function personalSettings({ personal }: Repository): Promise<[string, string][]> {
  const records = await personal.with({ answers: [NO_MATCH] }).records('config', '-z', '--get-regexp', COPIED_SETTINGS);
  return records.map((record) => {
    const [key = '', ...lines] = readable(record).split('\n');
    return [key, lines.length > 0 ? lines.join('\n') : 'true'];
  });
}

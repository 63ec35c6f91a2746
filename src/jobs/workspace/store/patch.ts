import { appendFile } from 'node:fs/promises';
import type { Change } from '../../../contract/changes';
import { readable } from '../disk/names';
import type { Edit } from './listing';
import type { Objects } from './objects';

/** Git holds both sides of a file in memory to compare them, so a larger file is only named in a patch. */
const MAX_COMPARED_BYTES = 32 * 1024 * 1024;

/** Writes a change as a patch for `git apply`. */
export async function writePatch(objects: Objects, { from, to }: Change, edits: Edit[], file: string): Promise<void> {
  const idsOf = ({ before, after }: Edit): string[] => [before?.id, after?.id].flatMap((id) => id || []);
  const sizes = await objects.sizesOf(edits.flatMap(idsOf));
  const [oldIds, newIds] = [
    new Set(edits.map(({ before }) => before?.id)),
    new Set(edits.map(({ after }) => after?.id)),
  ];
  // A file that has only moved needs no comparing.
  const isTooLarge = (id: string): boolean =>
    (sizes.get(id) ?? Number.POSITIVE_INFINITY) > MAX_COMPARED_BYTES && !(oldIds.has(id) && newIds.has(id));
  const named = edits.filter((edit) => idsOf(edit).some(isTooLarge)).map(({ name }) => readable(name));
  const options = ['--binary', '--full-index', '--find-renames', `--output=${file}`];
  const git = objects.git.with({ config: { 'core.bigFileThreshold': String(MAX_COMPARED_BYTES) } });
  await git.run('diff-tree', ...options, from, to, '--', ...named.map((name) => `:(exclude,literal)${name}`));
  const notice = (name: string): string =>
    `diff --git a/${name} b/${name}\nBinary files a/${name} and b/${name} differ\n`;
  await appendFile(file, named.map(notice).join(''));
}

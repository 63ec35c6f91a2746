// The ignored files that a task built are kept for the tasks that come after it, until its run has succeeded.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PRIVATE_FOLDER } from '../../../common/files/private';
import type { TaskKey } from '../../../contract/dispatcher';
import { onDisk, outermost, parentOf, parentsOf } from '../disk/names';
import type { Pace } from '../disk/pace';
import { removeFolder } from '../disk/remove';
import { walkAll } from '../disk/walk';
import { Relocation } from './relocation';
import { addIgnored, type WantedFiles } from './wanted';

interface Description {
  /** Where the task's workspace was, which the built files may name. */
  top: string;
  /** The ignored files that the task, or one before it, deleted. */
  deleted: string[];
}

/** The folder that holds what the tasks of a run built. */
export function builtFolder(stateFolder: string, runId: string): string {
  return join(stateFolder, 'built', runId);
}

export function taskFolder(stateFolder: string, runId: string, { jobId, taskId }: TaskKey): string {
  return join(builtFolder(stateFolder, runId), createHash('sha1').update(`${jobId} ${taskId}`).digest('hex'));
}

/** Moves files out of the workspace at `top`, into a task's folder. */
export async function keepBuilt(folder: string, names: string[], description: Description): Promise<void> {
  if (existsSync(folder)) await removeFolder(folder);
  if (names.length + description.deleted.length === 0) return;
  const tree = join(folder, 'tree');
  mkdirSync(tree, { recursive: true, mode: PRIVATE_FOLDER });
  for (const name of outermost(names)) {
    mkdirSync(onDisk(tree, parentOf(name)), { recursive: true });
    renameSync(onDisk(description.top, name), onDisk(tree, name));
  }
  writeFileSync(join(folder, 'description.json'), JSON.stringify(description));
}

/** Adds what earlier tasks built to the files for the workspace at `top`. Gives the names that they deleted. */
export async function addBuilt(
  wanted: WantedFiles,
  folders: string[],
  top: string,
  isInSnapshot: (name: string) => boolean,
  pace: Pace,
): Promise<string[]> {
  const tasks = folders
    .filter((folder) => existsSync(join(folder, 'description.json')))
    .map((folder) => ({
      tree: join(folder, 'tree'),
      ...(JSON.parse(readFileSync(join(folder, 'description.json'), 'utf8')) as Description),
    }));
  const deleted = new Set(tasks.flatMap((task) => task.deleted).filter((name) => !isInSnapshot(name)));
  for (const name of deleted.size > 0 ? wanted.keys() : []) {
    if (!isInSnapshot(name) && [name, ...parentsOf(name)].some((each) => deleted.has(each))) wanted.delete(name);
  }
  for (const task of tasks) {
    const source = {
      top: task.tree,
      relocation: new Relocation(task.top, top),
      isBuilt: true,
      mayNameFolder: () => true,
    };
    addIgnored(wanted, await walkAll(task.tree, [''], pace), source, () => false);
  }
  return [...deleted];
}

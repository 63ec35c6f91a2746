import { existsSync, mkdirSync, readdirSync, readlinkSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { isInside, realPath } from '../../../common/files/paths';
import { PRIVATE_FOLDER } from '../../../common/files/private';
import { discard } from '../disk/remove';
import { stampAt } from '../disk/stamp';
import { loadStamps, saveStamps } from '../disk/stamp-file';
import type { PlacedFiles } from './placed';

const MAX_SPARES = { perCheckout: 5, inAll: 15 };
const MAX_AGE_MS = 7 * 86_400_000;
/** A job's next task takes a spare at once, so saving its list of files any sooner would be wasted. */
const SAVE_AFTER_MS = 3000;

/** A workspace that no attempt uses. Its folder's name holds these fields. */
interface Spare {
  folder: string;
  store: string;
  runId: string;
  since: number;
}

/** Workspaces that are kept for later attempts, since bringing one up to date is much faster than making one. */
export class Spares {
  private readonly folder: string;
  private readonly unsaved = new Map<string, PlacedFiles>();

  constructor(stateFolder: string) {
    this.folder = join(stateFolder, 'spare');
  }

  /** Moves the latest spare of a store to `tree`, and gives what was put in it. */
  take(store: string, tree: string): PlacedFiles | undefined {
    const { folder } = this.latestFirst().find((spare) => spare.store === store) ?? {};
    if (!folder) return undefined;
    const placed = this.unsaved.get(folder) ?? loadStamps(join(folder, 'files'));
    this.unsaved.delete(folder);
    // Filling deletes files, so it must never follow a link that has taken the workspace's place.
    const isUsable = placed && stampAt(join(folder, 'tree'))?.kind === 'folder';
    if (isUsable) renameSync(join(folder, 'tree'), tree);
    void discard(folder);
    return isUsable ? placed : undefined;
  }

  /** Keeps the workspace at `tree`, unless a process that we could not end may still write to it. */
  keep(store: string, runId: string, tree: string, placed: PlacedFiles): void {
    if (stampAt(tree)?.kind !== 'folder' || isWorkingFolder(realPath(tree))) return;
    const folder = join(this.folder, [store, runId, Date.now(), stampAt(tree)?.inode].join('.'));
    mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
    renameSync(tree, join(folder, 'tree'));
    this.unsaved.set(folder, placed);
    setTimeout(() => this.save(folder), SAVE_AFTER_MS).unref();
    void this.prune([]);
  }

  /** Deletes the spares that hold the files of these runs, and those past the limits of number and age. */
  async prune(runIds: string[]): Promise<void> {
    const kept: Spare[] = [];
    const deleting: Promise<void>[] = [];
    for (const spare of this.latestFirst()) {
      const isFull =
        kept.length >= MAX_SPARES.inAll ||
        kept.filter(({ store }) => store === spare.store).length >= MAX_SPARES.perCheckout;
      if (isFull || runIds.includes(spare.runId) || Date.now() - spare.since > MAX_AGE_MS)
        deleting.push(discard(spare.folder));
      else kept.push(spare);
    }
    await Promise.all(deleting);
  }

  private save(folder: string): void {
    const placed = this.unsaved.get(folder);
    if (placed) saveStamps(join(folder, 'files'), placed);
    this.unsaved.delete(folder);
  }

  private latestFirst(): Spare[] {
    const spares = (existsSync(this.folder) ? readdirSync(this.folder) : []).map((name) => {
      const [store = '', runId = '', since] = name.split('.');
      return { folder: join(this.folder, name), store, runId, since: Number(since) };
    });
    return spares.sort((a, b) => b.since - a.since);
  }
}

/** Whether any process works in a folder. Only Linux can tell this cheaply. */
function isWorkingFolder(folder: string): boolean {
  return (existsSync('/proc/self/cwd') ? readdirSync('/proc') : []).some((pid) => {
    try {
      return /^\d+$/.test(pid) && isInside(readlinkSync(`/proc/${pid}/cwd`), folder);
    } catch {
      // The process has ended, or is another user's.
      return false;
    }
  });
}

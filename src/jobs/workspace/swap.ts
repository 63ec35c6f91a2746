import { chmodSync, lstatSync, mkdirSync, readdirSync, renameSync, rmdirSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { messageOf, UserError } from '../../common/errors';
import { ABSENT, type Difference, GITLINK } from './differences';
import { entryAt, parentsOf } from './files';
import { onDisk } from './git';

const PERMISSIONS = 0o777;
const READ = 0o444;
const EXECUTE = 0o111;

/** Exchanges live files for staged ones by renames that can all be undone. Synchronous, to be over in an instant. */
export class Swap {
  private readonly undoing: (() => void)[] = [];

  constructor(
    private readonly top: string,
    readonly incoming: string,
    readonly outgoing: string,
  ) {}

  /** True if undoing failed too, so that `outgoing` has the only copy of some files. */
  get holdsOriginals(): boolean {
    return this.undoing.length > 0;
  }

  /** Makes every edit, or none and gives the names that something stands in the way of. */
  perform(edits: Difference[]): string[] {
    const deletions = edits.filter(({ after }) => after.mode === ABSENT);
    const writes = edits.filter(({ after }) => after.mode !== ABSENT);
    try {
      const blocked = [...deletions, ...writes].filter((edit) => !this.attempt(edit)).map(({ name }) => name);
      if (blocked.length > 0) return blocked;
      this.undoing.length = 0;
    } catch (error) {
      throw new UserError(`Nothing was applied: ${messageOf(error)}`);
    } finally {
      this.undo();
    }
    for (const { name } of deletions) this.removeEmptyParents(name);
    return [];
  }

  private attempt({ name, before, after }: Difference): boolean {
    if (before.mode === GITLINK || after.mode === GITLINK || !this.makeParents(name)) return false;
    const path = onDisk(this.top, name);
    const present = entryAt(path);
    if (present && !(present.isDirectory() ? this.hasNoFiles(name) : before.mode !== ABSENT)) return false;
    if (after.mode === ABSENT) {
      // A file outside a sparse checkout can be deleted only in the index, which is not ours to change.
      if (present) this.setAside(path);
      return present !== undefined;
    }
    const staged = onDisk(this.incoming, name);
    if (present?.isFile()) inheritPermissions(staged, present, before.mode !== after.mode);
    if (present) this.setAside(path);
    this.move(staged, path);
    return true;
  }

  /** False if a file or a symlink is where a folder is needed. */
  private makeParents(name: string): boolean {
    for (const parent of parentsOf(name)) {
      const path = onDisk(this.top, parent);
      const present = entryAt(path);
      if (present?.isDirectory()) continue;
      if (present) return false;
      mkdirSync(path);
      this.undoing.push(() => rmdirSync(path));
    }
    return true;
  }

  private hasNoFiles(name: string): boolean {
    const path = onDisk(this.top, name);
    if (!lstatSync(path).isDirectory()) return false;
    return readdirSync(path, 'latin1').every((child) => this.hasNoFiles(`${name}/${child}`));
  }

  private setAside(path: Buffer): void {
    this.move(path, Buffer.from(join(this.outgoing, String(this.undoing.length))));
  }

  private move(from: Buffer, to: Buffer): void {
    renameSync(from, to);
    this.undoing.push(() => renameSync(to, from));
  }

  private undo(): void {
    for (let step = this.undoing.at(-1); step; step = this.undoing.at(-1)) {
      step();
      this.undoing.pop();
    }
  }

  private removeEmptyParents(name: string): void {
    try {
      for (const parent of parentsOf(name).reverse()) rmdirSync(onDisk(this.top, parent));
    } catch {
      // The first folder that is still in use ends the climb.
    }
  }
}

/** Git knows only whether a file is executable; a private file must stay private. */
function inheritPermissions(staged: Buffer, original: Stats, modeChanges: boolean): void {
  const fresh = lstatSync(staged);
  if (!fresh.isFile()) return;
  const mode = original.mode & PERMISSIONS;
  const execute = fresh.mode & EXECUTE ? (mode & READ) >> 2 : 0;
  chmodSync(staged, modeChanges ? (mode & ~EXECUTE) | execute : mode);
}

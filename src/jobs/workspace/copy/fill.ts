import {
  chmodSync,
  constants,
  lutimesSync,
  mkdirSync,
  type PathLike,
  readFileSync,
  readlinkSync,
  renameSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { PRIVATE_FOLDER } from '../../../common/files/private';
import { onDisk } from '../disk/names';
import type { Pace } from '../disk/pace';
import { isSmallFile, isUnavailable } from '../disk/small-files';
import { identified, isUnchanged, type Stamp, stampAt, untilClockTicks } from '../disk/stamp';
import { forEachSmallFile } from '../disk/threads';
import type { Objects } from '../store/objects';
import { clearStale } from './clear';
import { NO_TRUE_COPY, type PlacedFiles, versionOf } from './placed';
import type { Wanted, WantedFiles } from './wanted';

const MAX_RELOCATED_BYTES = 1024 * 1024;

/** Makes a folder hold exactly the wanted files. Of what it holds already, it keeps what is still a true copy. */
export class Filling {
  constructor(
    private readonly top: string,
    private readonly wanted: WantedFiles,
    /** What an earlier filling put in the folder. This one brings it up to date. */
    private readonly placed: PlacedFiles,
    /** An empty folder on the same file system. What is left in it is the caller's to delete. */
    private readonly scratch: string,
    private readonly objects: Objects,
    private readonly pace: Pace,
  ) {}

  async run(): Promise<void> {
    const { top, wanted, placed, pace } = this;
    await clearStale(top, placed, wanted, this.scratch, pace);
    const absent: [string, Wanted][] = [];
    const folders: string[] = [];
    for (const [name, file] of wanted) {
      if (file.kind === 'folder') folders.push(name);
      else if (!placed.has(name)) absent.push([name, file]);
    }
    for (const name of folders.sort().filter((folder) => !placed.has(folder))) {
      mkdirSync(onDisk(top, name), PRIVATE_FOLDER);
      placed.set(name, identified(stampAt(onDisk(top, name)) as Stamp, ''));
    }
    await this.extract(await this.copyOriginals(absent));
    // Last of all and the innermost first, since a folder's mode may forbid writing.
    for (const name of folders.reverse())
      placed.set(name, identified(withMode(onDisk(top, name), wanted.get(name) as Wanted), ''));
    await untilClockTicks(placed.values());
  }

  /** Gives the files that must come from the store instead, because their originals have changed or gone. */
  private async copyOriginals(files: [string, Wanted][]): Promise<[string, Wanted][]> {
    const { top, pace } = this;
    await untilClockTicks(files.flatMap(([, { original }]) => original ?? []));
    const small = files.filter(([, { original }]) => original && isSmallFile(original));
    const wereCopied = await forEachSmallFile(
      'copy',
      small.map(([name, { source, mode, original }]) => [source.top, top, name, mode, original?.modifiedAt ?? 0]),
      pace,
    );
    const copied = small.filter((_file, position) => wereCopied[position]);
    for (const file of files.filter(([, { original }]) => original && !isSmallFile(original))) {
      if (await this.copyLinkOrLargeFile(...file)) copied.push(file);
    }
    const outdated = new Set<string>();
    for (const [name, wanted] of copied) {
      if (pace.isDue) await pace.rest();
      // A large file isn't in the store, so the checkout's newer version stays unless `extract` finds the wanted one.
      if (wanted.id !== '' && !isUnchanged(wanted.original, stampAt(onDisk(wanted.source.top, name))))
        outdated.add(name);
      this.finish(name, wanted, !outdated.has(name));
    }
    return files.filter(([name, { id }]) => id !== '' && (outdated.has(name) || !this.placed.has(name)));
  }

  private async copyLinkOrLargeFile(name: string, { kind, source, original }: Wanted): Promise<boolean> {
    const [from, to] = [onDisk(source.top, name), onDisk(this.top, name)];
    const seconds = (original?.modifiedAt ?? 0) / 1000;
    if (this.pace.isDue) await this.pace.rest();
    try {
      if (kind === 'link') symlinkSync(readlinkSync(from, 'buffer'), to);
      else await copyFile(from, to, constants.COPYFILE_FICLONE);
      lutimesSync(to, seconds, seconds);
      return true;
    } catch (error) {
      if (isUnavailable(error)) return false;
      throw error;
    }
  }

  private async extract(files: [string, Wanted][]): Promise<void> {
    const missing = await this.objects.missingAmong(files.map(([, { id }]) => id));
    const stored = files.filter(([, { id }]) => !missing.has(id));
    const folder = join(this.scratch, 'extracted');
    await this.objects.extract(
      stored.map(([, { id }]) => id),
      folder,
    );
    for (const [position, [name, wanted]] of stored.entries()) {
      if (this.pace.isDue) await this.pace.rest();
      const [from, to] = [join(folder, String(position)), onDisk(this.top, name)];
      if (wanted.kind === 'link') replaceLink(to, readFileSync(from));
      else renameSync(from, to);
      this.finish(name, wanted, true);
    }
  }

  private finish(name: string, wanted: Wanted, isCurrent: boolean): void {
    const path = onDisk(this.top, name);
    const isRelocated = relocate(path, name, wanted);
    this.placed.set(
      name,
      identified(withMode(path, wanted), isCurrent && !isRelocated ? versionOf(wanted) : NO_TRUE_COPY),
    );
  }
}

function withMode(path: PathLike, { mode }: Wanted): Stamp {
  const stamp = stampAt(path) as Stamp;
  if (stamp.mode === mode) return stamp;
  chmodSync(path, mode);
  return stampAt(path) as Stamp;
}

/** Makes a copy lead to the workspace where it led to its source. Says whether that changed it. */
function relocate(path: PathLike, name: string, { kind, source }: Wanted): boolean {
  const { relocation } = source;
  if (kind === 'link') {
    const target = readlinkSync(path, 'latin1');
    const relocated = relocation.linkTarget(name, target);
    if (relocated !== target) replaceLink(path, Buffer.from(relocated, 'latin1'));
    return relocated !== target;
  }
  if (!source.mayNameFolder(name) || (stampAt(path)?.size ?? 0) > MAX_RELOCATED_BYTES) return false;
  const text = readFileSync(path, 'latin1');
  const relocated = text.includes('\0') ? text : relocation.text(text);
  if (relocated === text) return false;
  // The file may be read-only.
  unlinkSync(path);
  writeFileSync(path, relocated, 'latin1');
  return true;
}

function replaceLink(path: PathLike, target: Buffer): void {
  if (stampAt(path)) unlinkSync(path);
  symlinkSync(target, path);
}

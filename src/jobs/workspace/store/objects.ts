// Objects are hashed and written here, in git's documented format. Through git, each snapshot would take a dozen
// processes, and git would skip writing what the checkout has now but may prune later.
import { createHash } from 'node:crypto';
import {
  closeSync,
  createReadStream,
  createWriteStream,
  existsSync,
  fstatSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  type PathLike,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { rm } from 'node:fs/promises';
import { devNull } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createDeflate, deflateSync } from 'node:zlib';
import { newId } from '../../../contract/ids';

import { asLines, asRecords, Git, quoted } from '../git/git';
import { writeSkeleton } from '../git/skeleton';

/** A file of this size is stored only if a task changes it, and git is told to stream it. */
export const LARGE_FILE_BYTES = 4 * 1024 * 1024;
const CHUNK_BYTES = 1024 * 1024;

const NO_PERSONAL_SETTINGS = {
  GIT_CONFIG_GLOBAL: devNull,
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_CONFIG_COUNT: undefined,
  GIT_ATTR_NOSYSTEM: '1',
  GIT_NO_REPLACE_OBJECTS: '1',
};

/** The bare repository of a snapshot store. It borrows the checkout's objects, and never writes to them. */
export class Objects {
  /** The folders that objects are borrowed from. */
  readonly lenders = new Set<string>();
  /** Git on the store's own objects, with none of the person's settings. */
  readonly ownGit: Git;

  constructor(
    readonly folder: string,
    readonly format: string,
  ) {
    if (!existsSync(join(folder, 'HEAD'))) writeSkeleton(folder, format, [['core.bare', 'true']]);
    mkdirSync(join(folder, 'scratch'), { recursive: true });
    const config = { 'core.attributesFile': devNull, 'core.bigFileThreshold': String(LARGE_FILE_BYTES) };
    this.ownGit = new Git({ cwd: folder, env: { ...NO_PERSONAL_SETTINGS, GIT_DIR: folder }, config });
  }

  /** Git on the store's own objects and the borrowed ones. */
  get git(): Git {
    return this.gitBorrowing([]);
  }

  gitBorrowing(more: string[]): Git {
    const folders = [...this.lenders, ...more].filter((folder) => existsSync(folder));
    return this.ownGit.with({ env: { GIT_ALTERNATE_OBJECT_DIRECTORIES: folders.map(quoted).join(delimiter) } });
  }

  /** Stores an object, and gives its id. */
  add(type: 'blob' | 'tree' | 'commit', content: Buffer): string {
    const object = Buffer.concat([Buffer.from(`${type} ${content.length}\0`), content]);
    const id = createHash(this.format).update(object).digest('hex');
    if (existsSync(this.pathOf(id))) return id;
    const draft = this.draftFile();
    writeFileSync(draft, deflateSync(object, { level: 1 }));
    return this.publish(draft, id);
  }

  /** The id of a file's bytes. With `isStored`, they are stored too. Throws if the file's size changes meanwhile. */
  async readFile(path: PathLike, { isStored }: { isStored: boolean }): Promise<string> {
    const descriptor = openSync(path, 'r');
    try {
      const { size } = fstatSync(descriptor);
      const isStoredAtOnce = isStored && size <= CHUNK_BYTES;
      return isStoredAtOnce
        ? this.add('blob', readFileSync(descriptor))
        : await this.streamFile(descriptor, size, isStored);
    } finally {
      closeSync(descriptor);
    }
  }

  /** Those of the ids that `git` has no object for. */
  async missingAmong(ids: string[], git = this.git): Promise<Set<string>> {
    if (ids.length === 0) return new Set();
    const lines = await git.with({ input: asLines(ids) }).lines('cat-file', '--buffer', '--batch-check=%(objectname)');
    return new Set(lines.flatMap((line) => (line.endsWith(' missing') ? line.slice(0, -' missing'.length) : [])));
  }

  /** The size of each of the objects that exists. */
  async sizesOf(ids: string[]): Promise<Map<string, number>> {
    const lines = await this.git.with({ input: asLines(ids) }).lines('cat-file', '--buffer', '--batch-check');
    return new Map(
      lines.map((line) => line.split(' ')).flatMap(([id = '', , size]) => (size ? [[id, Number(size)]] : [])),
    );
  }

  /** Copies objects into one new pack of the store's own. Gives the pack's name. */
  async pack(ids: string[], git = this.git): Promise<string> {
    const packing = git.with({ input: asLines(ids), config: { 'pack.compression': '1' } });
    return `pack-${await packing.run('pack-objects', '-q', '--window=0', join(this.folder, 'objects/pack/pack'))}`;
  }

  /** Writes blobs, unconverted, to a folder. Each file is named by its position in `ids`, which may have gaps. */
  async extract(ids: (string | undefined)[], folder: string): Promise<void> {
    mkdirSync(folder, { recursive: true });
    if (!ids.some(Boolean)) return;
    const env = { GIT_WORK_TREE: folder, GIT_INDEX_FILE: join(folder, 'index') };
    const git = this.git.with({ cwd: folder, env, config: { 'checkout.workers': '0' } });
    const entries = asRecords(ids.flatMap((id, position) => (id ? `100644 ${id}\t${position}` : [])));
    await git.with({ input: entries }).run('update-index', '-z', '--index-info');
    await git.run('checkout-index', '--all');
  }

  /** Lends a new empty folder for the length of `work`. */
  async withScratch<Result>(work: (scratch: string) => Promise<Result>): Promise<Result> {
    const scratch = mkdtempSync(join(this.folder, 'scratch/'));
    try {
      return await work(scratch);
    } finally {
      await rm(scratch, { recursive: true, force: true });
    }
  }

  private async streamFile(descriptor: number, size: number, isStored: boolean): Promise<string> {
    const hash = createHash(this.format);
    async function* object(): AsyncGenerator<Buffer> {
      const header = Buffer.from(`blob ${size}\0`);
      hash.update(header);
      yield header;
      if (size === 0) return;
      const stream = createReadStream('', {
        fd: descriptor,
        autoClose: false,
        end: size - 1,
        highWaterMark: CHUNK_BYTES,
      });
      for await (const piece of stream) {
        hash.update(piece);
        yield piece;
      }
      if (stream.bytesRead !== size) throw new Error('it was cut short while it was read');
    }
    if (!isStored) {
      for await (const _piece of object());
      return hash.digest('hex');
    }
    const draft = this.draftFile();
    try {
      // Large files are mostly compressed already, and trying would take ten times as long.
      await pipeline(object, createDeflate({ level: 0, chunkSize: CHUNK_BYTES }), createWriteStream(draft));
      return this.publish(draft, hash.digest('hex'));
    } finally {
      rmSync(draft, { force: true });
    }
  }

  private draftFile(): string {
    return join(this.folder, 'scratch', newId());
  }

  private publish(draft: string, id: string): string {
    mkdirSync(dirname(this.pathOf(id)), { recursive: true });
    renameSync(draft, this.pathOf(id));
    return id;
  }

  private pathOf(id: string): string {
    return `${this.folder}/objects/${id.slice(0, 2)}/${id.slice(2)}`;
  }
}

import type { Writable } from 'node:stream';
import { execa } from 'execa';
import { bundlePath } from '../../common/files/package-root';
import type { TreeIdentity } from './tree';

export type ReaperMessage = { watch: TreeIdentity } | { forget: string };

/** The process that ends our workers if we are killed. */
export class Reaper {
  private readonly trees = new Map<string, TreeIdentity>();
  private input?: Writable = this.start();

  watch(tree: TreeIdentity): void {
    this.trees.set(tree.marker, tree);
    this.send({ watch: tree });
  }

  forget(marker: string): void {
    this.trees.delete(marker);
    this.send({ forget: marker });
  }

  private send(message: ReaperMessage): void {
    this.input ??= this.start();
    this.input.write(`${JSON.stringify(message)}\n`);
  }

  private start(): Writable {
    const reaper = execa(process.execPath, [bundlePath('reaper.js')], {
      cwd: '/',
      extendEnv: false,
      env: {},
      detached: true,
      stdout: 'ignore',
      stderr: 'ignore',
      reject: false,
    });
    void reaper.then(() => {
      this.input = undefined;
    });
    for (const watch of this.trees.values()) reaper.stdin.write(`${JSON.stringify({ watch })}\n`);
    return reaper.stdin;
  }
}

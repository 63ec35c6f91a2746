import type { Writable } from 'node:stream';
import { execa } from 'execa';
import { bundlePath } from '../../common/files/package-root';
import type { TreeIdentity } from './tree';

export type WatchdogMessage = { watch: TreeIdentity } | { forget: string };

/** Starts and informs the watchdog, a separate process that ends our workers if this process is killed. */
export class Watchdog {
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

  private send(message: WatchdogMessage): void {
    this.input ??= this.start();
    this.input.write(`${JSON.stringify(message)}\n`);
  }

  private start(): Writable {
    const watchdog = execa(process.execPath, [bundlePath('watchdog.cjs')], {
      cwd: '/',
      extendEnv: false,
      env: {},
      detached: true,
      stdout: 'ignore',
      stderr: 'ignore',
      reject: false,
    });
    void watchdog.then(() => {
      this.input = undefined;
    });
    for (const watch of this.trees.values()) watchdog.stdin.write(`${JSON.stringify({ watch })}\n`);
    return watchdog.stdin;
  }
}

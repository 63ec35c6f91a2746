import { createHash } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { PRIVATE_FOLDER } from '../../common/files/private';
import type { Checkout } from '../../contract/changes';
import { SnapshotStore } from './store/store';

/** Gives each checkout's snapshot store, in the state folder. */
export function snapshotStores(state: string): (checkout: Checkout) => SnapshotStore {
  const folder = join(state, 'snapshots');
  mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
  const stores = new Map<string, SnapshotStore>();
  return ({ top }) => {
    const name = createHash('sha256').update(top).digest('hex').slice(0, 16);
    const store = stores.get(name) ?? new SnapshotStore(join(folder, name), top);
    stores.set(name, store);
    return store;
  };
}

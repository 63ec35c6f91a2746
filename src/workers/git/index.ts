export { type Checkout, findCheckout, ignoredAmong, isIgnored } from './checkout';
export { SnapshotStore } from './store';
export type { Applied, Change, Commit, Merge } from './types';
export { Workspace } from './workspace';

export type { Applied, Change, Commit, Merge } from '../../contract/changes';
export { type Checkout, findCheckout, ignoredAmong, isIgnored } from './checkout';
export { SnapshotStore } from './store';
export { Workspace } from './workspace';

import type { Identified } from '../disk/stamp';
import type { Wanted } from './wanted';

/** The files as they were put into a workspace. Each one's `id` says what it is a copy of. */
export type PlacedFiles = Map<string, Identified>;

/** The `id` of a file that has changed since, or that names the workspace's path, which the next use changes. */
export const NO_TRUE_COPY = '';
/** Setting a file's time rounds it. */
const TIME_TOLERANCE_MS = 0.01;

/** Identifies a file's content. An ignored file is never hashed, so its original's stamp stands in. */
export function versionOf({ id, original }: Wanted): string {
  return id || `${original?.inode} ${original?.changedAt}`;
}

export function isCopyOf({ kind, mode, id, modifiedAt }: Identified, wanted: Wanted | undefined): boolean {
  if (kind !== wanted?.kind || mode !== wanted.mode || id !== versionOf(wanted)) return false;
  return Math.abs(modifiedAt - (wanted.original?.modifiedAt ?? modifiedAt)) < TIME_TOLERANCE_MS;
}

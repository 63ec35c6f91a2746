/** The full id of a commit. */
export type Commit = string;

/** What differs between two commits. */
export interface Change {
  from: Commit;
  to: Commit;
}

/** The merged commit, or the files that both sides changed in ways that clash. */
export type Merge = { commit: Commit } | { conflicts: string[] };

/** The files that were written or deleted, or else the files that kept anything from being written. */
export type Applied = { files: string[] } | { conflicts: string[] };

/** A git working tree, and a place in it. */
export interface Checkout {
  top: string;
  /** The folder that was asked about, relative to `top`; empty at the top. */
  prefix: string;
}

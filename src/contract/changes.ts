/** The full id of a commit. */
export type Commit = string;

/** The difference between two commits. */
export interface Change {
  from: Commit;
  to: Commit;
}

/** The result of a merge: the merged commit, or the conflicting files. */
export type Merge = { commit: Commit } | { conflicts: string[] };

/** The result of applying a change: the files written or deleted, or the conflicts that prevented any writing. */
export type Applied = { files: string[] } | { conflicts: string[] };

/** A git working tree, and a folder inside it. */
export interface Checkout {
  top: string;
  /** The folder, relative to `top`; empty for `top` itself. */
  prefix: string;
}

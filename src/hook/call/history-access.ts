import { existsSync, statSync } from 'node:fs';
import type { Environment } from '../../common/environment';
import { messageOf, UserError } from '../../common/errors';
import { History, historyFile } from '../history/history';

const MAX_LOG_BYTES = 256 * 1024;

let open: { file: string; inode: number; history: History } | undefined;

/** The history during one hook call. After a fault, the call goes on without the history and reports `fault`. */
export class HistoryAccess {
  fault?: string;
  private readonly file: string;

  constructor(env: Environment) {
    this.file = historyFile(env);
  }

  /** Reads the history. Returns `undefined`, and creates nothing, if there is no history yet. */
  read<Result>(work: (history: History) => Result): Result | undefined {
    return existsSync(this.file) ? this.attempt(work) : undefined;
  }

  /** Reads and writes in one transaction. */
  change<Result>(work: (history: History) => Result): Result | undefined {
    return this.attempt((history) => history.transaction(() => work(history)));
  }

  private attempt<Result>(work: (history: History) => Result): Result | undefined {
    if (this.fault) return undefined;
    try {
      return work(connection(this.file));
    } catch (error) {
      closeHistory();
      const cause = error instanceof UserError ? error.message : `${this.file}: ${messageOf(error)}`;
      this.fault = `${cause}. Without its history the hook still judges blocked calls, and lets lookups pass`;
      return undefined;
    }
  }
}

/** Closes this process's connection to the history, if it has one. */
export function closeHistory(): void {
  open?.history.close();
  open = undefined;
}

/** Checkpoints the history. The resident process does this between calls, so that no call has to wait for it. */
export function checkpointHistory(): void {
  try {
    open?.history.checkpoint();
  } catch {
    // A call that meets the same fault reports it.
  }
}

/**
 * Call this before exiting. Closing the history costs a checkpoint and two disk syncs, so it is closed only once the
 * write-ahead log is long enough to slow the next process, which must read all of it.
 */
export function closeHistoryIfLogIsLong(): void {
  const log = open && statSync(`${open.file}-wal`, { throwIfNoEntry: false });
  if (log && log.size > MAX_LOG_BYTES) closeHistory();
}

// All calls of a process share one connection, which is reopened if the file has been replaced.
function connection(file: string): History {
  if (open?.file === file && open.inode === statSync(file, { throwIfNoEntry: false })?.ino) return open.history;
  closeHistory();
  const history = new History(file);
  open = { file, inode: statSync(file).ino, history };
  return history;
}

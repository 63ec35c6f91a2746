import { existsSync, statSync } from 'node:fs';
import type { Environment } from '../../common/environment';
import { messageOf, UserError } from '../../common/errors';
import { History, historyFile } from '../history/history';

const MAX_LOG_BYTES = 256 * 1024;

let open: { file: string; inode: number; history: History } | undefined;

/** The history, for one hook call. Its first fault is kept for the person, and the call goes on without it. */
export class HistoryAccess {
  fault?: string;
  private readonly file: string;

  constructor(env: Environment) {
    this.file = historyFile(env);
  }

  /** Reads, unless there is no history yet. */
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

export function closeHistory(): void {
  open?.history.close();
  open = undefined;
}

/** For a process that stays, between its calls. */
export function checkpointHistory(): void {
  try {
    open?.history.checkpoint();
  } catch {
    // A call that meets the same fault reports it.
  }
}

/**
 * Prepares for exiting at once. Closing costs a checkpoint and two waits for the disk, so the write-ahead log is left
 * as it is, until it is long enough to slow the next process, which must read it all.
 */
export function leaveHistory(): void {
  const log = open && statSync(`${open.file}-wal`, { throwIfNoEntry: false });
  if (log && log.size > MAX_LOG_BYTES) closeHistory();
}

// One connection serves all calls of a process, for as long as the file is the one that it opened.
function connection(file: string): History {
  if (open?.file === file && open.inode === statSync(file, { throwIfNoEntry: false })?.ino) return open.history;
  closeHistory();
  const history = new History(file);
  open = { file, inode: statSync(file).ino, history };
  return history;
}

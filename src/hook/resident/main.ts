// The resident process. Usage: node resident.cjs ADDRESS_FILE IDLE_MILLISECONDS
import { randomBytes } from 'node:crypto';
import { readdirSync, rmSync, statSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { limitConnections } from '../../common/sqlite/database';
import { checkpointHistory, closeHistory } from '../call/history-access';
import { claimFile, readAddress, writeAddress } from './address';
import { answerLauncher } from './answer';
import { type Resident, serveConnection } from './connection';
import { LOOPBACK } from './protocol';

const WATCH_MS = 250;
// Waiting for a lock here would block every caller, so longer waits are left to the cold path.
const CONNECTION_LIMITS = { busyTimeoutMs: 20, cacheKibibytes: 1024 };
// Checkpoint during a pause after this many calls, or SQLite would do it in the middle of about every 125th call.
const CHECKPOINT_CALLS = 60;
const PAUSE_MS = 20;
const SECRET_BYTES = 16;
const ABANDONED_INPUT_MS = 60_000;

const [, bundle = '', addressFile = '', idleMs] = process.argv;
const startedFrom = versionOf(bundle);
const secret = (): string => randomBytes(SECRET_BYTES).toString('hex');
let lastCall = Date.now();
let callsSinceCheckpoint = 0;

const checkpointTimer = setTimeout(() => {
  if (callsSinceCheckpoint < CHECKPOINT_CALLS) return;
  callsSinceCheckpoint = 0;
  checkpointHistory();
}, PAUSE_MS);

const resident: Resident = {
  address: { pid: process.pid, port: 0, callerSecret: secret(), residentSecret: secret() },
  exitIfOutdated() {
    if (versionOf(bundle) !== startedFrom) resident.exit();
  },
  answer(call) {
    lastCall = Date.now();
    callsSinceCheckpoint += 1;
    checkpointTimer.refresh();
    return answerLauncher(call);
  },
  exit() {
    if (isPublished()) {
      rmSync(addressFile, { force: true });
      removeAbandonedInput();
    }
    closeHistory();
    process.exit(0);
  },
};

limitConnections(CONNECTION_LIMITS);
process.on('SIGTERM', resident.exit);
const server = createServer({ noDelay: true }, (socket) => serveConnection(socket, resident));
server.listen(0, LOOPBACK, () => {
  resident.address.port = (server.address() as AddressInfo).port;
  writeAddress(addressFile, resident.address);
  rmSync(claimFile(addressFile), { force: true });
  removeAbandonedInput();
  setInterval(() => {
    if (!isPublished() || Date.now() - lastCall > Number(idleMs)) resident.exit();
    resident.exitIfOutdated();
  }, WATCH_MS);
});

function isPublished(): boolean {
  return readAddress(addressFile)?.residentSecret === resident.address.residentSecret;
}

// Changes when the file is replaced. It uses the change time, because npm gives every file the same modification time.
function versionOf(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  return `${stats?.ino} ${stats?.ctimeMs}`;
}

// A launcher that is killed while it passes a large payload leaves its input file behind.
function removeAbandonedInput(): void {
  const folder = dirname(addressFile);
  for (const file of readdirSync(folder).map((name) => join(folder, name))) {
    const stats = file.endsWith('.input') && statSync(file, { throwIfNoEntry: false });
    if (stats && Date.now() - stats.mtimeMs > ABANDONED_INPUT_MS) rmSync(file, { force: true });
  }
}

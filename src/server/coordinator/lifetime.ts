import { existsSync, rmSync } from 'node:fs';
import type { Server } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '../../common/errors';
import { redact } from '../../common/secrets/redact';
import type { Engine } from '../../jobs/engine/run/engine';

const IDLE_MS = 60_000;
const CHECK_MS = 500;
// Lets waiting callers hear how their jobs ended.
const LAST_REPLIES_MS = 50;

interface Watched {
  engine: Engine;
  server: Server;
  /** The address file, which is written once the coordinator is `ready`. */
  file: string;
  ready: Promise<void>;
  isOnDemand: boolean;
}

/**
 * Ends the coordinator on a signal, when its state folder goes and, if it was started on demand, when it is idle.
 * Gives the function that retires it early.
 */
export function watchLifetime({ engine, server, file, ready, isOnDemand }: Watched): () => boolean {
  let openRequests = 0;
  let lastBusy = performance.now();
  let isEnding = false;
  const end = (): void => {
    if (!isEnding) shutDown(engine, server, file).catch(endOnFault);
    isEnding = true;
  };
  server.on('request', (_request, response) => {
    openRequests += 1;
    response.once('close', () => {
      openRequests -= 1;
      lastBusy = performance.now();
    });
  });
  const check = (): void => {
    if (engine.jobs.size > 0 || openRequests > 0) lastBusy = performance.now();
    if (!existsSync(file) || (isOnDemand && performance.now() - lastBusy > IDLE_MS)) end();
  };
  void ready.then(() => setInterval(check, CHECK_MS), endOnFault);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, end);
  return () => {
    // The one open request is the one that asks.
    const mayRetire = isOnDemand && engine.jobs.size === 0 && openRequests <= 1;
    if (mayRetire) end();
    return mayRetire;
  };
}

async function shutDown(engine: Engine, server: Server, file: string): Promise<never> {
  rmSync(file, { force: true });
  // Remote workers must still be able to say that they have stopped.
  if (!engine.services.remote) server.close();
  // A connection that is already open may still bring a job.
  do {
    await engine.stopAll({ code: 'cancelled', message: 'the coordinator was stopped' });
    await delay(LAST_REPLIES_MS);
  } while (engine.jobs.size > 0);
  engine.services.ledger.close();
  process.exit(0);
}

/** Ends at once. The watchdog ends the workers, and the next coordinator settles the ledger. */
export function endOnFault(error: unknown): never {
  console.error(`the coordinator cannot go on: ${redact(messageOf(error))}`);
  process.exit(1);
}

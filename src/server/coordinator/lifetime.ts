import { existsSync, rmSync } from 'node:fs';
import type { Server } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '../../common/errors';
import { redact } from '../../common/secrets/redact';
import type { Engine } from '../../jobs/engine/run/engine';

const IDLE_MS = 60_000;
const CHECK_MS = 500;
// A pause before exiting, so that waiting callers receive their jobs' endings.
const LAST_REPLIES_MS = 50;

interface LifetimeOptions {
  engine: Engine;
  server: Server;
  /** The address file, which is written once the coordinator is `ready`. */
  file: string;
  ready: Promise<void>;
  isOnDemand: boolean;
}

/**
 * Shuts the coordinator down on a signal, when its address file is deleted and, if it was started on demand, when it is
 * idle. Returns the function behind `Coordinator.retire`.
 */
export function watchLifetime({ engine, server, file, ready, isOnDemand }: LifetimeOptions): () => boolean {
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
    // The request to retire is itself an open request.
    const mayRetire = isOnDemand && engine.jobs.size === 0 && openRequests <= 1;
    if (mayRetire) end();
    return mayRetire;
  };
}

async function shutDown(engine: Engine, server: Server, file: string): Promise<never> {
  rmSync(file, { force: true });
  // With remote workers the server keeps listening, so that they can report that they have stopped.
  if (!engine.services.remote) server.close();
  // Repeats because a connection that is still open may submit another job.
  do {
    await engine.stopAll({ code: 'cancelled', message: 'the coordinator was stopped' });
    await delay(LAST_REPLIES_MS);
  } while (engine.jobs.size > 0);
  engine.services.ledger.close();
  process.exit(0);
}

/** Exits at once. The watchdog ends the workers, and the next coordinator recovers the unfinished jobs. */
export function endOnFault(error: unknown): never {
  console.error(`the coordinator cannot go on: ${redact(messageOf(error))}`);
  process.exit(1);
}

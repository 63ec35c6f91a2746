import { randomUUID } from 'node:crypto';
import { historyFile } from '../../src/hook/history/history';
import { NEW_SESSION } from '../../src/policy/session';
import type { Scratch } from '../../test/support/scratch';
import { Database } from '../../test/support/sqlite';

const CALLS_A_SESSION = 200;

/** Adds recent sessions to the project's history, with `rows` copies of the latest call among them. */
export function fillHistory(person: Scratch, rows: number): void {
  const database = new Database(historyFile(person.env));
  const call = database.prepare('SELECT * FROM calls ORDER BY id DESC').get() as object;
  const columns = Object.keys(call);
  const addCall = database.prepare(`INSERT INTO calls VALUES (${columns.map((name) => `@${name}`)})`);
  const addSession = database.prepare(
    "INSERT INTO sessions (id, host, project, checkout, state, last_seen) VALUES (?, 'claude', ?, ?, ?, ?)",
  );
  database.transaction(() => {
    for (let added = 0; added < rows; added += CALLS_A_SESSION) {
      const session_id = randomUUID();
      addSession.run(session_id, person.project, person.project, JSON.stringify(NEW_SESSION), Date.now());
      for (let index = 0; index < CALLS_A_SESSION; index++) {
        addCall.run({ ...call, id: null, session_id, call_id: randomUUID() });
      }
    }
  })();
  database.pragma('wal_checkpoint(TRUNCATE)');
  database.close();
}

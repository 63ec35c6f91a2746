import { join } from 'node:path';
import { newPerson } from '../../support/person';
import { callRegistered, startResident } from '../../support/registered';
import type { RunOptions, Scratch } from '../../support/scratch';
import { Database } from '../../support/sqlite';

/** A person who has run `install`, with the resident process up. */
export async function residentPerson() {
  const person = newPerson();
  await person.run('install');
  return { person, resident: await startResident(person) };
}

/** An environment in which no Node can start, so that an answer can only be the resident's. */
export const NO_COLD_PATH = { NODE_OPTIONS: '--no-such-option' };

/** A main agent's Write with no call id of the host's, as some hosts send it. */
export function edit(person: Scratch, options?: RunOptions, content = '') {
  return callRegistered(
    person,
    person.payload('Write', { file_path: 'a', content }, { tool_use_id: undefined }),
    options,
  );
}

export const openHistory = (person: Scratch) => new Database(join(person.state, 'history.db'));

export function recordedCalls(person: Scratch) {
  const history = openHistory(person);
  const count = history.prepare('SELECT count(*) FROM calls').pluck().get();
  history.close();
  return count;
}

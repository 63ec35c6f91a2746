import { onTestFinished } from 'vitest';
import { Scratch } from './scratch';

/** A scratch home and project that go away with the test. */
export function newPerson(options?: { git?: boolean }) {
  const person = new Scratch(options);
  onTestFinished(() => person.remove());
  return person;
}

/** The same, with the project enabled and `settings` as the team's file. */
export async function enabledPerson(settings?: object) {
  const person = newPerson();
  if (settings) person.write('.orchestrator/config.json', settings);
  await person.run('enable');
  return person;
}

export async function openBreaker(person: Scratch) {
  for (const name of ['a', 'b', 'c']) await person.call('Write', { file_path: person.path(name) });
}

export const PASS = { stdout: '' };
export const DENIED = { decision: 'deny' };

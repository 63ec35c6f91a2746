import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE, type Scratch } from '../support/scratch';

export const capturedFile = (name: string) => join(PACKAGE, 'test/fixtures/payloads', name);

/** A captured payload, moved to this person's project. */
export function captured(person: Scratch, name: string, fields: object = {}) {
  const text = readFileSync(capturedFile(`${name}.json`), 'utf8').replaceAll('/home/user/project', person.project);
  return { cwd: person.project, ...JSON.parse(text), ...fields };
}

/** Sends a payload to a host's hook, and gives the reply as JSON. */
export async function hookReply(person: Scratch, host: string, payload: object) {
  const { stdout, stderr, exitCode } = await person.cli(['hook', '--host', host], { input: JSON.stringify(payload) });
  if (exitCode !== 0 || stderr) throw new Error(`the hook exited ${exitCode}: ${stderr}`);
  return stdout ? JSON.parse(stdout) : undefined;
}

/** The classes that `explain` gives to payloads, with a lookup's kind in place of its class. */
export async function classesOf(person: Scratch, host: string, payloads: object[]) {
  const input = payloads.map((payload) => JSON.stringify(payload)).join('\n');
  const { stdout } = await person.cli(['explain', '--jsonl', '--host', host], { input });
  return stdout.split('\n').map((line) => JSON.parse(line).kind ?? JSON.parse(line).class);
}

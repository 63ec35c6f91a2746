import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { readAddress } from '../../src/hook/resident/address';
import { type RunOptions, readReply, type Scratch } from './scratch';

/** The command that `install` gave Claude Code. */
export function registeredCommand(person: Scratch): string {
  return JSON.parse(person.read('.claude/settings.local.json')).hooks.PreToolUse[0].hooks[0].command;
}

/** Runs the registered command as Claude Code does. It rejects unless that exits 0. */
export async function callRegistered(person: Scratch, payload: object | string, { cwd, env }: RunOptions = {}) {
  const { stdout, stderr } = await execa('/bin/sh', ['-c', registeredCommand(person)], {
    input: typeof payload === 'string' ? payload : JSON.stringify(payload),
    cwd: cwd ?? person.project,
    env: { ...person.env, ...env },
    extendEnv: false,
  });
  return { ...readReply(stdout), stderr };
}

/** The resident process's address and its file, once it has published one. */
export function publishedResident(person: Scratch) {
  const folder = join(person.state, 'resident');
  const [name] = existsSync(folder) ? readdirSync(folder).filter((each) => /-[0-9a-f]{8}$/.test(each)) : [];
  const address = name ? readAddress(join(folder, name)) : undefined;
  return address && { ...address, file: join(folder, name) };
}

/** Makes one call, and waits for the resident process that it starts in place of `former`. */
export async function startResident(person: Scratch, former?: number) {
  await callRegistered(person, { session_id: 'first', cwd: person.project, hook_event_name: 'SessionStart' });
  return nextResident(person, former);
}

export async function nextResident(person: Scratch, former?: number) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await new Promise((go) => setTimeout(go, 20))) {
    const resident = publishedResident(person);
    if (resident && resident.pid !== former && !existsSync(`${resident.file}.starting`)) return resident;
  }
  throw new Error('no resident process started');
}

/** Whether a process runs. One that has exited but that nobody has reaped does not. */
export async function isRunning(pid: number) {
  const { stdout } = await execa('ps', ['-o', 'stat=', '-p', String(pid)], { reject: false });
  return /^\s*[^Z\s]/.test(stdout);
}

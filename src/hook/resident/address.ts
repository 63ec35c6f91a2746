import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../common/environment';
import { PRIVATE_FILE } from '../../common/files/private';
import { stateFolder } from '../../config/folders';
import { HOST_FACTS } from '../../config/hosts';

/** How to reach one resident process. Each process makes new secrets, so they are useless once it has exited. */
export interface Address {
  pid: number;
  port: number;
  /** The secret that a caller sends first. */
  callerSecret: string;
  /** The secret that the resident process sends back. */
  residentSecret: string;
}

// The launcher reads these prefixes from the address file, and sends the variables whose names start with any of them.
const VARIABLE_PREFIXES = ['ORCHESTRATOR_', 'XDG_', ...Object.values(HOST_FACTS).map((host) => host.variablePrefix)];

/** The folder with an address file for each machine and installation. Deleting it makes the resident processes exit. */
export function residentFolder(env: Environment): string {
  return join(stateFolder(env), 'resident');
}

/** The address in a file; `undefined` if it is gone or holds something else. */
export function readAddress(file: string): Address | undefined {
  try {
    const [, pid, port, callerSecret, residentSecret] =
      /^(\d+) (\d+) (\w+) (\w+)[\w ]*\n$/.exec(readFileSync(file, 'utf8')) ?? [];
    return callerSecret && residentSecret
      ? { pid: Number(pid), port: Number(port), callerSecret, residentSecret }
      : undefined;
  } catch {
    return undefined;
  }
}

/** Publishes an address as the one line that the launcher reads. Throws if the folder is gone. */
export function writeAddress(file: string, { pid, port, callerSecret, residentSecret }: Address): void {
  const draft = `${file}.${pid}`;
  writeFileSync(draft, `${pid} ${port} ${callerSecret} ${residentSecret} ${VARIABLE_PREFIXES.join(' ')}\n`, {
    mode: PRIVATE_FILE,
  });
  renameSync(draft, file);
}

/** A lock file: only the process that creates it may start the resident process. */
export function claimFile(addressFile: string): string {
  return `${addressFile}.starting`;
}

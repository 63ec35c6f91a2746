import { join, resolve } from 'node:path';

/** A caller's environment. It is passed around because one process may answer for many callers. */
export type Environment = Readonly<Record<string, string | undefined>>;

export function homeFolder(env: Environment): string {
  // Loaded only when needed, as the hook pays for each module.
  return env.HOME || process.getBuiltinModule('node:os').homedir();
}

/** Where databases, keys and job output live. */
export function stateFolder(env: Environment): string {
  return ownFolder(env, env.XDG_STATE_HOME || join(homeFolder(env), '.local', 'state'));
}

/** Where the person's own settings live. */
export function settingsFolder(env: Environment): string {
  return ownFolder(env, env.XDG_CONFIG_HOME || join(homeFolder(env), '.config'));
}

/** `path` mirrored under `folder`: a name of its own for each project, with no hashing on the hook's path. */
export function mirrored(folder: string, path: string): string {
  return join(folder, path.replace(/^([A-Za-z]):/, '$1'));
}

/** Resolves a path as a person types it. */
export function expandPath(path: string, cwd: string, home: string): string {
  return path === '~' || path.startsWith('~/') ? join(home, path.slice(1)) : resolve(cwd, path);
}

function ownFolder(env: Environment, base: string): string {
  const moved = env.ORCHESTRATOR_HOME;
  return moved ? resolve(moved) : join(base, 'orchestrator');
}

export const PRIVATE_FOLDER = 0o700;
export const PRIVATE_FILE = 0o600;

import { join, resolve } from 'node:path';
import { type Environment, homeFolder } from '../common/environment';

/** Where databases, keys and job output live. */
export function stateFolder(env: Environment): string {
  return ownFolder(env, env.XDG_STATE_HOME || join(homeFolder(env), '.local', 'state'));
}

/** Where the person's own settings live. */
export function settingsFolder(env: Environment): string {
  return ownFolder(env, env.XDG_CONFIG_HOME || join(homeFolder(env), '.config'));
}

/** An absolute `path` repeated below `folder`: a unique place that needs no hash, which would slow the hook. */
export function mirrored(folder: string, path: string): string {
  return join(folder, path.replace(/^([A-Za-z]):/, '$1'));
}

function ownFolder(env: Environment, base: string): string {
  const moved = env.ORCHESTRATOR_HOME;
  return moved ? resolve(moved) : join(base, 'orchestrator');
}

import { dirname, extname } from 'node:path';
import type { Environment } from '../../common/environment';
import type { Project } from '../../config/project';
import { situationOf } from '../../hook/call/situation';
import type { Places } from '../../policy/types';

const MAX_CACHED = 1000;

/** The hook's path lookups for a caller in `cwd`, cached, because disk access would take most of a replay's time. */
export function cachedPlaces(project: Project, cwd: string, env: Environment): Places {
  const { places } = situationOf('claude', { isSubagent: false, acceptsEdits: false }, cwd, env, project);
  const resolved = newCache<string>();
  const names = newCache<string[]>();
  const exempt = newCache<boolean>();
  const inRepository = newCache<boolean>();
  return {
    ...places,
    isInRepository: (folder) => inRepository(folder, () => places.isInRepository(folder)),
    resolve: (path) => resolved(path, () => places.resolve(path)),
    namesOf: (path) => names(path, () => places.namesOf(path)),
    isOrchestratorFile(path, access) {
      // Plan, memory and result files are recognised by folder and extension, so such paths can share a cache entry.
      const key = extname(path) ? `${dirname(path)}/*${extname(path)}` : path;
      return exempt(`${access} ${key}`, () => places.isOrchestratorFile(path, access));
    },
  };
}

/** Makes a cache that computes each key's value once, and empties itself when it is full. */
export function newCache<Value>(): (key: string, compute: () => Value) => Value {
  const known = new Map<string, Value>();
  return (key, compute) => {
    const remembered = known.get(key);
    if (remembered !== undefined) return remembered;
    if (known.size > MAX_CACHED) known.clear();
    const value = compute();
    known.set(key, value);
    return value;
  };
}

import { dirname, extname } from 'node:path';
import type { Environment } from '../../common/environment';
import type { Project } from '../../config/project';
import { situationOf } from '../../hook/call/situation';
import type { Places } from '../../policy/types';

const MAX_REMEMBERED = 1000;

/** The hook's own view of paths for a caller in `cwd`, remembered: asking the disk would take most of a replay. */
export function rememberedPlaces(project: Project, cwd: string, env: Environment): Places {
  const { places } = situationOf('claude', { isSubagent: false, acceptsEdits: false }, cwd, env, project);
  const resolved = memory<string>();
  const names = memory<string[]>();
  const exempt = memory<boolean>();
  const inRepository = memory<boolean>();
  return {
    ...places,
    isInRepository: (folder) => inRepository(folder, () => places.isInRepository(folder)),
    resolve: (path) => resolved(path, () => places.resolve(path)),
    namesOf: (path) => names(path, () => places.namesOf(path)),
    isOrchestratorFile(path, access) {
      // Plans, memories and results are told by their folder and their extension.
      const sort = extname(path) ? `${dirname(path)}/*${extname(path)}` : path;
      return exempt(`${access} ${sort}`, () => places.isOrchestratorFile(path, access));
    },
  };
}

/** Computes a key's value once, and starts afresh when it holds too many. */
export function memory<Value>(): (key: string, compute: () => Value) => Value {
  const known = new Map<string, Value>();
  return (key, compute) => {
    const remembered = known.get(key);
    if (remembered !== undefined) return remembered;
    if (known.size > MAX_REMEMBERED) known.clear();
    const value = compute();
    known.set(key, value);
    return value;
  };
}

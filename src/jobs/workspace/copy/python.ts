import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Environment } from '../../../common/environment';
import type { Relocation } from './relocation';

/** Python imports `sitecustomize` at its start, once the `.pth` files of editable installs have been read. */
const REDIRECT = `
import os, sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec, spec_from_file_location

def relocated(path):
    real = os.path.join(os.path.realpath(path), "")
    if not os.path.isabs(path) or real.startswith(WORKSPACE) or not real.startswith(CHECKOUT):
        return path
    copy = os.path.normpath(WORKSPACE + real[len(CHECKOUT):])
    is_installed = "site-packages" in real or real.startswith(os.path.join(sys.base_prefix, ""))
    return path if is_installed and not os.path.exists(copy) else copy

class WorkspaceFinder:
    """Redirects what the import hooks of editable installs find."""

    @classmethod
    def find_spec(cls, name, path=None, target=None):
        path = path and [relocated(folder) for folder in path]
        for finder in sys.meta_path:
            spec = finder is not cls and hasattr(finder, "find_spec") and finder.find_spec(name, path, target)
            if not spec:
                continue
            if finder is PathFinder or not spec.has_location or relocated(spec.origin) == spec.origin:
                return spec
            if not os.path.exists(relocated(spec.origin)):
                raise ModuleNotFoundError("No module named " + repr(name), name=name)
            return spec_from_file_location(name, relocated(spec.origin))

here = os.path.dirname(__file__)
sys.path[:] = [relocated(folder) for folder in sys.path if folder != here]
if any("editable" in getattr(finder, "__module__", "") for finder in sys.meta_path):
    sys.meta_path.insert(0, WorkspaceFinder)

# This file hides the environment's own sitecustomize, which must still run.
hidden = PathFinder.find_spec("sitecustomize")
if hidden:
    hidden.loader.exec_module(module_from_spec(hidden))
`;

/**
 * Gives an environment in which Python imports from the workspace what an editable install would take from the
 * checkout. The install may lie outside the checkout, where it must not be changed.
 */
export function redirectPython(env: Environment, { from, to }: Relocation, folder: string): Environment {
  mkdirSync(folder, { recursive: true });
  const paths = `CHECKOUT = ${JSON.stringify(`${from}/`)}\nWORKSPACE = ${JSON.stringify(`${to}/`)}\n`;
  writeFileSync(join(folder, 'sitecustomize.py'), paths + REDIRECT);
  return { ...env, PYTHONPATH: [folder, env.PYTHONPATH].filter(Boolean).join(delimiter) };
}

// Decides which ignored files of a checkout a workspace gets. The others may be secret.
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Environment } from '../../../common/environment';
import { isInside } from '../../../common/files/paths';
import { asName, childOf, onDisk, parentOf, parentsOf } from '../disk/names';
import type { Pace } from '../disk/pace';
import { type Stamp, stampAt } from '../disk/stamp';
import { entriesOf, type Stamps, walkAll } from '../disk/walk';
import { matching } from '../store/ignore-rules';
import type { Objects } from '../store/objects';

export const INCLUDE_FILE = '.worktreeinclude';

/** In the syntax of `.gitignore`. Python's environments can have any name, so they are found by their content. */
const INSTALLED = `node_modules bower_components jspm_packages .pnp.* .yarn vendor Pods Carthage deps .bundle elm-stuff
  .dart_tool lua_modules **/renv/library **/.build/checkouts **/.pixi/envs **/.direnv/python-* .venvs __pypackages__
  *.egg-info *.cpython-*.so *.abi3.so _version.py`;
const FOR_ASSISTANTS = `CLAUDE.md CLAUDE.local.md AGENTS.md AGENTS.override.md GEMINI.md .mcp.json .cursorrules
  **/.claude/rules **/.claude/skills **/.claude/agents **/.claude/commands **/.claude/output-styles **/.agents/skills
  **/.codex/skills **/.codex/rules **/.gemini/skills **/.gemini/commands **/.gemini/agents **/.opencode/skill*
  **/.opencode/agent* **/.opencode/command* **/.cursor/rules **/.github/copilot-instructions.md **/.github/instructions
  **/.github/skills **/.github/agents`;
const ENVIRONMENT_SIGNS = ['pyvenv.cfg', 'conda-meta'];

/**
 * The ignored files to copy from the checkout at `top`, with the folders above them. `ignored` has its outermost
 * ignored names.
 */
export async function dependenciesOf(
  objects: Objects,
  top: string,
  ignored: string[],
  env: Environment,
  pace: Pace,
): Promise<Stamps> {
  const active = [env.VIRTUAL_ENV, env.CONDA_PREFIX].flatMap((path) =>
    path && isInside(path, top) ? `/${asName(relative(top, path))}` : [],
  );
  const patterns = [
    ...`${INSTALLED} ${FOR_ASSISTANTS}`.split(/\s+/),
    ...active,
    ...includedBy(join(top, INCLUDE_FILE)),
  ];
  const roots = await findRoots(objects, top, ignored, patterns);
  const folders = [...roots].flatMap(([name, { kind }]) => (kind === 'folder' ? [name] : []));
  const found: Stamps = new Map();
  for (const parent of new Set([...roots.keys()].flatMap(parentsOf))) {
    const stamp = stampAt(onDisk(top, `${parent}/`));
    if (stamp) found.set(parent, stamp);
  }
  for (const [name, stamp] of roots) found.set(name, stamp);
  await walkAll(top, folders, pace, found);
  // Leaving out a folder is enough, since nothing is copied without its folder.
  for (const name of await excepted(objects, found, patterns)) found.delete(name);
  // A `.git` that is a file belongs to another worktree, and would lead a worker's git to the person's repository.
  for (const [name, { kind }] of found) if (kind === 'file' && name.endsWith('/.git')) found.delete(parentOf(name));
  return found;
}

function includedBy(file: string): string[] {
  const text = existsSync(file) ? asName(new TextDecoder().decode(readFileSync(file))) : '';
  return text.split(/\r?\n/).filter((line) => line !== '' && !line.startsWith('#'));
}

/** The outermost names that match. Like Claude Code, this looks inside an ignored folder only if a pattern names it. */
async function findRoots(objects: Objects, top: string, ignored: string[], patterns: string[]): Promise<Stamps> {
  const namedFolders = new Set(patterns.flatMap((pattern) => pattern.split('/').slice(0, -1)));
  const isEnvironment = (name: string): boolean =>
    name !== '' && ENVIRONMENT_SIGNS.some((sign) => existsSync(onDisk(top, childOf(name, sign))));
  const roots: Stamps = new Map();
  for (let names = ignored; names.length > 0; ) {
    const stamps = names.flatMap((name) => {
      const stamp = followedStamp(top, name);
      return stamp ? [{ name, stamp, spelling: stamp.kind === 'folder' ? `${name}/` : name }] : [];
    });
    const matches = new Set(
      await matching(
        objects,
        patterns.join('\n'),
        stamps.map(({ spelling }) => spelling),
      ),
    );
    names = [];
    for (const { name, stamp, spelling } of stamps) {
      // An environment may ignore its own content, in which case its entries are the ignored names.
      if (matches.has(spelling) || isEnvironment(name) || isEnvironment(parentOf(name))) roots.set(name, stamp);
      else if (stamp.kind === 'folder' && namedFolders.has(name.slice(name.lastIndexOf('/') + 1)))
        names.push(...entriesOf(top, name).map((entry) => childOf(name, entry)));
    }
  }
  return roots;
}

// What a link leads to outside the checkout is copied in its place, so that a worker cannot change the original.
function followedStamp(top: string, name: string): Stamp | undefined {
  const path = onDisk(top, name);
  const stamp = stampAt(path);
  const real = stamp?.kind === 'link' && existsSync(path) && realpathSync(path);
  return real && !isInside(real, top) && !isInside(top, real) ? stampAt(real) : stamp;
}

/** The names that a pattern with `!` takes out again. */
async function excepted(objects: Objects, found: Stamps, patterns: string[]): Promise<string[]> {
  const exceptions = patterns.flatMap((pattern) => (pattern.startsWith('!') ? pattern.slice(1) : []));
  const names =
    exceptions.length > 0 ? [...found].map(([name, { kind }]) => (kind === 'folder' ? `${name}/` : name)) : [];
  const candidates = await matching(objects, exceptions.join('\n'), names);
  const stillMatching = new Set(await matching(objects, patterns.join('\n'), candidates));
  return candidates.filter((name) => !stillMatching.has(name)).map((name) => name.replace(/\/$/, ''));
}

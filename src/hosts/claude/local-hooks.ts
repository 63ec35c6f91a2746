import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isRecord } from '../../config/json-file';
import { UserError } from '../../errors';

/** The folders that a hook's script may be in. */
interface Folders {
  cwd: string;
  workspace: string;
  /** The person's own. A remote worker lacks it. */
  original: string;
}
type Copy = keyof typeof COPY_VARIABLES;

/** Shell commands name the project's copies by these, so that the person's own quoting still holds. */
export const COPY_VARIABLES = { workspace: 'ORCHESTRATOR_WORKSPACE', original: 'ORCHESTRATOR_CHECKOUT' };

const FROM_PROJECT = /\$(?:CLAUDE_PROJECT_DIR|\{CLAUDE_PROJECT_DIR\})(?="?\/([^\s"';|&<>()]+))/g;
const BEFORE_RELATIVE_PATH = /(?<=^|\s)(?=(\.(?:claude)?\/[^\s"';|&<>()]+))/g;

/**
 * The person's local hooks, with each script named where it is. Git often ignores such scripts, so a workspace lacks
 * them, and Claude Code lets a call through when its guard is missing.
 */
export function withScriptsFound(hooks: unknown, folders: Folders): unknown {
  if (Array.isArray(hooks)) return hooks.map((each) => withScriptsFound(each, folders));
  if (!isRecord(hooks)) return hooks;
  const { command, args } = hooks;
  if (typeof command !== 'string')
    return Object.fromEntries(Object.entries(hooks).map(([key, value]) => [key, withScriptsFound(value, folders)]));
  if (!Array.isArray(args))
    return { ...hooks, command: placed(command, folders, (copy) => `\${${COPY_VARIABLES[copy]}}`, '"') };
  // With `args`, no shell reads the words.
  const place = (word: unknown): string => placed(String(word), folders, (copy) => folders[copy], '');
  return { ...hooks, command: place(command), args: args.map(place) };
}

function placed(text: string, folders: Folders, spell: (copy: Copy) => string, quote: string): string {
  return text
    .replace(FROM_PROJECT, (variable, path) => {
      const copy = otherCopyWith(path, folders);
      return copy ? spell(copy) : variable;
    })
    .replace(BEFORE_RELATIVE_PATH, (_, path) => {
      const copy = otherCopyWith(path, folders);
      return copy ? `${quote}${spell(copy)}${quote}/` : '';
    });
}

function otherCopyWith(path: string, folders: Folders): Copy | undefined {
  if (existsSync(join(folders.cwd, path))) return undefined;
  const has = (copy: Copy): boolean =>
    existsSync(join(folders[copy], path)) && statSync(join(folders[copy], path)).isFile();
  const copy = (['workspace', 'original'] as const).find(has);
  if (copy || existsSync(folders.original)) return copy;
  throw new UserError(`a hook in your settings.local.json needs ${path}, which git ignores and this machine lacks`);
}

import { constants, copyFileSync, existsSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, relative } from 'node:path';
import { forEachChild, parse, type SyntaxNode } from 'unbash';
import { UserError } from '../../common/errors';
import { isInside } from '../../common/files/paths';
import { ignoredAmong } from '../../common/git';
import type { LocalSetup } from '../../contract/agent-work';
import { mapHandlers, PROJECT_VARIABLE } from './local-hooks';

type IgnoredFiles = NonNullable<LocalSetup['ignoredFiles']>;

const SCRIPT_NAME = /\.(?:(?:ba|z)?sh|py|[cm]?[jt]s|rb|pl|php|jq|awk)$/;

/**
 * The files that a worker needs from `folder` but git ignores: the scripts that hooks name, and the scripts next to
 * those. Claude Code lets a call through if a hook's script is missing. `prefix` is the folder's path in a workspace.
 */
export function ignoredFilesOf(folder: string, prefix: string, hooks: unknown[]): IgnoredFiles {
  const isScript = (name: string): boolean => {
    if (!existsSync(join(folder, name))) return false;
    const stats = statSync(join(folder, name));
    return stats.isFile() && (SCRIPT_NAME.test(name) || (stats.mode & constants.S_IXUSR) !== 0);
  };
  const named = wordsOf(hooks)
    .filter((word) => !isAbsolute(word) && isInside(join(folder, word), folder) && !/(?:^|\/)node_modules\//.test(word))
    .map((word) => relative(folder, join(folder, word)))
    .filter(isScript);
  const beside = [...new Set(named.map(dirname))]
    .filter((parent) => parent !== '.')
    .flatMap((parent) => readdirSync(join(folder, parent)).map((name) => join(parent, name)))
    .filter(isScript);
  return ignoredAmong(folder, [...new Set([...named, ...beside])]).map((name) => ({
    original: join(folder, name),
    path: join(prefix, name),
    isNeeded: named.includes(name),
  }));
}

/** Copies the ignored files into the workspace at `top`, where git ignores them too. */
export function copyIgnoredFiles(files: IgnoredFiles, top: string): void {
  for (const { original, path, isNeeded } of files.filter((file) => !existsSync(join(top, file.path)))) {
    if (existsSync(original)) {
      mkdirSync(dirname(join(top, path)), { recursive: true });
      copyFileSync(original, join(top, path));
    } else if (isNeeded) {
      throw new UserError(`one of your hooks needs ${path}, which git ignores and this machine lacks`);
    }
  }
}

function wordsOf(hooks: unknown[]): string[] {
  const words: string[] = [];
  mapHandlers(hooks, (handler) => {
    const { command, args } = handler;
    words.push(...(Array.isArray(args) ? [command, ...args].map(String) : wordsIn(parse(String(command)))));
    return handler;
  });
  return words.map((word) => word.replace(PROJECT_VARIABLE, '.'));
}

function wordsIn(node: SyntaxNode): string[] {
  // A here-document may be a script in any language, so its quoted strings count as well as its shell words.
  if (node.type === 'HereDocBody') return [...wordsIn(parse(node.text)), ...node.text.split(/["']/)];
  const words = node.type === 'Word' ? [node.value] : [];
  forEachChild(node, (child) => void words.push(...wordsIn(child)));
  return words;
}

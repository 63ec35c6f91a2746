import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { quoted } from './git';

/** Writes the least that git takes for a repository. `git init` would cost a process and copy the person's hooks. */
export function writeSkeleton(folder: string, objectFormat: string, settings: [string, string][]): void {
  const format: [string, string][] = objectFormat === 'sha1' ? [] : [['extensions.objectFormat', objectFormat]];
  const config = [['core.repositoryFormatVersion', String(format.length)] as const, ...format, ...settings];
  for (const name of ['objects/info', 'objects/pack', 'refs/heads', 'refs/tags', 'info'])
    mkdirSync(join(folder, name), { recursive: true });
  writeFileSync(join(folder, 'config'), config.map(([key, value]) => configEntry(key, value)).join(''));
  // Last, because a repository with a HEAD counts as complete.
  writeFileSync(join(folder, 'HEAD'), 'ref: refs/heads/main\n');
}

function configEntry(key: string, value: string): string {
  const [section, ...middle] = key.split('.');
  const name = middle.pop();
  return `[${section}${middle.length > 0 ? ` ${quoted(middle.join('.'))}` : ''}]\n\t${name} = ${quoted(value)}\n`;
}

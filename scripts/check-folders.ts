// Checks that src/ keeps its shape: each top folder imports only those below it, and no two folders at any depth
// import each other, even through others or for types alone.
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';

/** From the top down. docs/architecture.md says what each one holds. */
const LAYERS = 'cli dashboard server insight jobs hook hosts client contract policy config common'.split(' ');
const RELATIVE_IMPORT = /(?:from |import\(?\s*)'(\.[^']*)'/g;

const files = readdirSync('src', { recursive: true, encoding: 'utf8' })
  .map((name) => `src/${name.replaceAll('\\', '/')}`)
  .filter((file) => /\.tsx?$/.test(file));
/** For each folder, the sibling folders that it imports, with an example each. A folder's own files are `FOLDER/*`. */
const imports = new Map<string, Map<string, string>>();
const faults: string[] = [];

for (const file of files) {
  for (const [, specifier] of readFileSync(file, 'utf8').matchAll(RELATIVE_IMPORT)) {
    const path = posix.join(posix.dirname(file), specifier);
    const target = [`${path}.ts`, `${path}.tsx`, `${path}/index.ts`].find((each) => files.includes(each));
    if (target) noteImport(file, target);
  }
}
for (const [folder, targets] of imports) {
  for (const [target, example] of targets) {
    const isUpward = layerOf(target) >= 0 && layerOf(target) < layerOf(folder);
    if (isUpward) faults.push(`${example}, which is above it`);
    else if (layerOf(folder) < 0 && reaches(target, folder)) faults.push(`${example}, whose folder imports it back`);
  }
}
for (const entry of readdirSync('src', { withFileTypes: true })) {
  if (entry.isDirectory() && !LAYERS.includes(entry.name)) faults.push(`src/${entry.name} is none of the layers`);
}
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;

function noteImport(file: string, target: string): void {
  const [from, to] = [file, target].map((each) => [...each.split('/').slice(0, -1), '*']);
  const fork = from.findIndex((name, depth) => name !== to[depth]);
  if (fork < 0) return;
  const [folder, sibling] = [from, to].map((names) => names.slice(0, fork + 1).join('/'));
  imports.set(folder, (imports.get(folder) ?? new Map()).set(sibling, `${file} imports ${target}`));
}

function layerOf(folder: string): number {
  return LAYERS.indexOf(folder.slice('src/'.length));
}

function reaches(start: string, goal: string): boolean {
  const seen = new Set([start]);
  for (const folder of seen) for (const next of imports.get(folder)?.keys() ?? []) seen.add(next);
  return seen.has(goal);
}

// Runs every `*.bench.ts` here, or those named: `npm run bench -- cold-hook`.
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';

const SUFFIX = '.bench.ts';
const suites = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length));
const named = process.argv.slice(2);
if (named.some((name) => !suites.includes(name))) throw new Error(`The suites are: ${suites.join(', ')}`);

console.log(`Node ${process.version}, ${process.platform}, ${cpus().length} cores, ${cpus()[0]?.model}`);
for (const suite of named.length > 0 ? named : suites) {
  console.log(`\n${suite}`);
  await import(`./${suite}${SUFFIX}`);
}

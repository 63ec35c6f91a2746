// Line coverage of src/. Most tests run the built command in child processes, which vitest can't see,
// so a line counts as covered if a unit test or one of those processes ran it.
// The dashboard's tests add what Chromium ran, in the same format.
import { readdirSync, readFileSync } from 'node:fs';
import type { Profiler } from 'node:inspector';
import { createRequire } from 'node:module';
import { join, relative } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import convert from 'ast-v8-to-istanbul';
import { parseAst } from 'vitest/node';
import { chromiumPath, hasRedis } from '../test/support/programs';

type Script = Profiler.ScriptCoverage;
type Report = Awaited<ReturnType<typeof convert>>;

const MINIMUM_PERCENT = 90;
const PROCESSES = 'coverage/processes';
const DIST_URL = pathToFileURL('dist/').href;
const SKIPPED = Object.entries({
  'src/server/fleet/': hasRedis ? '' : 'redis-server',
  'src/dashboard/': chromiumPath ? '' : 'chromium',
}).filter(([, lacking]) => lacking);
// bin/orchestrator.js wraps these two bundles in a function, which shifts V8's offsets.
const WRAPPED = /\/(?:hook|cli)\.cjs$/;
const WRAPPER = '(function(module,require,__dirname){';

// @bcoe/v8-coverage has no type declarations.
const { mergeScriptCovs }: { mergeScriptCovs(scripts: Script[]): Script } = createRequire(import.meta.url)(
  '@bcoe/v8-coverage',
);

const readJson = (file: string) => JSON.parse(readFileSync(file, 'utf8'));

function bundlesRunBy(processFile: string): Script[] {
  try {
    return (readJson(processFile).result as Script[]).filter(({ url }) => url.startsWith(DIST_URL));
  } catch (error) {
    if (error instanceof SyntaxError) return []; // The process was killed while it wrote the file.
    throw error;
  }
}

/** Merges the processes' coverage one file at a time, because thousands of them don't fit in memory together. */
function mergeProcesses(): Script[] {
  const merged = new Map<string, Script>();
  for (const name of readdirSync(PROCESSES)) {
    for (const script of bundlesRunBy(join(PROCESSES, name))) {
      const earlier = merged.get(script.url);
      merged.set(script.url, earlier ? mergeScriptCovs([earlier, script]) : script);
    }
  }
  return [...merged.values()];
}

function mapToSources(coverage: Script): Promise<Report> {
  const bundle = fileURLToPath(coverage.url);
  const code = readFileSync(bundle, 'utf8');
  const wrapperLength = WRAPPED.test(bundle) ? WRAPPER.length : 0;
  return convert({ code, coverage, wrapperLength, ast: parseAst(code), sourceMap: readJson(`${bundle}.map`) });
}

function statementLines(file: Report[string] | undefined, minimumHits: number): number[] {
  return Object.entries(file?.statementMap ?? {})
    .filter(([id]) => (file?.s[id] ?? 0) >= minimumHits)
    .map(([, { start }]) => start.line);
}

// Rounded down, so that a failing figure never prints as the minimum.
const percent = (lines: number, missed: number) => Math.floor((1000 * (lines - missed)) / lines) / 10;

const unit: Report = readJson('coverage/unit/coverage-final.json');
const reports = [unit, ...(await Promise.all(mergeProcesses().map(mapToSources)))];
const total = { lines: 0, missed: 0 };
for (const path of Object.keys(unit).sort()) {
  if (SKIPPED.some(([folder]) => relative('.', path).startsWith(folder))) continue;
  const lines = new Set(statementLines(unit[path], 0));
  const run = new Set(reports.flatMap((report) => statementLines(report[path], 1)));
  const missed = [...lines].filter((line) => !run.has(line)).sort((a, b) => a - b);
  const covered = percent(lines.size, missed.length);
  if (covered < MINIMUM_PERCENT) console.log(`${relative('.', path)}: ${covered}%, missed ${missed.join(', ')}`);
  total.lines += lines.size;
  total.missed += missed.length;
}
for (const [folder, lacking] of SKIPPED) console.log(`${folder} is left out: its tests need ${lacking} on PATH.`);
const covered = percent(total.lines, total.missed);
console.log(`Total: ${covered}% (${total.lines - total.missed} of ${total.lines} lines; minimum ${MINIMUM_PERCENT}%)`);
process.exitCode = covered >= MINIMUM_PERCENT ? 0 : 1;

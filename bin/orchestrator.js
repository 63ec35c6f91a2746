#!/usr/bin/env node
// CommonJS and one file, because Node starts that sooner, and the hook runs before every tool call.
const [command, ...args] = process.argv.slice(2);
const runCli = () => import('../dist/cli.js');
if (command === 'status' && args.every((arg) => arg === '--json')) runStatus();
else if (command !== 'hook' || !tryHook()) runCli();

// The whole CLI explains a fault.
function runStatus() {
  process.stdout.on('error', ({ code }) => process.exit(code === 'EPIPE' ? 0 : 1));
  require('../dist/status.cjs')
    .printStatus({ json: args.length > 0 })
    .catch(runCli);
}

// Runs the hook's bundle from V8's code cache, which the bundle saves when there is none that fits.
function tryHook() {
  const { NODE_V8_COVERAGE, ORCHESTRATOR_HOME, XDG_STATE_HOME, HOME } = process.env;
  // V8 counts coverage only in code that it has compiled itself.
  if (NODE_V8_COVERAGE) return require('../dist/hook.cjs').tryHook(args);

  const { readFileSync } = require('node:fs');
  const { join } = require('node:path');
  const dist = join(__dirname, '../dist');
  const filename = join(dist, 'hook.fn.js');
  const source = readFileSync(filename).toString('latin1');
  const build = source.slice(source.lastIndexOf(' ') + 1);
  const states = XDG_STATE_HOME || join(HOME || require('node:os').homedir(), '.local/state');
  const folder = join(ORCHESTRATOR_HOME || join(states, 'orchestrator'), 'cache');
  const file = join(folder, `${build}-${process.version}-${process.arch}-${args[1] ?? 'default'}`);
  let cachedData;
  try {
    cachedData = readFileSync(`${file}.code`);
  } catch {}
  const { Script } = require('node:vm');
  const script = new Script(source, { filename, cachedData });
  const bundle = {};
  script.runInThisContext()(bundle, require, dist);
  return bundle.exports.tryHook(args, { file, script, hasCode: script.cachedDataRejected === false });
}

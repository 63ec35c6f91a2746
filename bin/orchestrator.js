#!/usr/bin/env node
// The registered hook knows this program on PATH by the name in this line: orchestrator.js.
// CommonJS and one file, because Node starts that sooner, and the hook runs before every tool call.
const [command, ...args] = process.argv.slice(2);
const isHook = command === 'hook' && tryHook();
if (!isHook) {
  // A reader such as `head` may leave before the output ends.
  process.stdout.on('error', ({ code }) => process.exit(code === 'EPIPE' ? 0 : 1));
  if (['status', 'statusline'].includes(command) && args.every((arg) => arg === '--json')) runReport();
  else runCli();
}

// The whole CLI explains a fault.
function runReport() {
  const { bundle, cache } = load(command, command);
  bundle.run(args.length > 0, cache).catch(runCli);
}

// The quick build lacks the servers and the browser, and trades a long run's speed for a short start.
function runCli() {
  if ([command, ...args].some((word) => ['serve', 'worker', 'dashboard', 'replay'].includes(word))) {
    return import('../dist/full-cli.js').then(({ run }) => run());
  }
  const { bundle, cache } = load('cli', ['delegate', 'jobs'].includes(command) ? 'jobs' : 'policy');
  return bundle.run(cache);
}

function tryHook() {
  const { bundle, cache } = load('hook', args[1] ?? 'default');
  return bundle.tryHook(args, cache);
}

// Loads a bundle from V8's code cache, which the bundle saves when there is none that fits.
function load(name, use) {
  const { NODE_V8_COVERAGE, ORCHESTRATOR_HOME, XDG_STATE_HOME, HOME } = process.env;
  // V8 counts coverage only in code that it has compiled itself.
  if (NODE_V8_COVERAGE) return { bundle: require(`../dist/${name}.cjs`) };

  const { readFileSync } = require('node:fs');
  const { join } = require('node:path');
  const dist = join(__dirname, '../dist');
  const filename = join(dist, `${name}.fn.js`);
  const source = readFileSync(filename, 'utf8');
  const build = source.slice(source.lastIndexOf(' ') + 1);
  const states = XDG_STATE_HOME || join(HOME || require('node:os').homedir(), '.local/state');
  const folder = join(ORCHESTRATOR_HOME || join(states, 'orchestrator'), 'cache');
  const file = join(folder, `${build}-${process.version}-${process.arch}-${use}`);
  let cachedData;
  try {
    cachedData = readFileSync(`${file}.code`);
  } catch {}
  const { Script } = require('node:vm');
  const script = new Script(source, { filename, cachedData });
  const loaded = {};
  script.runInThisContext()(loaded, require, dist);
  return { bundle: loaded.exports, cache: { file, script, hasCode: script.cachedDataRejected === false } };
}

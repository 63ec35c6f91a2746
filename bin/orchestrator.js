#!/usr/bin/env node
// The registered hook recognises this program on PATH by the name on this line, so keep it: orchestrator.js.
const { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } = require('node:fs');
const { dirname, join } = require('node:path');
const { Script } = require('node:vm');

const MAX_CACHED_FILES = 32;

const args = process.argv.slice(2);
// The hook runs before every tool call, so it has a small bundle of its own.
const isHookCall = args[0] === 'hook' && load('hook').run(args);
if (!isHookCall) load('cli').run(args);

// Compiling a bundle takes longer than most commands' work, so V8's compiled code is cached for the next run.
function load(name) {
  const filename = join(__dirname, `../dist/${name}.cjs`);
  // The key uses ctime: V8 checks only the source's length, and npm gives every file the same modification time.
  const build = `${name}-${statSync(filename).ctimeMs}-${process.version}`;
  const cacheFile = join(stateFolder(), 'cache', `${build}-${/^[a-z-]*/.exec(args[0] ?? '')}.code`);
  // V8 counts coverage only in code that it compiles afresh.
  const cachedData = process.env.NODE_V8_COVERAGE ? undefined : ignoringFaults(() => readFileSync(cacheFile));
  const source = `(function(module,require,__dirname){${readFileSync(filename, 'utf8')}\n})`;
  const script = new Script(source, { filename, cachedData });
  if (script.cachedDataRejected !== false && !process.env.NODE_V8_COVERAGE) {
    process.once('exit', () => ignoringFaults(() => save(cacheFile, script.createCachedData())));
  }
  const loaded = {};
  script.runInThisContext()(loaded, require, dirname(filename));
  return loaded.exports;
}

// Never creates the state folder, so that a hook call in a project that isn't enabled leaves nothing behind.
function save(file, code) {
  const folder = dirname(file);
  if (ignoringFaults(() => readdirSync(folder).length) >= MAX_CACHED_FILES) rmSync(folder, { recursive: true });
  ignoringFaults(() => mkdirSync(folder, 0o700));
  // V8 does not verify cached code, so the file is written in full and only then renamed into place.
  writeFileSync(`${file}.${process.pid}`, code, { mode: 0o600, flush: true });
  renameSync(`${file}.${process.pid}`, file);
}

function stateFolder() {
  const { ORCHESTRATOR_HOME, XDG_STATE_HOME, HOME } = process.env;
  const states = XDG_STATE_HOME || join(HOME || require('node:os').homedir(), '.local/state');
  return ORCHESTRATOR_HOME || join(states, 'orchestrator');
}

// Errors of the cache are ignored: without the cache, a command is only slower.
function ignoringFaults(work) {
  try {
    return work();
  } catch {}
}

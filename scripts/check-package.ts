// Installs the package as its users do, on each supported Node, and uses it from outside the checkout.
import assert from 'node:assert/strict';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { inspect } from 'node:util';
import { execa } from 'execa';
import prettyMs from 'pretty-ms';
import { timed } from '../bench/support/measure';
import { KEY, serve } from '../test/support/coordinator';
import { PACKAGE, readReply, Scratch } from '../test/support/scratch';

interface Way {
  node: number;
  npm: number;
  from: 'tarball' | 'git' | 'clone';
  as?: 'global' | 'dev dependency';
  /** Why the install ends up without a working SQLite binding. The hook's notice must then give the repair command. */
  mishap?: 'install scripts are blocked' | { installedOn: number };
}

// The list is short because every clone, and every install on Node 20, has to compile SQLite.
const WAYS: Way[] = [
  { node: 20, npm: 12, from: 'clone' },
  { node: 24, npm: 12, from: 'clone' },
  { node: 20, npm: 12, from: 'tarball', as: 'global', mishap: 'install scripts are blocked' },
  { node: 20, npm: 12, from: 'tarball', as: 'global', mishap: { installedOn: 22 } },
  { node: 20, npm: 11, from: 'git', as: 'dev dependency' },
  { node: 22, npm: 12, from: 'tarball', as: 'dev dependency' },
  { node: 22, npm: 11, from: 'git', as: 'global' },
  { node: 24, npm: 12, from: 'git', as: 'global' },
  { node: 24, npm: 11, from: 'tarball', as: 'dev dependency' },
];
const NEEDED = /^(?:bin|dist|hooks)\/|^(?:package\.json|config\.schema\.json|LICENSE|README\.md|CHANGELOG\.md)$/;
const PROGRAM = `import { type JobResults, RecursiveOrchestratorClient } from 'orchestrator-guard';
const client = new RecursiveOrchestratorClient({ apiUrl: process.argv[2] ?? '', apiKey: '${KEY}' });
const job: JobResults = await client.waitForCompletion(await client.submitJob('a typed request', { tasks: [{ run: 'echo typed' }] }));
// @ts-expect-error: the types are real, not any
job.status satisfies number;
console.log(job.results.tasks[0]?.output);`;

const work = realpathSync(mkdtempSync(join(tmpdir(), 'orch-package-')));
// Drops the npm_* variables that `npm run` sets. Without optimisation, SQLite compiles in a quarter of the time.
const npmEnv = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('npm_'))),
  CFLAGS: '-O0',
  CXXFLAGS: '-O0',
};

/** Installs a major version of Node or npm, and gives the folder that has its command. */
async function toolFolder(tool: 'node' | 'npm', major: number): Promise<string> {
  if (tool === 'node' && process.version.startsWith(`v${major}.`)) return dirname(process.execPath);
  const prefix = join(work, `${tool}${major}`);
  if (!existsSync(prefix)) {
    mkdirSync(prefix);
    // Node's package fetches its program in an install script.
    writeFileSync(join(prefix, 'package.json'), JSON.stringify({ allowScripts: { node: true } }));
    await execa('npm', ['install', '--prefix', prefix, `${tool}@${major}`], { env: npmEnv, extendEnv: false });
  }
  return join(prefix, 'node_modules/.bin');
}

async function withTools({ node, npm }: Way, cwd: string) {
  const PATH = [await toolFolder('npm', npm), await toolFolder('node', node), process.env.PATH].join(delimiter);
  return execa({ cwd, env: { ...npmEnv, PATH }, extendEnv: false });
}

/** Runs the README's demo in a fresh clone, then one test that needs Claude Code's install script to have run. */
async function checkClone(way: Way, person: Scratch): Promise<void> {
  const clone = join(person.folder, 'the clone');
  await execa('git', ['clone', '--quiet', PACKAGE, clone]);
  const run = await withTools(way, clone);
  await run`npm ci`;
  assert.match((await run`npm run demo`).stdout, /Applied 2 files/);
  await run`npx vitest run test/hosts/claude/hook.test.ts`;
}

async function pack(): Promise<string> {
  const { stdout } = await execa('npm', ['pack', '--json', '--ignore-scripts', '--pack-destination', work], {
    cwd: PACKAGE,
  });
  // npm 11 prints a list of packages, and npm 12 an object.
  const [{ filename, files, size }] = Object.values(JSON.parse(stdout.slice(stdout.search(/^[[{]/m))));
  const needless = files.filter(({ path }) => path.endsWith('.map') || !NEEDED.test(path));
  assert.deepEqual(needless, []);
  console.log(`ok  the tarball has ${files.length} files, ${Math.round(size / 1024)} KiB`);
  return join(work, filename);
}

async function checkInstall(way: Way, source: string, person: Scratch): Promise<void> {
  const { node, from, as, mishap } = way;
  const nodeBin = await toolFolder('node', node);
  const isGlobal = as === 'global';
  const prefix = isGlobal ? join(person.folder, 'my tools') : person.project;
  const commands = join(prefix, isGlobal ? 'bin' : 'node_modules/.bin');
  const modules = join(prefix, isGlobal ? 'lib/node_modules/orchestrator-guard/node_modules' : 'node_modules');
  const user = execa({
    cwd: person.project,
    env: { ...person.env, PATH: [commands, nodeBin, '/usr/bin', '/bin'].join(delimiter) },
    extendEnv: false,
  });
  mkdirSync(prefix, { recursive: true });
  person.write('package.json', { name: 'project', private: true, type: 'module' });
  person.write('.gitignore', 'node_modules\n');
  const installer = await withTools(
    { ...way, node: typeof mishap === 'object' ? mishap.installedOn : node },
    person.project,
  );
  const flags = [
    ...(isGlobal ? ['--global', '--prefix', prefix] : ['--save-dev']),
    ...(from === 'git' ? ['--allow-git=root'] : []),
  ];
  await installer`npm install ${flags} ${source}`;

  await user`orchestrator install`;
  const { command } = JSON.parse(person.read('.claude/settings.local.json')).hooks.PreToolUse[0].hooks[0];
  const edit = async () =>
    readReply(
      (await user({ input: JSON.stringify(person.payload('Write', { file_path: 'a' })) })`/bin/sh -c ${command}`)
        .stdout,
    );
  if (mishap) await (await withTools(way, person.project))`/bin/sh -c ${repairIn((await edit()).notice)}`;
  const sqlite = JSON.parse(readFileSync(join(modules, 'better-sqlite3/package.json'), 'utf8')).version;
  assert.match(sqlite, node === 20 ? /^12\./ : /^13\./);
  for (const reply of [await edit(), await edit()])
    assert.deepEqual([reply.decision, reply.notice], ['deny', undefined]);
  await user`orchestrator delegate ${'an installed job'} --apply --tasks ${person.write('../tasks.json', [{ run: 'echo done > made.txt' }])}`;
  assert.equal(person.read('made.txt'), 'done\n');
  await user`orchestrator uninstall`;
  if (!isGlobal) await checkTypedProgram(person, join(nodeBin, 'node'));
}

function repairIn(notice = ''): string {
  const [, command] = /Fix it with: (npm .*")/.exec(notice) ?? [];
  assert(command, `no repair in the notice: ${notice}`);
  return command;
}

async function checkTypedProgram(person: Scratch, node: string): Promise<void> {
  person.write('program.ts', PROGRAM);
  const compilerOptions = {
    strict: true,
    module: 'nodenext',
    target: 'es2022',
    types: ['node'],
    typeRoots: [join(PACKAGE, 'node_modules/@types')],
  };
  person.write('tsconfig.json', { compilerOptions, files: ['program.ts'] });
  await execa(join(PACKAGE, 'node_modules/.bin/tsc'), { cwd: person.project });
  const server = await serve(person);
  const { stdout } = await execa(node, ['program.js', server.url], { cwd: person.project }).finally(() =>
    server.stop(),
  );
  assert.equal(stdout, 'typed');
}

try {
  const sources = { tarball: await pack(), git: `git+${pathToFileURL(PACKAGE)}` };
  const [wanted = ''] = process.argv.slice(2);
  for (const way of WAYS.filter(({ node, npm, from }) => `${node} ${from} ${npm}`.includes(wanted))) {
    const person = new Scratch();
    const check = () => (way.from === 'clone' ? checkClone(way, person) : checkInstall(way, sources[way.from], person));
    const duration = await timed(check).finally(() => person.remove());
    console.log(`ok  ${inspect(way, { breakLength: Infinity })} in ${prettyMs(duration)}`);
  }
} finally {
  rmSync(work, { recursive: true, force: true });
}

// Installs the package as its users do, on each supported Node, and uses it from outside the checkout.
import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { KEY, serve } from '../test/support/coordinator';
import { PACKAGE, readReply, Scratch } from '../test/support/scratch';

interface Way {
  node: number;
  from: 'tarball' | 'git';
  as: 'global' | 'dev dependency';
}

const WAYS: Way[] = [
  { node: 20, from: 'tarball', as: 'global' },
  { node: 20, from: 'git', as: 'dev dependency' },
  { node: 22, from: 'tarball', as: 'dev dependency' },
  { node: 22, from: 'git', as: 'global' },
  { node: 24, from: 'tarball', as: 'global' },
  { node: 24, from: 'tarball', as: 'dev dependency' },
];
const PROGRAM = `import { type JobResults, RecursiveOrchestratorClient } from 'orchestrator-guard';
const client = new RecursiveOrchestratorClient({ apiUrl: process.argv[2] ?? '', apiKey: '${KEY}' });
const job: JobResults = await client.waitForCompletion(await client.submitJob('a typed request', { tasks: [{ run: 'echo typed' }] }));
// @ts-expect-error: the types are real, not any
job.status satisfies number;
console.log(job.results.tasks[0]?.output);`;

const work = realpathSync(mkdtempSync(join(tmpdir(), 'orch-package-')));
// Without the settings that `npm run` hands down. Unoptimised, SQLite compiles in a quarter of the time.
const npmEnv = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('npm_'))),
  CFLAGS: '-O0',
  CXXFLAGS: '-O0',
};

async function nodeFolder(major: number): Promise<string> {
  if (process.version.startsWith(`v${major}.`)) return dirname(process.execPath);
  const prefix = join(work, `node${major}`);
  await execa('npm', ['install', '--prefix', prefix, `node@${major}`], { env: npmEnv, extendEnv: false });
  return join(prefix, 'node_modules/node/bin');
}

async function pack(): Promise<string> {
  const { stdout } = await execa('npm', ['pack', '--json', '--ignore-scripts', '--pack-destination', work], {
    cwd: PACKAGE,
  });
  const [{ filename, files, size }] = JSON.parse(stdout.slice(stdout.indexOf('[')));
  const needless = files.filter(({ path }) => /\.map$|^(?:src|test|bench|scripts|stress)\//.test(path));
  assert.deepEqual(needless, []);
  console.log(`ok  the tarball has ${files.length} files, ${Math.round(size / 1024)} KiB`);
  return join(work, filename);
}

async function check({ node, from, as }: Way, source: string, person: Scratch): Promise<void> {
  const nodeBin = await nodeFolder(node);
  const isGlobal = as === 'global';
  const prefix = isGlobal ? join(person.folder, 'my tools') : person.project;
  const commands = join(prefix, isGlobal ? 'bin' : 'node_modules/.bin');
  const modules = join(prefix, isGlobal ? 'lib/node_modules/orchestrator-guard/node_modules' : 'node_modules');
  const npm = execa({
    cwd: person.project,
    env: { ...npmEnv, PATH: nodeBin + delimiter + process.env.PATH },
    extendEnv: false,
  });
  const user = execa({
    cwd: person.project,
    env: { ...person.env, PATH: [commands, nodeBin, '/usr/bin', '/bin'].join(delimiter) },
    extendEnv: false,
  });
  mkdirSync(prefix, { recursive: true });
  person.write('package.json', { name: 'project', private: true, type: 'module' });
  person.write('.gitignore', 'node_modules\n');
  const lacksBinding = node === 20 && from === 'tarball';
  await npm`npm install ${isGlobal ? ['--global', '--prefix', prefix] : '--save-dev'} ${lacksBinding ? '--ignore-scripts' : []} ${source}`;
  const sqlite = JSON.parse(readFileSync(join(modules, 'better-sqlite3/package.json'), 'utf8')).version;
  assert.match(sqlite, node === 20 ? /^12\./ : /^13\./);

  await user`orchestrator install`;
  const { command } = JSON.parse(person.read('.claude/settings.local.json')).hooks.PreToolUse[0].hooks[0];
  const edit = async () =>
    readReply(
      (await user({ input: JSON.stringify(person.payload('Write', { file_path: 'a' })) })`/bin/sh -c ${command}`)
        .stdout,
    );
  if (lacksBinding)
    await npm`/bin/sh -c ${/npm rebuild [^"]*"[^"]*"/.exec((await edit()).notice ?? '')?.[0] ?? 'false'}`;
  for (const reply of [await edit(), await edit()])
    assert.deepEqual([reply.decision, reply.notice], ['deny', undefined]);
  await user`orchestrator delegate ${'an installed job'} --apply --tasks ${person.write('../tasks.json', [{ run: 'echo done > made.txt' }])}`;
  assert.equal(person.read('made.txt'), 'done\n');
  await user`orchestrator uninstall`;
  if (!isGlobal) await checkTypedProgram(person, join(nodeBin, 'node'));
  console.log(`ok  Node ${node}, better-sqlite3 ${sqlite}, from ${from}, as ${as}`);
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
  for (const way of WAYS.filter(({ node, from }) => `${node} ${from}`.includes(wanted))) {
    const person = new Scratch();
    await check(way, sources[way.from], person).finally(() => person.remove());
  }
} finally {
  rmSync(work, { recursive: true, force: true });
}

// Installs the package as its users do, on each supported Node, and uses it from outside the checkout.
import assert from 'node:assert/strict';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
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
  from: 'tarball' | 'git';
  as: 'global' | 'dev dependency';
  /** What leaves it without a binding that fits. The hook's notice must then give the command that repairs it. */
  mishap?: 'install scripts are off' | { installedOn: number };
}

// Each way on Node 20 compiles SQLite, so there are few.
const WAYS: Way[] = [
  { node: 20, from: 'tarball', as: 'global', mishap: 'install scripts are off' },
  { node: 20, from: 'tarball', as: 'global', mishap: { installedOn: 22 } },
  { node: 20, from: 'git', as: 'dev dependency' },
  { node: 22, from: 'tarball', as: 'dev dependency' },
  { node: 22, from: 'git', as: 'global' },
  { node: 24, from: 'tarball', as: 'global' },
  { node: 24, from: 'tarball', as: 'dev dependency' },
];
const NEEDED = /^(?:bin|dist|hooks)\/|^(?:package\.json|config\.schema\.json|LICENSE|README\.md|CHANGELOG\.md)$/;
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
  if (!existsSync(prefix))
    await execa('npm', ['install', '--prefix', prefix, `node@${major}`], { env: npmEnv, extendEnv: false });
  return join(prefix, 'node_modules/node/bin');
}

async function pack(): Promise<string> {
  const { stdout } = await execa('npm', ['pack', '--json', '--ignore-scripts', '--pack-destination', work], {
    cwd: PACKAGE,
  });
  const [{ filename, files, size }] = JSON.parse(stdout.slice(stdout.indexOf('[')));
  const needless = files.filter(({ path }) => path.endsWith('.map') || !NEEDED.test(path));
  assert.deepEqual(needless, []);
  console.log(`ok  the tarball has ${files.length} files, ${Math.round(size / 1024)} KiB`);
  return join(work, filename);
}

async function check({ node, as, mishap }: Way, source: string, person: Scratch): Promise<void> {
  const nodeBin = await nodeFolder(node);
  const isGlobal = as === 'global';
  const prefix = isGlobal ? join(person.folder, 'my tools') : person.project;
  const commands = join(prefix, isGlobal ? 'bin' : 'node_modules/.bin');
  const modules = join(prefix, isGlobal ? 'lib/node_modules/orchestrator-guard/node_modules' : 'node_modules');
  const scripts = mishap === 'install scripts are off' ? { npm_config_ignore_scripts: 'true' } : {};
  const npmOn = (bin: string) =>
    execa({
      cwd: person.project,
      env: { ...npmEnv, ...scripts, PATH: bin + delimiter + process.env.PATH },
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
  const installer = npmOn(typeof mishap === 'object' ? await nodeFolder(mishap.installedOn) : nodeBin);
  await installer`npm install ${isGlobal ? ['--global', '--prefix', prefix] : '--save-dev'} ${source}`;

  await user`orchestrator install`;
  const { command } = JSON.parse(person.read('.claude/settings.local.json')).hooks.PreToolUse[0].hooks[0];
  const edit = async () =>
    readReply(
      (await user({ input: JSON.stringify(person.payload('Write', { file_path: 'a' })) })`/bin/sh -c ${command}`)
        .stdout,
    );
  if (mishap) await npmOn(nodeBin)`/bin/sh -c ${repairIn((await edit()).notice)}`;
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
  const [, command] = /Fix it with: (npm [^"]*"[^"]*")/.exec(notice) ?? [];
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
  for (const way of WAYS.filter(({ node, from }) => `${node} ${from}`.includes(wanted))) {
    const person = new Scratch();
    const duration = await timed(() => check(way, sources[way.from], person)).finally(() => person.remove());
    console.log(`ok  ${inspect(way, { breakLength: Infinity })} in ${prettyMs(duration)}`);
  }
} finally {
  rmSync(work, { recursive: true, force: true });
}

import { existsSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { copyPackage } from '../../support/package-copy';
import { DENIED, newPerson, PASS } from '../../support/person';
import { callRegistered, isRunning, nextResident, publishedResident, startResident } from '../../support/registered';
import { PACKAGE } from '../../support/scratch';
import { edit, NO_COLD_PATH, recordedCalls, residentPerson } from './support';

const hasExited = (pid: number) => expect.poll(() => isRunning(pid)).toBe(false);

async function installedFromCopy() {
  const person = newPerson();
  const root = copyPackage(person);
  await execa(process.execPath, [join(root, 'bin/orchestrator.js'), 'install'], {
    cwd: person.project,
    env: person.env,
    extendEnv: false,
  });
  return { person, root };
}

test('twenty first calls at once start one process, and all count', async () => {
  const { person, root } = await installedFromCopy();
  const [bundle, starts] = [join(root, 'dist/resident.cjs'), join(person.folder, 'starts')];
  writeFileSync(bundle, `require('fs').appendFileSync(${JSON.stringify(starts)}, 'x');${person.read(bundle)}`);
  const replies = await Promise.all(Array.from({ length: 20 }, () => edit(person)));
  await nextResident(person);
  expect(replies.map(({ decision }) => decision)).toEqual(Array(20).fill('deny'));
  expect([person.read(starts), recordedCalls(person)]).toEqual(['x', 20]);
});

test.runIf(process.platform === 'linux')("the resident has none of its starter's variables", async () => {
  const person = newPerson();
  await person.run('install');
  await edit(person, { env: { ORCHESTRATOR_API_KEY: 'key', ANTHROPIC_API_KEY: 'key' } });
  const { pid } = await nextResident(person);
  expect(readFileSync(`/proc/${pid}/environ`, 'utf8').replace(/NODE_V8_COVERAGE=[^\0]*\0/, '')).toBe('');
});

test.each([{ ORCHESTRATOR_RESIDENT: '0' }, { ORCHESTRATOR_ROLE: 'worker' }, { ORCHESTRATOR_ATTEMPT: 'a' }])(
  'none is started under %j',
  async (env) => {
    const person = newPerson();
    await person.run('install');
    const reply = await callRegistered(person, person.payload('Bash', { command: 'orchestrator disable' }), { env });
    // An attempt without a coordinator is granted no call.
    expect(reply.decision).toBe('ORCHESTRATOR_ATTEMPT' in env ? 'deny' : 'ask');
    expect(existsSync(join(person.state, 'resident'))).toBe(false);
  },
);

test.each(['disable', 'uninstall'])('status shows it, and %s ends it for good', async (command) => {
  const { person, resident } = await residentPerson();
  const settings = person.read('.claude/settings.local.json');
  expect(await person.run('status')).toContain(`running, pid ${resident.pid}`);
  await person.run(command);
  await hasExited(resident.pid);
  person.write('.claude/settings.local.json', settings);
  expect(await edit(person)).toMatchObject(PASS);
  expect(existsSync(join(person.state, 'resident'))).toBe(false);
  expect((await person.json('status')).resident).toBeNull();
});

test('it exits when its state folder goes', async () => {
  const { person, resident } = await residentPerson();
  rmSync(person.state, { recursive: true });
  await hasExited(resident.pid);
  expect(existsSync(person.state)).toBe(false);
});

test('it exits when idle, leaving neither its address nor abandoned input', async () => {
  const person = newPerson();
  utimesSync(person.write('resident/old.input', 'x'), 0, 0);
  await execa(process.execPath, [join(PACKAGE, 'dist/resident.cjs'), person.path('resident/a'), '1'], {
    env: person.env,
  });
  expect(readdirSync(person.path('resident'))).toEqual([]);
});

test.each(['SIGKILL', 'SIGTERM', 'SIGSTOP'])('after %s the call is judged, and another takes over', async (signal) => {
  const { person, resident } = await residentPerson();
  process.kill(resident.pid, signal);
  let isStopped = signal === 'SIGSTOP';
  const resume = () => {
    if (isStopped) process.kill(resident.pid, 'SIGCONT');
    isStopped = false;
  };
  onTestFinished(resume);
  if (!isStopped) await hasExited(resident.pid);
  expect(await edit(person, {}, 'x'.repeat(100_000))).toMatchObject(DENIED);
  const next = await nextResident(person, resident.pid);
  resume();
  await hasExited(resident.pid);
  expect(await edit(person, { env: NO_COLD_PATH })).toMatchObject(DENIED);
  expect([recordedCalls(person), publishedResident(person)?.pid]).toEqual([2, next.pid]);
});

test('a start that failed is tried again later', async () => {
  const { person, resident } = await residentPerson();
  await person.run('disable');
  await person.run('enable');
  utimesSync(person.write(`${resident.file}.starting`, ''), 0, 0);
  expect(await isRunning((await startResident(person)).pid)).toBe(true);
});

test('an upgrade takes effect on the next call, and replaces the resident', async () => {
  const { person, root } = await installedFromCopy();
  const { pid } = await startResident(person);
  for (const name of ['resident.cjs', 'hook.cjs']) {
    const file = join(root, 'dist', name);
    writeFileSync(file, `${person.read(file).replaceAll('Project policy', 'Upgraded policy')}// 2`);
  }
  expect((await edit(person)).message).toContain('Upgraded');
  await hasExited(pid);
  await nextResident(person, pid);
  expect((await edit(person, { env: NO_COLD_PATH })).message).toContain('Upgraded');
});

test.each(['Node', 'dist', 'the package'])('with %s gone, the command exits 0 and tells the person', async (gone) => {
  const { person, root } = await installedFromCopy();
  const settings = '.claude/settings.local.json';
  if (gone === 'Node') person.write(settings, person.read(settings).replaceAll(process.execPath, '/nowhere/node'));
  else rmSync(gone === 'dist' ? join(root, 'dist') : root, { recursive: true });
  const reply = await edit(person, { env: { PATH: gone === 'Node' ? '/nowhere' : person.env.PATH } });
  expect(reply).toMatchObject({ decision: undefined, notice: expect.stringContaining('the hook is off') });
});

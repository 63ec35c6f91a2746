// Runs in a mount namespace of its own, where the state folder is a small file system in memory.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { serve, workerProcesses } from '../test/support/coordinator';
import type { Scratch } from '../test/support/scratch';
import { assertSound, scenario, until } from './support';

async function onSmallDisk(person: Scratch, play: () => Promise<string>): Promise<string> {
  mkdirSync(person.state, { recursive: true });
  execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=8m,mode=700', 'stress', person.state]);
  try {
    await person.run('enable');
    await person.call('Agent');
    const seen = await play();
    await assertSound(person);
    return seen;
  } finally {
    execFileSync('umount', ['--lazy', person.state]);
  }
}

async function assertHookCopes(person: Scratch): Promise<void> {
  const write = await person.call('Write', { file_path: 'a' });
  assert.equal(write.decision, 'deny');
  assert.match(write.notice ?? '', /history\.db/);
  for (const _ of [1, 2]) assert.equal((await person.call('Read', { file_path: 'a' })).decision, undefined);
}

async function assertRefusesClearly(person: Scratch): Promise<string> {
  const { exitCode, stdout, stderr } = await person.cli([
    'delegate',
    'one more job',
    '--tasks',
    person.write('../one.json', [{ run: 'true' }]),
  ]);
  assert.equal(exitCode, 1);
  assert.doesNotMatch(stderr, /^\s+at /m);
  return (stderr || stdout).replaceAll(person.folder, '');
}

await scenario('a full disk', (person) =>
  onSmallDisk(person, async () => {
    const server = await serve(person);
    const tasks = [
      { run: 'echo kept | tee kept.txt' },
      { run: 'until [ -e "$HOME/go" ]; do sleep 0.05; done; touch late.txt', after: ['1'] },
      { run: 'sleep 600' },
    ];
    const id = await server.client.submitJob('a run on a disk that fills', { tasks });
    await until(() => workerProcesses(person).some((line) => line.includes('until')), 'the second task runs');
    const filler = join(person.state, 'filler');
    assert.throws(() => person.write(filler, Buffer.alloc(9 * 1024 * 1024)), /ENOSPC/);
    await assertHookCopes(person);
    person.write(join(person.home, 'go'), '');
    await until(() => workerProcesses(person).length === 0, 'the coordinator has given up');
    await server.stop();
    const refusal = await assertRefusesClearly(person);
    rmSync(filler);
    const { results } = await person.json('jobs', 'show', id);
    assert.equal(results.tasks[0].output, 'kept');
    assert.match(await person.run('jobs', 'diff', id), /kept\.txt.*late\.txt/s);
    assert.equal((await person.call('Agent')).notice, undefined);
    return `the hook judges on, and the finished result and the unsaved change are there afterwards; delegate says "${refusal}"`;
  }),
);

await scenario('a read-only state folder', (person) =>
  onSmallDisk(person, async () => {
    execFileSync('mount', ['-o', 'remount,ro', person.state]);
    await assertHookCopes(person);
    await person.run('status');
    const refusal = await assertRefusesClearly(person);
    execFileSync('mount', ['-o', 'remount,rw', person.state]);
    return `the hook judges on; delegate says "${refusal}"`;
  }),
);

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { readProcFolder, readPsOutput } from '../../../src/jobs/process/table';
import { ProcessTree } from '../../../src/jobs/process/tree';

test.each([
  ['/proc', readProcFolder],
  ['ps', readPsOutput],
])("%s gives a process's parent, session, start, marker and command", async (_name, read) => {
  const child = spawn('/bin/sh', ['-c', 'echo; read line'], { detached: true, env: { ORCHESTRATOR_ATTEMPT: 'mark' } });
  onTestFinished(() => void child.kill());
  await once(child.stdout, 'data');
  const [alone] = read(child.pid);
  const listed = read().find(({ pid }) => pid === child.pid);
  expect(listed).toMatchObject({ parent: process.pid, session: child.pid, start: alone.start, isZombie: false });
  expect(listed.marker()).toBe('mark');
  expect(listed.command()).toBe('/bin/sh -c echo; read line');
});

test("a process that got the leader's pid later is a stranger, and so are its children", () => {
  const process = (pid, parent, start) => ({
    pid,
    parent,
    session: 50,
    start,
    isZombie: false,
    marker: () => undefined,
  });
  const tree = new ProcessTree({ marker: 'mark', leader: { pid: 50, start: 10 } });
  expect(tree.membersAmong([process(50, 1, 99), process(51, 50, 100)]).members).toEqual([]);
});

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { accessSync, constants, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { delegateTasks } from '../../support/jobs';
import { DENIED, enabledPerson } from '../../support/person';
import { sshfsPath } from '../../support/programs';
import type { Scratch } from '../../support/scratch';

const SFTP_SERVER = '/usr/lib/openssh/sftp-server';

function canMount() {
  try {
    accessSync('/dev/fuse', constants.W_OK);
    accessSync(SFTP_SERVER);
    return sshfsPath !== undefined;
  } catch {
    return false;
  }
}

/** Mounts a folder through the real sshfs, which talks to its server over pipes. */
async function mountSshfs(person: Scratch) {
  const [source, point] = ['exported', 'mounted here'].map((name) => join(person.folder, name));
  for (const folder of [source, point]) mkdirSync(folder);
  const server = spawn(SFTP_SERVER);
  const client = spawn('sshfs', ['-f', '-o', 'passive', `:${source}`, point]);
  server.stdout.pipe(client.stdin);
  client.stdout.pipe(server.stdin);
  const ended = once(client, 'exit');
  onTestFinished(async () => {
    client.kill();
    await ended;
    server.kill();
  });
  await expect.poll(() => readFileSync('/proc/self/mounts', 'utf8')).toContain(source);
  return point;
}

async function expectRefusal(person: Scratch, name: string) {
  const cause = new RegExp(`on a network file system \\(${name}\\)[^]*XDG_STATE_HOME`);
  expect(await person.cli(['serve'])).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(cause) });
  expect(await person.cli(['doctor'])).toMatchObject({ exitCode: 1, stdout: expect.stringMatching(cause) });
  const reply = await person.bash('npm test');
  expect(reply).toMatchObject({ ...DENIED, notice: expect.stringMatching(cause) });
}

test.skipIf(!canMount())('a state folder on sshfs is refused with the fix, and the fix works', async () => {
  const person = await enabledPerson();
  person.env.XDG_STATE_HOME = await mountSshfs(person);
  await expectRefusal(person, 'sshfs');
  expect((await delegateTasks(person, [{ run: 'true' }])).stderr).toMatch(/network file system.*XDG_STATE_HOME/);
  person.env.XDG_STATE_HOME = join(person.home, 'local');
  expect((await delegateTasks(person, [{ run: 'true' }])).job.code).toBe('ok');
});

// Mounting these takes a server and the kernel's module, so only the system's answer is played.
test.each([
  ['NFS', 0x6969n],
  ['SMB', BigInt.asUintN(64, BigInt.asIntN(32, 0xff534d42n))],
])('a state folder that the system says is on %s is refused', async (name, type) => {
  const person = await enabledPerson();
  const preload = `require('fs').statfsSync = () => ({ type: ${type}n }); require('module').syncBuiltinESMExports();`;
  person.env.NODE_OPTIONS = `--require ${person.write(join(person.home, 'statfs.cjs'), preload)}`;
  await expectRefusal(person, name);
});

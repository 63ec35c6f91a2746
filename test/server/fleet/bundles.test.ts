import { randomBytes } from 'node:crypto';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { saveBundle } from '../../../src/jobs/workspace/store/bundle';
import { describeWithRedis } from '../../support/jobs';
import { newPerson } from '../../support/person';
import type { Scratch } from '../../support/scratch';
import { newFleet, newNetwork, SHORT_LEASE } from './support';

const MEGABYTE = 1_000_000;

function commit(person: Scratch, name: string, content: string | Buffer = name) {
  person.write(name, content);
  person.git('add', name);
  person.git('commit', '-m', name);
}

test('a bundle past the limit is refused', async () => {
  const chunks = Readable.from([Buffer.alloc(6), Buffer.alloc(6)]);
  await expect(saveBundle(chunks, newPerson().path('bundle'), 10)).rejects.toThrow('over the limit');
});

describeWithRedis('files between machines', () => {
  test('megabytes travel both ways, and a second job sends only what is new, to a restarted worker too', async () => {
    const { person, server, addWorker } = await newFleet();
    commit(person, 'tracked.bin', randomBytes(2 * MEGABYTE));
    person.write('untracked.bin', randomBytes(5 * MEGABYTE));
    const network = await newNetwork(server.url);
    const { machine, stop } = await addWorker({ api: network.url });
    const first = await server.runJob([{ run: 'head -c 2000000 /dev/urandom > made.bin; cksum made.bin' }]);
    expect(network.bytesToWorker).toBeGreaterThan(7 * MEGABYTE);
    await person.run('jobs', 'apply', first.job_id);
    commit(person, 'new.txt');
    await stop();

    network.bytesToWorker = 0;
    await addWorker({ api: network.url, machine });
    const second = await server.runJob([{ run: 'cksum made.bin; git log --format=%s; ls' }]);
    const files = 'made.bin\nnew.txt\ntracked.bin\nuntracked.bin';
    expect(second.results.tasks[0].output).toBe(`${first.results.tasks[0].output}\nnew.txt\ntracked.bin\n${files}`);
    expect(network.bytesToWorker).toBeLessThan(20_000);
  });

  test('modes and unconverted bytes travel, and ignored files do not', async () => {
    const { person, server, addWorker } = await newFleet();
    const { machine } = await addWorker();
    person.sh(`echo '* text=auto' >.gitattributes; echo node_modules >.gitignore; printf '1\\r\\n' >a.csv; save
      echo key >key; chmod 600 key; mkdir node_modules; echo dependency >node_modules/a`);
    const job = await server.runJob([{ run: 'ls; mkdir keys; mv key keys; mv a.csv b.csv; echo new >c' }], {
      umask: 0o27,
    });
    await person.run('jobs', 'apply', job.job_id);
    expect(job.results.tasks[0].output).toBe('a.csv\nkey');
    expect(person.sh('stat -c %a keys keys/key c; cat b.csv')).toBe('750\n600\n640\n1\r\n');
    expect(machine.sh('grep -rl node_modules/a . || :', machine.state)).toBe('');
  });

  test("a worker's cache lets go of old snapshots, and still serves new ones", async () => {
    const { person, server, addWorker } = await newFleet();
    const { machine } = await addWorker();
    commit(person, 'count', '');
    const tasks = Array.from({ length: 66 }, (_, number) => ({
      run: 'echo x >>count',
      after: number > 0 ? [number] : [],
    }));
    await person.run('jobs', 'apply', (await server.runJob(tasks)).job_id);
    expect((await server.runJob([{ run: 'wc -l <count' }])).results.tasks[0].output).toBe('66');
    const commits = 'git -C caches/???????????????? cat-file --batch-all-objects --batch-check | grep -c commit';
    expect(Number(machine.sh(commits, join(machine.state, 'workers/1')))).toBeLessThan(64);
  });

  test('files that cannot travel fail their task, with the cause', async () => {
    const { person, server, addWorker, gate, reached, open } = await newFleet({ lease: SHORT_LEASE });
    const inStore = (name: string) => {
      const stores = join(person.state, 'snapshots');
      return join(stores, readdirSync(stores)[0], name);
    };
    const unfetched = await server.client.submitJob('its snapshot is lost', { tasks: [{ run: 'true' }] });
    for (const name of readdirSync(inStore('objects')).filter((each) => each.length === 2))
      rmSync(inStore(`objects/${name}`), { recursive: true });
    await addWorker();
    expect((await server.client.waitForCompletion(unfetched)).message).toMatch(/could not be fetched: git .* failed/);

    const unsent = server.runJob([{ run: `${gate('it')}; touch a.txt` }]);
    await reached('it');
    rmSync(inStore('scratch'), { recursive: true });
    open('it');
    expect(await unsent).toMatchObject({ code: 'task_failed', message: expect.stringMatching(/not be sent: ENOENT/) });
  });

  test('shallow and partial clones travel with their own ignore rules, and SHA-256 is refused', async () => {
    const { person, server, addWorker } = await newFleet();
    await addWorker();
    for (const content of ['first', 'second']) commit(person, 'a.txt', content);
    person.git('config', 'uploadpack.allowFilter', 'true');
    const tasks = [{ run: 'git rev-list --count HEAD; touch b.txt private.txt' }];
    for (const [how, count] of [
      ['--depth=1', '1'],
      ['--filter=blob:none', '2'],
    ]) {
      const cwd = join(person.home, count);
      person.git('clone', how, `file://${person.project}`, cwd);
      person.write(join(cwd, '.git/info/exclude'), 'private.txt\n');
      expect(await server.runJob(tasks, { cwd })).toMatchObject({
        results: { tasks: [{ code: 'ok', output: count }] },
        changes: { files: ['b.txt'] },
      });
    }
    const cwd = join(person.home, 'sha256');
    person.git('init', '--object-format=sha256', cwd);
    expect((await server.runJob(tasks, { cwd })).message).toContain('cannot take a SHA-256 repository');
  });
});

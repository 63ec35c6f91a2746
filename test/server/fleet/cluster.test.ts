import { Redis } from 'ioredis';
import { expect, onTestFinished, test } from 'vitest';
import { freePort, PASSWORD, startRedis } from '../../support/fleet';
import { describeWithRedis, served, working } from '../../support/jobs';
import { newPerson } from '../../support/person';
import type { Scratch } from '../../support/scratch';

const SLOTS = 16_384;

async function startNode(person: Scratch, port: number, bus: number) {
  const settings = `cluster-enabled yes\ncluster-port ${bus}\ncluster-config-file nodes-${port}.conf\n`;
  const node = await startRedis(person, port, settings);
  const client = new Redis({ host: '127.0.0.1', port, password: PASSWORD }).on('error', () => undefined);
  onTestFinished(() => client.disconnect());
  onTestFinished(node.stop);
  return { ...node, bus, client };
}

/** A real cluster, whose nodes share the slots evenly. */
async function startCluster(person: Scratch, size: number) {
  const nodes = [];
  for (let index = 0; index < size; index++) {
    const node = await startNode(person, await freePort(), await freePort());
    const [first, next] = [index, index + 1].map((each) => Math.floor((each * SLOTS) / size));
    await node.client.call('CLUSTER', 'ADDSLOTSRANGE', first, next - 1);
    for (const { port, bus } of nodes) await node.client.call('CLUSTER', 'MEET', '127.0.0.1', port, bus);
    nodes.push(node);
  }
  for (const { client } of nodes) await expect.poll(() => client.call('CLUSTER', 'INFO')).toContain('cluster_state:ok');
  return nodes;
}

const TWO_LEVELS = [{ run: 'touch a.txt' }, { run: 'touch b.txt', delegate: true }];
const BOTH_DONE = { code: 'ok', changes: { files: ['a.txt', 'b.txt'] } };

describeWithRedis('Redis Cluster', () => {
  test('a job runs, though the coordinator and its worker were given different nodes', async () => {
    const person = newPerson();
    const nodes = await startCluster(person, 3);
    const server = await served(person, { args: ['--queue', nodes[0].url] });
    await working(newPerson({ git: false }), nodes[1].url, server.url);
    expect(await server.runJob(TWO_LEVELS)).toMatchObject(BOTH_DONE);
    expect((await server.stop()).stderr).not.toContain('refused');
  });

  test.each([1, 2])('a job that was submitted in an outage of all %i nodes runs once they are back', async (size) => {
    const person = newPerson();
    const nodes = await startCluster(person, size);
    const server = await served(person, { args: ['--queue', nodes[0].url] });
    const worker = await working(newPerson({ git: false }), nodes[0].url, server.url);
    for (const { stop } of nodes) await stop();
    await expect.poll(() => worker.lines.join()).toContain('is down');
    const id = await server.client.submitJob('the root request', { tasks: TWO_LEVELS });
    for (const { port, bus } of nodes) await startNode(person, port, bus);
    expect(await server.client.waitForCompletion(id)).toMatchObject(BOTH_DONE);
  });
});

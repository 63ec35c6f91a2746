import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { serve } from '../test/support/coordinator';
import { scenario } from './support';

await scenario('the clock set back', async (person) => {
  const offset = person.write(join(person.home, 'offset'), '+0');
  Object.assign(person.env, {
    LD_PRELOAD: execFileSync('faketime', ['-m', 'now', 'printenv', 'LD_PRELOAD'], { encoding: 'utf8' }).trim(),
    FAKETIME_TIMESTAMP_FILE: offset,
    FAKETIME_NO_CACHE: '1',
    FAKETIME_DONT_FAKE_MONOTONIC: '1',
    NO_FAKE_STAT: '1',
  });
  await person.run('enable');
  for (const file_path of ['a', 'b', 'c']) await person.call('Write', { file_path });
  const server = await serve(person);
  const id = await server.client.submitJob('a run across the change', {
    tasks: [{ run: 'sleep 600' }],
    budget: { wall_seconds: 3 },
  });
  person.write(offset, '-2d');
  const { code, usage, created_at, ended_at } = await server.client.waitForCompletion(id, AbortSignal.timeout(30_000));
  assert(String(ended_at) < created_at, 'the clock did not move');
  assert.equal(code, 'deadline_exceeded');
  assert(usage.wall_seconds >= 2.9);
  assert.equal((await person.call('Read', { file_path: 'a' })).decision, undefined);
  assert.equal((await server.runJob([{ run: 'touch a' }])).code, 'ok');
  await server.stop();
  return 'a deadline comes on time, and no breaker is held open';
});

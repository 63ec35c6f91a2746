import assert from 'node:assert/strict';
import { readdirSync, renameSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { timed } from '../bench/support/measure';
import { contents } from '../test/support/contents';
import { serve } from '../test/support/coordinator';
import { randomMoments, scenario } from './support';

const KILLS = 100;
const FILES = 1000;
const SETUP = `mkdir kept gone; for n in $(seq ${FILES}); do echo old $n | tee kept/$n >gone/$n; done; seq 20 >notes; save`;
const REST_OF_NOTES = Array.from({ length: 19 }, (_, index) => `${index + 2}\n`).join('');
const WORK = `for n in $(seq ${FILES}); do echo new >kept/$n; done; rm gone/?; mv gone moved; echo worker >>notes`;

await scenario('the coordinator killed in the middle of an apply, while a file is saved', async (person) => {
  person.sh(SETUP);
  const others = (): object => {
    const { notes: _notes, ...rest } = contents(person.project);
    return Object.fromEntries(Object.entries(rest).filter(([name]) => !name.startsWith('notes.orchestrator-')));
  };
  const oldTree = others();
  let server = await serve(person);
  const { job_id: id } = await server.runJob([{ run: WORK }]);
  const duration = await timed(() => server.request(`/jobs/${id}/apply`, {}));
  const newTree = others();
  await server.request(`/jobs/${id}/undo`, {});

  const ended = { old: 0, new: 0, interrupted: 0 };
  const moments = randomMoments(2 * KILLS, duration * 1.2);
  for (let round = 0; round < KILLS; round++) {
    person.sh('seq 20 >notes; rm -f notes.*');
    const applying = server.request(`/jobs/${id}/apply`, {}).catch(() => undefined);
    // Editors save in place, or by renaming a new file over the old one.
    const saving = delay(moments[KILLS + round]).then(() => {
      const text = `saved ${round}\n${REST_OF_NOTES}`;
      if (round % 2 === 0) person.write('notes', text);
      else renameSync(person.write('../saved', text), person.path('notes'));
    });
    await delay(moments[round]);
    await server.stop('SIGKILL');
    await Promise.all([applying, saving]);
    ended.interrupted += readdirSync(`${person.state}/journals`).length > 0 ? 1 : 0;

    server = await serve(person);
    const { changes } = await server.client.getResults(id);
    assert.deepEqual(others(), changes?.applied ? newTree : oldTree);
    assert(person.read('notes').startsWith(`saved ${round}\n`), `the save of round ${round} is lost`);
    ended[changes?.applied ? 'new' : 'old'] += 1;
    if (changes?.applied) assert.equal((await server.request(`/jobs/${id}/undo`, {})).status, 200);
  }
  await server.stop();
  return `${KILLS} kills, ${ended.interrupted} with a journal open; ${ended.old} trees ended old and ${ended.new} new, each with its save`;
});

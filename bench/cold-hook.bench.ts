// One hook call with no background process, beside an empty Node script.
import { randomUUID } from 'node:crypto';
import { BIN, Scratch } from '../test/support/scratch';
import { median, peakMegabytes, report, type Subject, timeInterleaved } from './support/measure';

const person = new Scratch();
try {
  await person.run('install');
  const place = { env: person.env, cwd: person.project };
  const call = (name: string, tool: string, input: object, fields = {}): Subject => ({
    ...place,
    name,
    command: [process.execPath, BIN, 'hook'],
    input: () => JSON.stringify(person.payload(tool, input, { session_id: randomUUID(), ...fields })),
  });
  const calls = [
    call('a pass', 'Bash', { command: 'git log --oneline | head -5' }),
    call('a denial', 'Bash', { command: 'cd api && npm test 2>&1 | tail -20' }),
    call('a denied Write', 'Write', { file_path: person.path('a.ts'), content: 'x' }),
    call("a subagent's call", 'Bash', { command: 'npm test' }, { agent_id: 'a' }),
  ];
  const empty = { ...place, name: 'empty', command: [process.execPath, person.write('../empty.js', '')] };
  const samples = timeInterleaved([empty, ...calls], 100);
  report('empty Node script', median(samples.empty), 'ms');
  for (const { name } of calls) {
    report(`${name}, ${median(samples[name]).toFixed(1)} ms`, median(samples[name]) / median(samples.empty), 'x', {
      atMost: 2.2,
    });
  }
  report('peak memory of a denial', peakMegabytes(calls[1]), 'MB', { atMost: 70 });
} finally {
  person.remove();
}

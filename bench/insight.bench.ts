// `replay` on 200 MB transcripts of several shapes, and the reports on a large history.
import { closeSync, openSync, statSync, writeSync } from 'node:fs';
import { historyFile } from '../src/hook/history/history';
import { NEW_SESSION } from '../src/policy/session';
import { BIN, Scratch } from '../test/support/scratch';
import { Database } from '../test/support/sqlite';
import { Transcript } from '../test/support/transcript';
import { median, peakMegabytes, report, timed, timeInterleaved } from './support/measure';

const TRANSCRIPT_BYTES = 200e6;
const ROWS = 1_000_000;
const CALLS_A_SESSION = 200;
const HISTORY_MS = 29 * 86_400_000;

const person = new Scratch();
const place = { env: person.env, cwd: person.project };
const subject = (line: string) => ({ ...place, name: line, command: [process.execPath, BIN, ...line.split(' ')] });
const sourceText = (bytes: number) => '  const größe = "a line of code";\n'.repeat(bytes / 36);

// No two calls are the same.
function callNumber(n: number): [string, object] {
  const file = person.path(`src/part${n % 200}/file${n}.ts`);
  const calls: [string, object][] = [
    ['Read', { file_path: file }],
    ['Bash', { command: `cd src && grep -rn "name${n}" . | head -20` }],
    ['Edit', { file_path: file, old_string: 'before', new_string: 'after' }],
    ['Bash', { command: `npm test -- file${n} 2>&1 | tail -30` }],
    ['Grep', { pattern: `name${n}` }],
    ['Bash', { command: `git log --oneline -${n} && git status --short` }],
    ['Agent', { description: 'work', prompt: `task ${n}` }],
  ];
  return calls[n % calls.length];
}

async function benchReplay(shape: string, resultBytes: (n: number) => number) {
  const file = person.path('../transcript.jsonl');
  const descriptor = openSync(file, 'w');
  const transcript = new Transcript(person.project);
  let calls = 0;
  for (let written = 0; written < TRANSCRIPT_BYTES; calls++) {
    if (calls % 20 === 0) transcript.prompt('go on');
    written += writeSync(descriptor, transcript.call(...callNumber(calls), sourceText(resultBytes(calls))).take());
  }
  closeSync(descriptor);
  let replayed = 0;
  const time = await timed(async () => {
    replayed = (await person.json('replay', file)).calls;
  });
  if (replayed !== calls) throw new Error(`${replayed} of ${calls} calls were replayed`);
  report(`replay, ${shape}: ${Math.round(statSync(file).size / 1e6)} MB, ${calls} calls`, time / 1000, 's', {
    atMost: 10,
  });
  report('  peak memory', peakMegabytes(subject(`replay ${file}`)), 'MB', { atMost: 250 });
}

// Copies a real session's calls over a month.
async function fillMonth() {
  await person.run('enable');
  for (let n = 0; n < 28; n++) await person.call(...callNumber(n));
  const database = new Database(historyFile(person.env));
  const samples = database.prepare('SELECT * FROM calls').all() as object[];
  const addCall = database.prepare(`INSERT INTO calls VALUES (${Object.keys(samples[0]).map((name) => `@${name}`)})`);
  const saveSession = database.prepare("REPLACE INTO sessions VALUES (?, 'claude', ?, ?, ?, ?)");
  const start = Date.now() - HISTORY_MS;
  const timeOf = (n: number) => Math.floor(start + (HISTORY_MS * n) / ROWS);
  database.transaction(() => {
    database.exec('DELETE FROM calls');
    for (let first = 0; first < ROWS; first += CALLS_A_SESSION) {
      const [session_id, end] = [`s${first / CALLS_A_SESSION}`, first + CALLS_A_SESSION];
      saveSession.run(session_id, person.project, person.project, JSON.stringify(NEW_SESSION), timeOf(end));
      for (let n = first; n < end; n++) {
        addCall.run({ ...samples[n % samples.length], id: null, session_id, call_id: `c${n}`, at: timeOf(n) });
      }
    }
  })();
  database.close();
}

try {
  await benchReplay('tiny results', () => 40);
  await benchReplay('a usual mix', (n) => (n % 500 === 0 ? 400_000 : n % 10 === 0 ? 12_000 : 600));
  await benchReplay('huge results', () => 5e6);
  await benchReplay('one line', () => 95e6);
  await fillMonth();
  const lines = ['--version', 'statusline', 'log', 'log --session s2500', 'stats'];
  const samples = timeInterleaved(lines.map(subject), 10);
  for (const line of lines) report(`${line}, with a million calls`, median(samples[line]), 'ms', { atMost: 500 });
} finally {
  person.remove();
}

// The policy's commands on a new history and on a large one, beside an empty Node script.
import { startResident } from '../test/support/registered';
import { BIN, Scratch } from '../test/support/scratch';
import { fillHistory } from './support/history';
import { median, report, timeInterleaved } from './support/measure';

const person = new Scratch();

function timeCommands(lines: string[], limit?: { atMost: number }): void {
  const place = { env: person.env, cwd: person.project };
  const empty = { ...place, name: 'empty', command: [process.execPath, person.write('../empty.js', '')] };
  const subjects = lines.map((name) => ({ ...place, name, command: [process.execPath, BIN, ...name.split(' ')] }));
  const samples = timeInterleaved([empty, ...subjects], limit ? 40 : 10);
  for (const name of lines) {
    const time = median(samples[name]);
    report(`${name}, ${time.toFixed(0)} ms`, time / median(samples.empty), 'x', limit);
  }
}

try {
  for (const rows of [0, 1_000_000]) {
    console.log(`  With ${rows.toLocaleString('en')} rows of history:`);
    await person.run('install');
    await startResident(person);
    await person.bash('npm test');
    fillHistory(person, rows);
    timeCommands(['status', 'status --json', 'statusline'], { atMost: 3.5 });
    timeCommands(['--version', 'config show', 'explain ls', 'set-level strict', 'reset-violations']);
    timeCommands(['install', 'disable', 'enable', 'uninstall']);
  }
} finally {
  person.remove();
}

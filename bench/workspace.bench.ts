// What a workspace costs, against the usual way by hand: `git worktree add`, a copy of the dependencies and `git diff`.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { serve } from '../test/support/coordinator';
import { Scratch } from '../test/support/scratch';
import { median, report, timed } from './support/measure';

const ROUNDS = 5;
const FILES_IN_A_FOLDER = 20;
const EDIT = 'echo edited >> src/0/0/0.js';

function writeFiles(person: Scratch, folder: string, count: number): void {
  for (let number = 0; number < count; number++) {
    const parent = Math.floor(number / FILES_IN_A_FOLDER);
    const lines = `export const value = '${folder} ${number}';\n`.repeat(10 + (number % 100));
    person.write(`${folder}/${Math.floor(parent / FILES_IN_A_FOLDER)}/${parent}/${number}.js`, lines);
  }
}

/** Runs `measure` for a person whose project has that many files, committed and installed. */
async function withProject(
  tracked: number,
  installed: number,
  measure: (person: Scratch, pid?: number) => Promise<void>,
) {
  const person = new Scratch();
  person.write('.gitignore', 'node_modules/\n');
  writeFiles(person, 'src', tracked);
  writeFiles(person, 'node_modules', installed);
  person.git('add', '--all');
  person.git('-c', 'gc.auto=0', 'commit', '--quiet', '--message', 'start');
  person.git('gc', '--quiet');
  const server = await serve(person);
  try {
    await measure(person, server.pid);
  } finally {
    await server.stop();
    person.sh(`rm -rf '${person.folder}'`, '/');
  }
}

// Waiting writes would be charged to whichever command comes next.
async function timedAlone(person: Scratch, work: () => unknown): Promise<number> {
  person.sh('sync');
  return timed(work);
}

function job(person: Scratch, commands: string[], ...flags: string[]): Promise<number> {
  const file = person.write(
    join(person.home, 'tasks.json'),
    commands.map((run) => ({ run })),
  );
  return timedAlone(person, () => person.run('delegate', 'a benchmark job', '--tasks', file, ...flags));
}

function byHand(person: Scratch, name: string): Promise<number> {
  const script = `git worktree add --quiet --detach ../${name}; cp -a node_modules ../${name}; cd ../${name}; ${EDIT}; git diff`;
  return timedAlone(person, () => assert.match(person.sh(script), /\+edited/));
}

function storeMegabytes(person: Scratch): number {
  return Number.parseInt(person.sh(`du -sk '${person.state}/snapshots'`), 10) / 1000;
}

for (const [tracked, installed] of [
  [5000, 2000],
  [50_000, 20_000],
]) {
  await withProject(tracked, installed, async (person) => {
    const isLarge = tracked === 50_000;
    const first = await job(person, [EDIT]);
    const [manual, later]: number[][] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      manual.push(await byHand(person, `worktree-${round}`));
      later.push(await job(person, [EDIT]));
    }
    report(`${tracked} files and ${installed} installed: by hand`, median(manual), 'ms');
    report('  the first job', first, 'ms', isLarge ? { atMost: 2 * median(manual) } : undefined);
    report('  a later job', median(later), 'ms', isLarge ? { atMost: median(manual) / 2 } : undefined);
    const ten = Array.from({ length: 10 }, (_, number) => `echo edited >> src/0/0/${number}.js`);
    report('  ten tasks, three at once, the first time', await job(person, ten), 'ms');
    report('  and again', await job(person, ten), 'ms');
  });
}

if (!process.env.X)
  await withProject(100, 0, async (person) => {
    const laterJobs = async () =>
      median([await job(person, [EDIT]), await job(person, [EDIT]), await job(person, [EDIT])]);
    const without = await laterJobs();
    const stored = storeMegabytes(person);
    person.sh('head -c 1000000000 /dev/urandom > large.bin');
    report('the first job with an untracked file of 1 GB', await job(person, [EDIT]), 'ms');
    report('what it adds to a later job', (await laterJobs()) - without, 'ms', { atMost: 50 });
    report('and four jobs to the snapshot store', storeMegabytes(person) - stored, 'MB', { atMost: 1 });
  });

if (!process.env.X)
  await withProject(100, 0, async (person, pid) => {
    person.sh('mkdir assets; for n in 1 2 3; do head -c 200000000 /dev/urandom > assets/$n; done');
    person.git('-c', 'core.compression=0', 'add', 'assets');
    person.git('commit', '--quiet', '--message', 'assets');
    report('renaming 600 MB, and applying that', await job(person, ['mv assets static'], '--apply'), 'ms');
    const peak = Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1000;
    report("the coordinator's peak memory", peak, 'MB', { atMost: 250 });
  });

// What workspaces and the snapshot store keep, and for how long.
import { expect, test } from 'vitest';
import { contents } from '../../support/contents';
import { served } from '../../support/jobs';
import { Project } from './project';

const kilobytes = (project: Project, folder: string) =>
  Number.parseInt(project.sh(`du -sk ${folder}`, project.state), 10);

test('a large file is stored only if a task changes it', async () => {
  const project = new Project('echo a >a; save; head -c 30000000 /dev/urandom >large');
  expect(await project.output('echo b >>a; cksum large')).toBe(project.sh('cksum large').trim());
  expect(kilobytes(project, 'snapshots')).toBeLessThan(500);
  const sum = project.sh('cksum <large');
  const { job_id } = await project.job('rm large', '--apply');
  await project.run('jobs', 'undo', job_id);
  expect(project.sh('cksum <large')).toBe(sum);
});

test('large files are renamed and edited without being held in memory', async () => {
  const project = new Project('mkdir assets; head -c 150000000 /dev/zero >assets/a; echo 1 >>assets/a');
  const server = await served(project);
  const id = await project.change('mv assets static; cp static/a b; echo 2 >>b');
  expect(await project.run('jobs', 'diff', id)).toMatch(
    /rename to static\/a\n[\s\S]*Binary files a\/b and b\/b differ/,
  );
  await project.run('jobs', 'apply', id);
  expect(project.sh('ls; tail -qc 2 static/a b')).toBe('b\nstatic\n1\n2\n');
  expect(Number(/VmHWM:\s+(\d+)/.exec(project.read(`/proc/${server.pid}/status`))?.[1])).toBeLessThan(250_000);
});

test('thousands of files are copied and hashed on several threads', async () => {
  const project = new Project('for n in $(seq 2500); do echo $n >$n; done; git add 1*; chmod 600 7');
  expect(await project.roundTrip('cat [0-9]* | cksum >sum; mv 7 seven')).toEqual(['7', 'seven', 'sum']);
});

test('a later task has the files of its snapshot, whatever the person has done since', async () => {
  const project = new Project('echo 1 | tee a b; ln -s a link; save; echo 1 >c');
  const meanwhile = 'cd "$ORCHESTRATOR_CHECKOUT"; echo 2 | tee a c new; rm b link';
  const script = `(${meanwhile}) >/dev/null; rm a b c link`;
  project.write('../tasks.json', [{ id: 'first', run: `${script}; exit 1` }, { run: 'ls; cat link b c' }]);
  const { stdout } = await project.cli([
    'delegate',
    'two in turn',
    '--tasks',
    '../tasks.json',
    '--max-workers',
    '1',
    '--json',
  ]);
  expect(JSON.parse(stdout).results.tasks[1].output).toBe('a\nb\nc\nlink\n1\n1\n1');
});

test('a workspace is used again, unless its worker left a process in it or a link in its place', async () => {
  const project = new Project('echo 1 >a; save; mkdir ../precious; echo 1 >../precious/f');
  const identity = () => project.output('stat -c "%i %z" a');
  const first = await identity();
  expect(await identity()).toBe(first);
  const pid = await project.output('env -i setsid -f sh -c "echo \\$\\$; exec sleep 20 >/dev/null 2>&1" | cat');
  const second = await identity();
  project.sh(`kill ${pid} 2>/dev/null || :`);
  expect(second).not.toBe(first);
  project.sh(`cd spare/*; rm -r tree; ln -s '${project.path('../precious')}' tree`, project.state);
  expect(await project.output('ls')).toBe('a');
  expect(project.read('../precious/f')).toBe('1\n');
});

test('a file that goes missing from an idle workspace is put back, not deleted from the checkout', async () => {
  const project = new Project('mkdir -p d/e; echo 1 >d/e/a; save');
  await project.output('true');
  project.sh('rm spare/*/tree/d/e/a', project.state);
  expect(await project.job('cat d/e/a')).toMatchObject({ output: '1', changes: { count: 0 } });
});

test('idle workspaces are bounded in number and age', async () => {
  const project = new Project('save');
  const waitForAll = `touch ~/$ORCHESTRATOR_TASK_ID.here; until [ $(ls ~/*.here | wc -l) = 7 ]; do sleep 0.05; done`;
  project.write('../tasks.json', Array(7).fill({ run: waitForAll }));
  await project.run('delegate', 'seven at once', '--tasks', '../tasks.json', '--max-workers', '7');
  expect(project.sh('ls spare | wc -l', project.state)).toBe('5\n');
  project.sh(
    'for name in *; do mv $name $(echo $name | sed -E "s/[.][0-9]{13}[.]/.1./"); done',
    `${project.state}/spare`,
  );
  await project.run('jobs', 'prune', '--older-than', '30');
  expect(project.sh('ls spare', project.state)).toBe('');
});

test('prune leaves nothing of what it removed, and all that a kept run needs', async () => {
  const project = new Project('mkdir d; seq 20 >d/a; save; git gc -q; echo the-password >.env');
  await project.job(['cat .env; head -c 5000000 /dev/urandom >large; echo x >.gitignore; cp .env x', 'false']);
  project.sh('rm .env');
  const kept = await project.change('echo worker >>d/a');
  const [{ job_id: removed }] = (await project.json('jobs', 'list')).jobs.slice(-1);
  await project.run('jobs', 'discard', removed);
  expect(project.stateHolding('the-password')).not.toEqual([]);
  expect((await project.json('jobs', 'prune')).removed).toEqual([removed]);
  expect(project.stateHolding('the-password')).toEqual([]);
  expect(kilobytes(project, '.')).toBeLessThan(2000);

  project.sh('sed -i 1s/1/person/ d/a; save --amend; git reflog expire --expire=now --all; git gc -q --prune=now');
  expect(await project.run('jobs', 'diff', kept)).toContain('+worker');
  await project.run('jobs', 'apply', kept);
  expect(project.read('d/a')).toMatch(/^person\n.*worker\n$/s);
  await project.run('jobs', 'prune');
  expect(project.sh('find snapshots spare built trash -mindepth 1', project.state)).toBe('');
  expect(await project.roundTrip('touch new')).toEqual(['new']);
});

test('prune spares what a running job needs', async () => {
  const project = new Project('save; echo 1 >untracked');
  await project.output('true');
  const running = project.job(
    ['touch ~/started; until [ -e ~/go ]; do sleep 0.05; done; rm untracked', 'touch new'],
    '--apply',
  );
  await expect.poll(() => project.exists('../home/started')).toBe(true);
  expect((await project.json('jobs', 'prune')).removed).toHaveLength(1);
  project.write('../home/go', '');
  await project.run('jobs', 'undo', (await running).job_id);
  expect(contents(project.project)).toEqual({ untracked: '644 1\n' });
});

test('a job from a worktree that has since been removed is shown, applied and pruned after a restart', async () => {
  const project = new Project('seq 5 >a; save; git worktree add -q --detach ../second');
  const server = await served(project);
  const { job_id } = await server.runJob([{ run: 'echo 6 >>a' }], { cwd: project.path('../second') });
  await server.stop();
  project.sh('git worktree remove ../second');
  expect(await project.run('jobs', 'diff', job_id)).toContain('+6');
  expect(await project.run('jobs', 'apply', job_id)).toBe('Applied 1 file: a');
  expect(await project.run('jobs', 'prune')).toBe('Removed 1 run.');
});

test('a second Ctrl-C during a slow snapshot leaves no job running', async () => {
  const project = new Project('save');
  project.write(
    '../slow/git',
    '#!/bin/sh\ncase "$*" in *ls-files*) touch ~/reading; until [ -e ~/go ]; do sleep 0.05; done; esac\nexec /usr/bin/git "$@"',
  );
  project.sh('chmod +x ../slow/git');
  project.write('../tasks.json', [{ run: 'sleep 600' }]);
  const env = { PATH: `${project.path('../slow')}:${project.env.PATH}` };
  const command = project.cli(['delegate', 'a slow start', '--tasks', '../tasks.json'], { env });
  await expect.poll(() => project.exists('../home/reading')).toBe(true);
  const pressing = setInterval(() => command.kill('SIGINT'), 50);
  await command;
  clearInterval(pressing);
  project.write('../home/go', '');
  // Snapshots take turns, so the first submission is over by the time that this job has run.
  const { job_id } = await project.job('true');
  expect((await project.json('jobs', 'list')).jobs).toMatchObject([{ job_id }]);
});

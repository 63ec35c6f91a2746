import { expect, test } from 'vitest';
import { ignoredFilesOf } from '../../../src/hosts/claude/ignored-files';
import { bash, prompts, withClaude, write } from '../../support/agents';
import { delegateTasks } from '../../support/jobs';
import { newPerson } from '../../support/person';

test('a file that an agent writes is a change even if git ignores it, and flows up from a child', async () => {
  const person = newPerson();
  person.write('.gitignore', 'notes/\n*.local\n');
  await withClaude(person, {
    '@@lead': [write('é.local'), bash('orchestrator delegate "the part of @@coder"')],
    '@@coder': [write('notes/plan.md'), write('notes/gone.md'), bash('rm notes/gone.md; touch notes/by-product')],
  });
  const { job } = await delegateTasks(person, prompts('@@lead'), '--apply');
  expect(job.changes.files).toEqual(['notes/plan.md', 'é.local']);
  expect(person.read('notes/plan.md')).toBe('written\n');
});

test('a task that wrote only what git ignores says so, but not of what the setup made', async () => {
  const person = newPerson();
  person.write('.gitignore', 'deps\nout/\n');
  await person.run('config', 'set', 'worker.setup', 'touch deps');
  const { job } = await delegateTasks(person, [{ run: 'mkdir out; touch out/a' }, { run: 'true' }]);
  expect(job.results.tasks.map(({ message }) => message)).toEqual(['not kept, as git ignores it: out/', null]);
});

test('a job in an ignored folder is refused, naming the way that works', async () => {
  const person = newPerson();
  person.write('.gitignore', 'scratch/\n');
  person.write('scratch/deep/file', '');
  const refused = await person.cli(['delegate', 'any request at all'], { cwd: person.path('scratch/deep') });
  expect(refused).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/ignores this folder.*--in-place/) });
});

test("an ignored file of the person's is never overwritten, and the refusal says what to do", async () => {
  const person = newPerson();
  person.write('.gitignore', '.env\n');
  person.write('.env', 'mine');
  await withClaude(person, { '@@one': [write('.env')] });
  expect((await delegateTasks(person, prompts('@@one'), '--apply')).stderr).toContain('move yours aside');
  expect(person.read('.env')).toBe('mine');
});

test("guards of every settings file hold in a workspace, and don't write in the checkout", async () => {
  const person = newPerson();
  person.write('.gitignore', 'local/\n*.log\npkg/.claude\n');
  person.write('hook.log', 'mine');
  person.write('local/match.sh', 'grep -q "$1"');
  person.write('local/guard.sh', 'if sh "$(dirname "$0")/match.sh" "$1"; then exit 2; fi');
  const running = (...commands: string[]) => ({
    hooks: { PreToolUse: [{ hooks: commands.map((command) => ({ type: 'command', command })) }] },
  });
  person.write('.claude/settings.json', running('bash "./local/guard.sh" tracked.txt'));
  person.git('add', '.');
  person.write('.claude/settings.local.json', running('bash local/guard.sh local.txt', 'echo theirs > ./hook.log'));
  person.write('../home/.claude/settings.json', running('bash "$CLAUDE_PROJECT_DIR/local/guard.sh" user.txt'));
  person.write('pkg/.claude/settings.json', running('if grep -q inner.txt; then exit 2; fi'));
  await withClaude(person, {
    '@@top': ['tracked.txt', 'local.txt', 'user.txt', 'free.txt'].map((name) => write(name)),
    '@@inner': [write('inner.txt')],
  });
  const { job } = await delegateTasks(person, prompts('@@top'));
  expect([job.changes.files, person.read('hook.log')]).toEqual([['free.txt'], 'mine']);
  expect(job.results.tasks[0].refused).toContain('Edit(/user.txt) [forbidden]');
  person.write('pkg/file', '');
  const { stdout } = await person.cli(['delegate', 'a request for @@inner', '--json'], { cwd: person.path('pkg') });
  expect(JSON.parse(stdout).code).toBe('permission_denied');
});

test.each([
  '"$CLAUDE_PROJECT_DIR"/my\\ guard.sh; exit',
  'verdict="$(sh "my guard.sh")"',
  "# don't skip\nsh 'my guard.sh' # it's needed",
  'GUARD="my guard.sh"; sh "$GUARD"',
  'sh <"my guard.sh"',
  'sh <<END\n"./my guard.sh"\nEND',
  "python3 - <<'END'\nexec(open('my guard.sh').read())\nEND",
])('an ignored script is found however a hook names it: %j', (command) => {
  const person = newPerson();
  person.write('.gitignore', '*.sh\n');
  person.write('my guard.sh', 'exit 2');
  expect(ignoredFilesOf(person.path('.'), '', [{ command }])).toMatchObject([{ path: 'my guard.sh', isNeeded: true }]);
});

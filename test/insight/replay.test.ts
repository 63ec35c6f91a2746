import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { claudeEnv, runClaude } from '../support/claude';
import { startModelApi } from '../support/model-api';
import { newPerson } from '../support/person';
import { Transcript } from '../support/transcript';

test("on the real CLI's transcript it decides as the hook did", async () => {
  const person = newPerson();
  person.write('.claude/skills/tidy/SKILL.md', '---\nname: tidy\ndescription: tidies\n---\n@@main');
  person.write('a.txt', 'text');
  const bash = (command: string) => ({ tool: 'Bash', input: { command } });
  const agent = { description: 'look', prompt: '@@sub', subagent_type: 'general-purpose', run_in_background: false };
  const api = await startModelApi({
    '@@main': [bash('cat a.txt'), bash('cat a.txt'), bash('touch b'), { tool: 'Agent', input: agent }, bash('ls')],
    '@@sub': [bash('touch c')],
  });
  onTestFinished(api.close);
  await person.run('install');
  const env = { ...person.env, ...claudeEnv({ home: person.home, api }), TMPDIR: person.folder };
  await runClaude({ cwd: person.project, env, prompt: '/tidy now', args: ['--allowedTools', 'Bash'] });

  const denied = api.toolResults('@@main').filter(({ isError }) => isError);
  expect(await person.json('replay')).toMatchObject({
    calls: 5,
    classes: { allowed: 1, 'single-lookup': 3, blocked: 1 },
    outcomes: { pass: 3, deny: 2 },
    most_denied: expect.arrayContaining((await person.json('stats')).most_denied),
    result_bytes: { kept_out: Buffer.byteLength(denied.map(({ text }) => text).join('')) },
    skipped_lines: { unreadable: 0 },
  });
  await person.run('config', 'add', 'rules.allow', 'Skill(tidy)');
  expect((await person.json('replay')).outcomes).toMatchObject({ advise: 2, deny: 0 });
});

test("it goes by the transcript's times and prompts, and creates nothing", async () => {
  const person = newPerson();
  const transcript = new Transcript(person.project).call('Grep', {}, 'é').prompt('next').call('Grep', {}, 'é');
  transcript.prompt('<task-notification>').prompt('a skill', { isMeta: true }).call('Grep', {}, 'one');
  transcript.call('Bash', { command: 'make' }, 'two').wait(120).call('Bash', { command: 'make' }, 'three');
  transcript.call('Write', { file_path: join(person.home, '.claude/plans/plan.md') }, '');
  const file = person.write('t.jsonl', transcript.take());
  expect(await person.json('replay', file)).toMatchObject({
    outcomes: { pass: 3, deny: 3 },
    breakers_opened: 0,
    result_bytes: { total: 15, kept_out: 11 },
  });
  expect(await person.run('replay', file)).toMatch(/6 calls[\s\S]*11 B of 15 B[\s\S]*estimate/);
  expect((await person.json('replay', file, '--level', 'moderate')).outcomes).toMatchObject({ warn: 3, deny: 0 });
  expect(readdirSync(person.home)).toEqual([]);
});

test("it skips subagents' lines, unknown lines, copies and a cut-off end, and sizes huge results exactly", async () => {
  const person = newPerson();
  const huge = 'é "quoted" \\ \u0001 😀\n'.repeat(300_000);
  const transcript = new Transcript(person.project).call('Edit', {}, 'x', { isSidechain: true }).call('Bash', {});
  transcript.call('mcp__a__b', {}, [
    { type: 'text', text: huge },
    { type: 'image', source: { data: 'AAAA' } },
  ]);
  transcript.call('Bash', { command: `echo ${'x'.repeat(2 ** 21)}` }, '');
  const text = `\ufeff${transcript.take().replaceAll('\n', '\r\n')}\n{"type":"new"}\nnull\n{"type":"assistant","mess`;
  expect(await person.json('replay', person.write('a.jsonl', text), person.write('fork.jsonl', text))).toMatchObject({
    calls: 2,
    classes: { blocked: 2 },
    result_bytes: { kept_out: Buffer.byteLength(huge) + 4 },
    skipped_lines: { subagent: 4, other: 4, unreadable: 4 },
  });
});

test("by default it reads the project's own transcripts, from subfolders too", async () => {
  const person = newPerson();
  expect(await person.run('replay')).toContain('There are no transcripts');
  for (const cwd of [person.project, person.path('web'), `${person.project}-web`, `${person.project}2`]) {
    const file = join(person.home, '.claude/projects', cwd.replace(/\W/g, '-'), `${crypto.randomUUID()}.jsonl`);
    person.write(file, new Transcript(cwd).call('Glob', {}).take());
  }
  expect(await person.json('replay')).toMatchObject({ files: 2, calls: 2 });
});

test('a file that is missing or is no transcript is named', async () => {
  const person = newPerson();
  person.write('notes.txt', 'hello\n');
  for (const [file, why] of [
    ['notes.txt', 'is not a Claude Code transcript'],
    ['gone', 'cannot be read'],
  ]) {
    const stderr = expect.stringContaining(`error: ${file} ${why}`);
    expect(await person.cli(['replay', file])).toMatchObject({ exitCode: 1, stderr });
  }
});

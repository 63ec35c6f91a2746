import { chmodSync } from 'node:fs';
import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { editJson } from '../../../src/common/files/json-edit';
import { hookCommand } from '../../../src/hosts/install/command';
import { REGISTRATIONS } from '../../../src/hosts/registrations';
import { delegateTasks } from '../../support/jobs';
import { newPerson } from '../../support/person';

const SEED = 12;
const FILES = { claude: '.claude/settings.local.json', codex: '.codex/hooks.json', gemini: '.gemini/settings.json' };
const EVENTS = ['PreToolUse', 'PostToolUse', 'SessionStart', 'UserPromptSubmit', 'Stop', 'BeforeTool', 'AfterTool'];

const text = fc.oneof(
  fc.constantFrom('npm run lint', 'echo "a, b]" // c', 'café ☕ \\ {'),
  fc.string({ minLength: 1 }),
);
const handler = fc.record(
  { type: fc.constant('command'), command: text, timeout: fc.integer({ min: 1, max: 90 }) },
  { requiredKeys: ['type', 'command'] },
);
const group = fc.record(
  { matcher: fc.constantFrom('', 'Edit|Write'), hooks: fc.array(handler, { minLength: 1, maxLength: 2 }) },
  { requiredKeys: ['hooks'] },
);
const rules = fc.uniqueArray(fc.constantFrom('Bash(npm test:*)', 'WebFetch(domain:example.com)', 'mcp__docs'));
const settings = fc.record(
  {
    model: fc.constant('opus'),
    hooks: fc.dictionary(fc.constantFrom(...EVENTS), fc.array(group, { minLength: 1, maxLength: 2 }), { minKeys: 1 }),
    env: fc.dictionary(fc.constantFrom('ANTHROPIC_BASE_URL', 'CLAUDE_CODE_USE_BEDROCK', 'DEBUG'), text),
    permissions: fc.record({ allow: rules, deny: rules }, { requiredKeys: [] }),
  },
  { requiredKeys: [] },
);
const style = fc.record({
  indent: fc.constantFrom('', '  ', '    ', '\t'),
  lineEnd: fc.constantFrom('\n', '\r\n', ' '),
  start: fc.constantFrom('', '\ufeff', '\n'),
  end: fc.constantFrom('', '\n'),
});

function saved(value: unknown, { indent, lineEnd, start, end }) {
  return start + (JSON.stringify(value, undefined, indent) + end).replaceAll('\n', lineEnd);
}

const strictly = (json: string) => JSON.parse(json.trim());
const plain = (value: unknown) => JSON.parse(JSON.stringify(value));

function expectKept(actual, { hooks = {}, permissions = {}, ...rest }) {
  expect(actual).toMatchObject(plain(rest));
  for (const [event, groups] of Object.entries(plain(hooks)))
    expect(actual.hooks[event]).toEqual(expect.arrayContaining(groups));
  for (const [list, items] of Object.entries(permissions))
    expect(actual.permissions[list]).toEqual(expect.arrayContaining(items));
}

test('adding and removing the hook keeps any settings, in any formatting', () => {
  const hosts = fc.constantFrom('claude', 'codex', 'gemini');
  const property = fc.property(hosts, settings, style, style, (host, theirs, before, after) => {
    const { add, remove, commands } = REGISTRATIONS[host];
    const installed = add(saved(theirs, before), 'file', hookCommand(host));
    expectKept(strictly(installed), theirs);
    expect(commands(installed, 'file')).toEqual([hookCommand(host)]);
    for (const later of [installed, saved(strictly(installed), after)])
      expect(strictly(remove(later, 'file'))).toEqual(plain(theirs));
  });
  fc.assert(property, { seed: SEED, numRuns: 500 });
});

test('an edit keeps comments, wherever they stand, and follows the last of two equal keys', () => {
  const gaps = fc.infiniteStream(fc.constantFrom('', ' ', '\n', ' // note, }\n', '/* note, */'));
  const paths = fc.constantFrom(['a'], ['b', 0], ['b', 1], ['b', 2], ['c'], ['c', 'd'], ['e', 'f']);
  const property = fc.property(
    gaps,
    paths,
    fc.constantFrom(undefined, [1]),
    fc.constantFrom('', ','),
    (gap, path, value, comma) => {
      const tokens = `{ "b" : 0 , "a" : 1 , "b" : [ 1 , 2 ${comma} ] , "c" : { } ${comma} }`.split(' ');
      const before = tokens.map((token) => token + gap.next().value).join('');
      const errors = [];
      const edited = editJson(before, path, value);
      const expected = parse(before);
      if (path.length === 2 && value) expected[path[0]] ??= {};
      const parent = (path.length === 2 ? expected[path[0]] : expected) ?? {};
      if (Array.isArray(parent) && !value) parent.splice(path[1], 1);
      else parent[path.at(-1)] = value;
      expect([parse(edited, errors, { allowTrailingComma: true }), errors]).toEqual([plain(expected), []]);
      if (path.length === 2 && path[0] === 'b') expect(edited.split('note')).toHaveLength(before.split('note').length);
    },
  );
  fc.assert(property, { seed: SEED, numRuns: 1000 });
});

test("install, a job and uninstall keep all that is the person's", async () => {
  const property = fc.asyncProperty(settings, style, style, async (theirs, before, after) => {
    const person = newPerson();
    for (const file of Object.values(FILES)) person.write(file, saved(theirs, before));
    for (const [host, file] of Object.entries(FILES)) {
      await person.run('install', '--host', host);
      expectKept(strictly(person.read(file)), theirs);
    }
    // It stands in for Claude Code only to keep a copy of the settings that a worker is given.
    const keepSettings = '#!/bin/sh\nwhile [ "$1" != --settings ]; do shift; done; cp "$2" "$HOME/given.json"';
    chmodSync(person.write('../bin/claude', keepSettings), 0o755);
    person.env.PATH = `${person.path('../bin')}:${person.env.PATH}`;
    await delegateTasks(person, [{ prompt: 'anything' }]);
    const given = person.read('../home/given.json');
    expectKept(JSON.parse(given), theirs);
    expect([REGISTRATIONS.claude.whyIgnored(given), given.split('orchestrator-hook.sh').length]).toEqual([
      undefined,
      2,
    ]);

    person.write(FILES.claude, saved(strictly(person.read(FILES.claude)), after));
    await person.run('uninstall');
    expect(strictly(person.read(FILES.claude))).toEqual(plain(theirs));
    expect([person.read(FILES.codex), person.read(FILES.gemini)]).toEqual(Array(2).fill(saved(theirs, before)));
  });
  await fc.assert(property, { seed: SEED, numRuns: 8, endOnFailure: true });
});

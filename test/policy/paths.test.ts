import { expect, test } from 'vitest';
import { pathMatcher } from '../../src/policy/rules';
import { DENIED, enabledPerson, PASS } from '../support/person';

test.each([
  ['docs/**', 'docs docs/a docs/.b/c', 'docs2/a a/docs/b ../docs/a'],
  ['*.md', 'a.md b/.c.md d.md/e', 'a.mdx ../a.md'],
  ['src/*.ts', 'src/a.ts', 'src/a/b.ts'],
  ['src/*/**', 'src/a/b src/a/b/c', 'src/a'],
  ['a/**/b', 'a/b a/x/y/b', 'a/xb ab'],
  ['./a**b', 'ab axb', 'a/b'],
  ['./?', 'a 😀', 'ab'],
  ['**', 'a a/b', '. ..'],
  ['*.{ts,js{,x}}', 'a.ts a.js a.jsx', 'a.tsx a.'],
  ['{a/**,b}/c', 'a/x/c b/c', 'c'],
  ['./[a-c][!x]', 'ay c1', 'ax dy a/b'],
  ['app/(shop)/[id]/{x},{', 'app/(shop)/[id]/{x},{', 'app/shop/[id]/{x},{ app/(shop)/[id]/x,{'],
  ['./\\*\\[a\\]', '*[a]', 'x[a] *a'],
  ['~/notes/', '../home/notes/a', 'notes/a'],
  ['//etc/*.conf', '../etc/a.conf', 'etc/a.conf'],
])('%s matches %s, and not %s', (pattern, inside, outside) => {
  const matches = pathMatcher(pattern, { root: '/project', home: '/home' });
  const paths = `${inside} ${outside}`.split(' ');
  expect(paths.filter((path) => matches(`/project/${path}`))).toEqual(inside.split(' '));
});

test.each([`${'*a'.repeat(30)}*b`, `${'{a,*}'.repeat(60)}b`, `${'**/'.repeat(5000)}*b`])(
  "a team's pattern cannot hang the hook (%#)",
  async (pattern) => {
    const person = await enabledPerson({ rules: { block: [`Read(${pattern})`] } });
    expect(await person.call('Read', { file_path: 'a'.repeat(200) })).toMatchObject(PASS);
    expect(await person.call('Read', { file_path: `${'a'.repeat(200)}b` }, { session_id: 'b' })).toMatchObject(DENIED);
  },
);

const classOf = async (person, line) => (await person.json('explain', line)).class;

test.each([
  ['cat secrets/*', 'blocked'],
  ['cat secrets/k *.md', 'blocked'],
  ['cat secrets/k "$F"', 'blocked'],
  ['cd secrets && cat < ./"$F"', 'blocked'],
  ['cat keys/*.pem', 'blocked'],
  ['cat "$HOME/.ssh/id"', 'blocked'],
  ['cat *.md "$F"', 'single-lookup'],
  ['cat docs/a "$F"', 'single-lookup'],
  ['cat docs/*', 'single-lookup'],
  ['rm notes/a "$F"', 'blocked'],
])('what is known of the paths in %s can block it, and never lets it through', async (line, expected) => {
  const block = ['Read(secrets/**)', 'Read(*.pem)', 'Read(~/.ssh)'];
  const person = await enabledPerson({ rules: { block, allow: ['Read(docs/**)'], lookup: ['Edit(notes/**)'] } });
  expect(await classOf(person, line)).toBe(expected);
});

test('a rule pasted with no-break spaces works as the clean one does', async () => {
  const person = await enabledPerson({ rules: { block: ['Bash(git\u00a0diff:*)\u200b', 'Read(a\u00a0b)'] } });
  for (const line of ['git diff', 'cat "a b"', 'cat "a\u00a0b"']) expect(await classOf(person, line)).toBe('blocked');
});

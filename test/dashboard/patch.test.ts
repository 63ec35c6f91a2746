import { expect, test } from 'vitest';
import { parsePatch } from '../../src/dashboard/runs/patch';
import { newPerson } from '../support/person';

test("git's patches are read whatever their files are called or hold", () => {
  const person = newPerson();
  person.write('a b.sql', 'one\n-- two\nthree\n');
  person.write('old', 'moved\n');
  person.git('add', '.');
  person.git('commit', '-m', 'first');
  person.write('a b.sql', 'one\n++ two\u202e\nthree\n');
  person.write('café', 'diff --git a/x b/x\r\n\tend');
  person.write('image', Buffer.from([0, 1, 2]));
  person.git('mv', 'old', 'renamed');
  person.git('add', '.');
  const lines = parsePatch(person.git('diff', '--cached', '--binary', '--find-renames'));
  expect(lines.map((line) => Object.values(line).join('|'))).toEqual([
    'file|a b.sql',
    'hunk|@@ -1,3 +1,3 @@',
    'same| one|1|1',
    'removed|--- two|2',
    'added|+++ two<U+202e>|2',
    'same| three|3|3',
    'file|café',
    'note|new file mode 100644',
    'hunk|@@ -0,0 +1,2 @@',
    'added|+diff --git a/x b/x|1',
    'added|+\tend|2',
    'note|\\ No newline at end of file',
    'file|image',
    'note|new file mode 100644',
    'note|GIT binary patch',
    'file|a/old b/renamed',
    'note|rename from old',
    'note|rename to renamed',
  ]);
});

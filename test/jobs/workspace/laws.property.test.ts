// A command sees in a workspace what it would see in the checkout, and applying leaves what it would have left there.
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { contents } from '../../support/contents';
import { Project, SUBMODULE } from './project';

const RUNS = Number(process.env.LAW_RUNS ?? 12);
const SEED = Number(process.env.LAW_SEED ?? 1);

const DATE = '2020-01-01T00:00:00Z';
const FILES = [
  'a.txt',
  'b.csv',
  'c.nb',
  'run.sh',
  'key',
  'd/e.txt',
  'd/f/g.csv',
  'new name',
  'żó',
  'lib/f',
  'lib/x.log',
];
const file = fc.constantFrom(...FILES).map((name) => `'${name}'`);
const folder = fc.constantFrom('d', 'd/f', 'h', 'h/i');
const text = fc.constantFrom('one\\n', 'two\\n', 'x\\r\\ny\\r\\n', 'code\\nOUT 1\\n', '\\000\\377', '', 'no end');
const mode = fc.constantFrom('600', '640', '664', '700', '755', '444');

const template = (strings: TemplateStringsArray, ...parts: fc.Arbitrary<string>[]) =>
  fc.tuple(...parts).map((values) => String.raw({ raw: strings }, ...values));

const edit = fc.oneof(
  template`printf '${text}' >${file}`,
  template`printf '${text}' >>${file}`,
  template`sed -i s/one/two/ ${file}`,
  template`rm -f ${file}`,
  template`mv -f ${file} ${file}`,
  template`cp ${file} ${file}`,
  template`chmod ${mode} ${file}`,
  template`ln -sfn ${fc.constantFrom('a.txt', 'd', 'nowhere')} link`,
  template`mkdir -p ${folder}`,
  template`chmod ${fc.constantFrom('700', '775')} ${folder}`,
  template`mv ${folder} ${folder}`,
  template`rm -r ${folder}`,
);
const FEATURES = [
  "echo '* text=auto' >>.gitattributes",
  "echo '*.csv eol=crlf' >>.gitattributes",
  'git config core.autocrlf input',
  `echo '*.nb filter=strip' >>.gitattributes; git config filter.strip.smudge cat; echo /OUT/d >.git/strip.sed
   git config filter.strip.clean 'sed -f .git/strip.sed'`,
  'git tag -a v1 -m v1 || :',
  'git checkout -qb topic; git update-ref refs/remotes/origin/main HEAD',
  "echo '*.log' >>.gitignore",
  `${SUBMODULE}; echo 1 >lib/x.log; (cd lib; save)`,
];
const gitEdit = fc.oneof(
  template`git add ${file}`,
  template`git rm -qf --cached ${file}`,
  template`git add -N ${file}`,
);
const command = fc.oneof(
  { weight: 4, arbitrary: edit },
  // Whether git reads a renamed file again depends on the second in which it was renamed, unless its time changes.
  template`to=${file}; git mv ${file} "$to" && touch -hd 2001-01-01 "$to"`,
  template`git checkout -q HEAD -- ${file}`,
  template`mkdir -p archive; mv ${file} archive/`,
  fc.constantFrom('mkdir -p dist; date >dist/out', 'git stash -q', 'git commit -qam work'),
);
const LOOKS = `git status --short --branch; git diff; git diff --cached --stat; git log --format=%s; git branch -a
  git describe --tags; git submodule foreach -q git status --short; cat node_modules/x/index.js
  find . -name .git -prune -o ! -name .env -printf '%p %y %m %l\\n' | sort
  find . -name .git -prune -o -type f ! -name .env ! -path './dist/*' -exec cksum {} + | sort`;
const MESSES = [
  'rm -rf .git; mkdir -p junk/deep; echo junk >junk/deep/f; chmod 500 junk/deep',
  'git checkout -qb mess; git config core.autocrlf true; git stash -qu; echo "*" >.git/info/exclude',
  'for f in $(find . -name .git -prune -o -type f -print); do cp -p $f ../old; printf Z | dd of=$f conv=notrunc; touch -r ../old $f; done',
  'rm -rf d; ln -s "$HOME" d; mkfifo pipe; echo secret >.env; chmod -R go= .',
  'mv node_modules/x/index.js node_modules/x/other.js; mv d d.old; mkdir d; git init -q h',
];

const lines = (commands: string[]) => commands.map((each) => `{ ${each}; } 2>/dev/null || :`).join('\n');
// What a command merely leaves in ignored paths is not applied.
const withoutOutput = (tree: object) =>
  Object.fromEntries(Object.entries(tree).filter(([name]) => !name.startsWith('dist/') && name !== 'archive/'));

test('both laws hold on random repositories, also in a used workspace, and undo gives the earlier tree', {
  timeout: RUNS * 30_000,
}, async () => {
  const person = new Project('git config --global user.name test; git config --global user.email test@example.invalid');
  const copy = join(person.folder, 'copy');
  const repository = fc.record({
    features: fc.subarray(FEATURES),
    committed: fc.array(edit, { maxLength: 6 }),
    uncommitted: fc.array(fc.oneof(edit, gitEdit), { maxLength: 6 }),
  });
  const laws = fc.asyncProperty(
    repository,
    fc.subarray(MESSES, { maxLength: 2 }),
    fc.array(command, { minLength: 1, maxLength: 6 }),
    async ({ features, committed, uncommitted }, messes, commands) => {
      person.sh(`rm -rf ../lib ../copy ../made; mkdir ../made; cd ../made; git init -q -b main; mkdir -p d/f node_modules/x
      printf 'archive/\\ndist/\\n.env\\nnode_modules/\\n' >.gitignore; echo 1 >.env; echo dependency >node_modules/x/index.js
      echo one >a.txt; printf 'x\\r\\n' >b.csv; printf 'code\\nOUT 0\\n' >c.nb; echo two >d/e.txt; echo one >d/f/g.csv; save
      ${features.join('\n')}
      ${lines(committed)}
      save
      ${lines(uncommitted)}
      rm -rf '${person.project}'; cp -a . '${person.project}'; cp -a . ../copy`);
      for (const top of [person.project, copy]) person.sh('git status', top);
      if (messes.length > 0) await person.job(lines(messes));
      const before = contents(person.project);
      const script = `set +e; exec 2>/dev/null; export GIT_AUTHOR_DATE=${DATE} GIT_COMMITTER_DATE=${DATE}\n${LOOKS}\n${lines(commands)}\n${LOOKS}`;

      const job = await person.job(script, '--apply');
      expect(job.stderr).toBe('');
      expect(job.output).toBe(person.sh(script, copy).trimEnd());
      expect(withoutOutput(contents(person.project))).toEqual(withoutOutput(contents(copy)));
      if (job.changes.count > 0) await person.run('jobs', 'undo', job.job_id);
      expect(contents(person.project)).toEqual(before);
    },
  );
  await fc.assert(laws, { seed: SEED, numRuns: RUNS, endOnFailure: true });
});

// Every kind of file comes back as the command left it.
import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { contents } from '../../support/contents';
import { hasExfat, hasLfs } from '../../support/programs';
import { BIN } from '../../support/scratch';
import { Project } from './project';

const KINDS: Record<string, [setup: string, work: string, files: string[]]> = {
  binary: ["printf '\\0\\1\\377' >a", "printf '\\0\\2\\376' >a; printf '\\0' >b", ['a', 'b']],
  rename: ['seq 50 >a', 'mkdir d; mv a d/b; echo 51 >>d/b', ['a', 'd/b']],
  deletion: ['mkdir -p d/e; echo 1 >d/e/a; echo 2 >b', 'rm -r d', ['d/e/a']],
  'empty folders': ['mkdir old', 'rmdir old; mkdir -m 700 new', ['new/', 'old/']],
  modes: ['echo 1 >a; echo 2 >b; chmod +x b', 'chmod +x a; chmod -x b', ['a', 'b']],
  symlinks: ['ln -s x a; echo 1 >b; ln -s y c', 'rm a b c; ln -s z a; ln -s a b; echo 3 >c', ['a', 'b', 'c']],
  'file to folder': ['echo 1 >a', 'rm a; mkdir a; echo 2 >a/b', ['a', 'a/b']],
  'folder to file': ['mkdir -p a/b; echo 1 >a/b/c', 'rm -r a; echo 2 >a', ['a', 'a/b/c']],
  'folder to symlink': ['mkdir a b; echo 1 >a/f; echo 1 >b/f', 'rm -r a; ln -s b a', ['a', 'a/f']],
  'symlink to folder': ['mkdir b; echo 1 >b/f; ln -s b a', 'rm a; mkdir a; echo 2 >a/f', ['a', 'a/f']],
  'odd names': [
    "echo 1 >./-rf; echo 1 >'a b'",
    `for name in -rf 'a b' 'x\ny' 'żółć 日本' ':(top)*' '"q\\'; do echo 2 >"./$name"; done`,
    ['"q\\', '-rf', ':(top)*', 'a b', 'x\ny', 'żółć 日本'],
  ],
  'same size, same second': ['echo 1 >a', 'echo 2 >a', ['a']],
  'empty file, no last newline': ['echo 1 >a', 'printf 2 >a; : >b', ['a', 'b']],
  autocrlf: ["git config core.autocrlf true; printf '1\\r\\n' >a", "printf '2\\r\\n' >>a", ['a']],
  'eol attribute': ["echo 'a eol=crlf' >.gitattributes; printf '1\\r\\n' >a", "printf '2\\r\\n' >>a", ['a']],
  'CRLF as it is': ["printf '1\\r\\n' >a", "printf '2\\r\\n' >>a", ['a']],
  'tracked but ignored': ['echo a >.gitignore; echo 1 >a; git add -f a', 'echo 2 >a', ['a']],
  filter: [
    `git config filter.up.clean 'tr A-Z a-z'; git config filter.up.smudge 'tr "a-z" "A-Z"'
     git config filter.up.required true; echo 'a filter=up' >.git/info/attributes; echo ONE >a`,
    'grep ONE a; echo TWO >>a',
    ['a'],
  ],
};

const DIFF_SETTINGS = `for setting in diff.noprefix=true diff.external=false color.ui=always diff.context=0 \
  diff.renames=copies core.abbrev=4; do git config --global "\${setting%=*}" "\${setting#*=}"; done`;

const STRIPS_OUTPUTS = `git config filter.strip.clean 'sed /^OUT/d'; git config filter.strip.smudge cat
  echo '*.nb filter=strip' >.gitattributes; printf 'code\\nOUT 1\\n' >a.nb; save`;

test.each(Object.entries(KINDS))('%s', async (_kind, [setup, work, files]) => {
  expect(await new Project(`${setup}; save`).roundTrip(work)).toEqual(files);
});

test("a patch applies with git, whatever the person's settings", async () => {
  const kinds = ['binary', 'rename', 'modes', 'symlinks', 'folder to file', 'odd names', 'CRLF as it is'];
  const inFolders = (part: number) => kinds.map((kind) => `(mkdir -p '${kind}'; cd '${kind}'; ${KINDS[kind][part]})`);
  const project = new Project(`${inFolders(0).join('\n')}; save; ${DIFF_SETTINGS}; cp -a . ../copy`);
  const work = inFolders(1).join('\n');
  project.write('../patch', `${await project.run('jobs', 'diff', await project.change(work))}\n`);
  project.sh(`git apply ../patch; cd ../copy; ${work}`);
  expect(contents(project.project)).toEqual(contents(project.path('../copy')));
});

test.each([
  ['a notebook is renamed under a filter that strips outputs', STRIPS_OUTPUTS, 'mv a.nb b.nb', ['a.nb', 'b.nb']],
  ['such a notebook is edited', STRIPS_OUTPUTS, 'sed -i s/code/more/ a.nb', ['a.nb']],
  [
    'a CRLF file is renamed under text=auto',
    "echo '* text=auto' >.gitattributes; printf '1\\r\\n' >a.csv; save",
    'mv a.csv b.csv',
    ['a.csv', 'b.csv'],
  ],
  [
    'a private key is moved',
    'echo key >id_key; chmod 600 id_key; mkdir keys',
    'mv id_key keys/',
    ['id_key', 'keys/id_key'],
  ],
  ['a name is not UTF-8', 'save', `echo 1 >"$(printf 'caf\\351')"`, ['caf\uFFFD']],
  ['a folder is made read-only', 'save', 'mkdir d; echo 1 >d/f; chmod 555 d', ['d/f']],
])('nothing is lost when %s', async (_what, setup, work, files) => {
  expect(await new Project(setup).roundTrip(work)).toEqual(files);
});

test.each([
  ['moved', 'mv draft.md archive/'],
  ['copied and deleted', 'cp draft.md archive/kept.md; rm draft.md'],
  ['edited and moved', 'sed -i s/only/last/ draft.md; mv draft.md archive/'],
  ['moved and written anew', 'mv draft.md archive/; echo new >draft.md'],
  ['moved with its folder', 'mkdir notes; mv draft.md notes; mv notes archive/'],
])('a file that is %s into an ignored folder goes along', async (_how, work) => {
  const project = new Project('echo archive/ >.gitignore; save; echo only copy >draft.md');
  expect(await project.roundTrip(`mkdir archive; ${work}`)).toContain('draft.md');
  expect(project.sh('grep -r copy archive')).toContain('copy');
});

test('other ignored files are named, and not applied', async () => {
  const project = new Project(
    'echo dist >.gitignore; echo node_modules >>.git/info/exclude; save; mkdir node_modules; echo 1 >node_modules/a',
  );
  const work =
    'mkdir dist .cache; echo 1 >dist/a; echo 2 >node_modules/a; echo "*" >.cache/.gitignore; echo 1 >new; rm -rf .git';
  expect(await project.job(work, '--apply')).toMatchObject({
    changes: { files: ['new'] },
    note: 'not kept, as git ignores it: .cache/.gitignore, dist/, node_modules/',
  });
  expect(project.sh('ls -A; cat node_modules/a')).toBe('.git\n.gitignore\nnew\nnode_modules\n1\n');
});

test("new files have the caller's umask, not the coordinator's", async () => {
  const project = new Project('save');
  const delegate = (umask: string, file: string) => {
    project.write('../tasks.json', [{ run: `mkdir ${file}.d; echo x >${file}` }]);
    project.sh(`umask ${umask}; node ${BIN} delegate 'make a file' --tasks ../tasks.json --apply`);
  };
  delegate('000', 'open');
  delegate('077', 'private');
  expect(contents(project.project)).toEqual({
    open: '666 x\n',
    'open.d/': '777',
    private: '600 x\n',
    'private.d/': '700',
  });
});

test.skipIf(process.getuid?.() === 0)('a folder that a task makes unreadable is not taken as deleted', async () => {
  const project = new Project('mkdir d; echo 1 >d/f; save');
  const job = await project.job('chmod 600 d', '--apply');
  project.sh(`chmod -R u+rwx '${project.state}'`);
  expect(job.note).toMatch(/could not be saved.*EACCES/);
  expect(project.read('d/f')).toBe('1\n');
});

test.runIf(hasExfat && process.getuid?.() === 0 && existsSync('/dev/loop-control'))(
  'a rename that changes only the case arrives on a disk that ignores case',
  async () => {
    const project = new Project();
    const device = project
      .sh('truncate -s 20M ../disk; /sbin/mkfs.exfat ../disk >/dev/null; /sbin/losetup --find --show ../disk')
      .trim();
    try {
      project.sh(`rm -r .git; /sbin/mount.exfat-fuse ${device} .`);
      project.sh('git init -q; echo 1 >button.js; mkdir parts; echo 2 >parts/a; save');
      const job = await project.job('git mv button.js Button.js; mv parts Parts', '--apply');
      expect([job.stderr, project.sh('ls . Parts; cat Button.js')]).toEqual([
        '',
        '.:\nButton.js\nParts\n\nParts:\na\n1\n',
      ]);
    } finally {
      project.sh(`umount --lazy '${project.project}'; /sbin/losetup --detach ${device}`, project.home);
    }
  },
);

describe.runIf(hasLfs)('Git LFS', () => {
  const SETUP = "git lfs install --skip-repo; git lfs track '*.bin'; echo one >a.bin; save";

  test("files have their content on both sides, and stay out of the checkout's .git", async () => {
    const project = new Project(`${SETUP}; echo two >b.bin`);
    const work = 'grep one a.bin; rm a.bin; git checkout a.bin; grep one a.bin; echo more >>a.bin; echo new >c.bin';
    expect(await project.roundTrip(work)).toEqual(['a.bin', 'c.bin']);
  });

  test.each([
    ['with pointers only', 'git show HEAD:a.bin >pointer; mv pointer a.bin; rm -r .git/lfs'],
    ['without the program', 'git config --global filter.lfs.process missing-program; touch a.bin'],
  ])('a clone %s works', async (_what, change) => {
    expect(await new Project(`${SETUP}; ${change}`).roundTrip('cp a.bin b.txt')).toEqual(['b.txt']);
  });
});

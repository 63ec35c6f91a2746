import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { contents, Project } from './project';

const KINDS: Record<string, [setup: string, work: string, files: string[]]> = {
  binary: ["printf '\\0\\1\\377' >a", "printf '\\0\\2\\376' >a; printf '\\0' >b", ['a', 'b']],
  rename: ['seq 50 >a', 'mkdir d; mv a d/b; echo 51 >>d/b', ['a', 'd/b']],
  deletion: ['mkdir -p d/e; echo 1 >d/e/a; echo 2 >b', 'rm -r d', ['d/e/a']],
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

describe.each(Object.entries(KINDS))('%s', (_kind, [setup, work, files]) => {
  test('comes back through apply', async () => {
    const project = new Project(`${setup}; save`);
    expect(await project.roundTrip(work)).toEqual(files);
  });

  test("comes back as a patch, whatever the person's settings", async () => {
    const project = new Project(`${setup}; save; ${DIFF_SETTINGS}`);
    const { from, workspace, sh } = await project.workspace();
    sh(work);
    await project.store.writePatch({ from, to: await workspace.capture() }, join(project.folder, 'patch'));
    project.sh('git apply ../patch');
    expect(contents(project.project)).toEqual(contents(workspace.folder));
  });
});

test.runIf(process.platform === 'linux')('a name that is not UTF-8 keeps its bytes', async () => {
  const project = new Project('save');
  await project.store.apply(await project.change(`echo 1 >"$(printf 'caf\\351')"`));
  expect(project.sh('git status --porcelain')).toBe('?? "caf\\351"\n');
});

test('attributes that arrive with a change govern its files', async () => {
  const project = new Project("echo '# none' >.gitattributes; save");
  await project.roundTrip("echo '*.bat eol=crlf' >.gitattributes; printf '1\\r\\n' >a.bat");
  expect(project.read('a.bat')).toBe('1\r\n');
});

test('what the checkout ignores, the workspace ignores', async () => {
  const project = new Project(`echo dist >.gitignore; echo node_modules >>.git/info/exclude; save
    mkdir -p ~/.config/git; echo '*.swp' >~/.config/git/ignore; echo secret >dist`);
  const { from, workspace, sh } = await project.workspace();
  expect(sh('ls')).toBe('');
  expect(sh('mkdir node_modules; touch node_modules/a a.swp dist; git status --porcelain')).toBe('');
  sh('rm -rf .git');
  expect(await workspace.capture()).toBe(from);
});

const hasLfs = spawnSync('git', ['lfs', 'version']).status === 0;

test.runIf(hasLfs)('Git LFS files have their content on both sides, and stay out of the checkout’s .git', async () => {
  const project = new Project(
    "git lfs install --skip-repo; git lfs track '*.bin'; echo one >a.bin; save; echo two >b.bin",
  );
  const files = await project.roundTrip('grep one a.bin; grep two b.bin; echo more >>a.bin; echo new >c.bin');
  expect(files).toEqual(['a.bin', 'c.bin']);
});

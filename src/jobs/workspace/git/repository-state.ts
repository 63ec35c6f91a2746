import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type Environment, homeFolder } from '../../../common/environment';
import { expandPath } from '../../../common/files/paths';
import type { Commit } from '../../../contract/changes';
import { readable } from '../disk/names';
import { type GitFolders, personsGit } from './checkout';
import { type Git, NO } from './git';

/** All that git's answers in a checkout or a submodule depend on, besides the files and the objects. */
export interface RepositoryState extends GitFolders {
  /** The repository's folder in the checkout, as a name. */
  prefix: string;
  head?: Commit;
  /** The objects that its refs and staged changes start from. */
  tips: string[];
  config: [key: string, value: string][];
  /** Its ignore rules that aren't in a `.gitignore`. */
  excludes: string;
  /** Files for a copy's `.git`, in base64. */
  files: Record<string, string>;
  /** Git distrusts what the index says of files that are as new as the index, so a copy must not look newer. */
  indexSeconds?: number;
}

// The stash and tools' own refs are left out, since their commits may hold untracked files.
const COPIED_REFS = ['refs/heads', 'refs/tags', 'refs/remotes', 'refs/notes', 'refs/replace'];
const WORKTREE_FILES = /^(?:index|sharedindex\.\w+|(?:ORIG|MERGE|CHERRY_PICK|REVERT)_HEAD|MERGE_MSG)$/;
/** Settings that say where to connect, how to sign in, what to run unasked, or where the repository's parts lie. */
const NOT_COPIED =
  /^(?:(?:credential|https?|url|include|includeif|alias|extensions|safe|hook|sendemail)\.|remote\.(?!.*\.fetch$)|lfs\.(?:.*url|storage)$|branch\..*\.pushremote$|core\.(?:repositoryformatversion|worktree|sshcommand|askpass|gitproxy)$)/;

export async function readRepositoryState(
  top: string,
  prefix: string,
  folders: GitFolders,
  env: Environment,
): Promise<RepositoryState> {
  const git = personsGit(top, env).with({ answers: [NO] });
  const [branch, head, refs, config] = await Promise.all([
    git.run('symbolic-ref', '--quiet', 'HEAD'),
    git.run('rev-parse', '--quiet', '--verify', 'HEAD'),
    git.lines('for-each-ref', '--format=%(objectname) %(refname) %(symref)', ...COPIED_REFS),
    readConfig(git),
  ]);
  const { gitFolder, commonFolder } = folders;
  const files: Record<string, string> = {
    ...filesIn(gitFolder, [
      ...readdirSync(gitFolder).filter((name) => WORKTREE_FILES.test(name)),
      'info/sparse-checkout',
    ]),
    ...filesIn(commonFolder, ['shallow', 'info/attributes']),
    ...refFiles(refs),
    HEAD: btoa(branch ? `ref: ${branch}\n` : `${head}\n`),
  };
  const indexTime = statSync(join(gitFolder, 'index'), { throwIfNoEntry: false })?.mtimeMs;
  const tips = [head, atob(files.MERGE_HEAD ?? '').trim(), ...refs.map((ref) => ref.split(' ')[0] ?? '')];
  return {
    ...folders,
    prefix,
    head: head || undefined,
    tips: [...new Set([...tips.filter(Boolean), ...(await stagedObjects(git, head))])],
    config: config.filter(([key]) => !NOT_COPIED.test(key)).map(withoutAddress),
    excludes: readExcludes(top, commonFolder, new Map(config), env),
    files,
    indexSeconds: indexTime && Math.floor(indexTime / 1000),
  };
}

async function readConfig(git: Git): Promise<[string, string][]> {
  return (await git.records('config', '-z', '--list')).map((record) => {
    const [key = '', ...lines] = readable(record).split('\n');
    return [key, lines.length > 0 ? lines.join('\n') : 'true'];
  });
}

// A submodule's address may hold a password. Git takes a submodule as set up if it has an address or is marked active.
function withoutAddress([key, value]: [string, string]): [string, string] {
  return /^submodule\..*\.url$/.test(key) ? [key.replace(/url$/, 'active'), 'true'] : [key, value];
}

function refFiles(refs: string[]): Record<string, string> {
  const parsed = refs.map((ref) => ref.split(' '));
  const packed = parsed.flatMap(([id, name, target]) => (target ? [] : `${id} ${name}\n`));
  const symbolic = parsed.flatMap(([, name = '', target]) =>
    target ? [[readable(name), btoa(`ref: ${target}\n`)]] : [],
  );
  return { 'packed-refs': btoa(packed.join('')), ...Object.fromEntries(symbolic) };
}

async function stagedObjects(git: Git, head: string): Promise<string[]> {
  const records = head
    ? await git.records('diff-index', '--cached', '--raw', '-z', '--no-renames', head)
    : await git.records('ls-files', '--stage', '-z');
  return records.flatMap((record) => /^(?::\d+ )?1[02]0\d{3} (?:\w+ )?(\w{40,64}) [\dAMT]/.exec(record)?.[1] ?? []);
}

function readExcludes(top: string, commonFolder: string, config: Map<string, string>, env: Environment): string {
  const home = homeFolder(env);
  const usual = join(env.XDG_CONFIG_HOME || join(home, '.config'), 'git', 'ignore');
  const files = [
    expandPath(config.get('core.excludesfile') ?? usual, top, home),
    join(commonFolder, 'info', 'exclude'),
  ];
  const present = files.filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile());
  return present.map((file) => `${readFileSync(file, 'latin1')}\n`).join('');
}

function filesIn(folder: string, names: string[]): Record<string, string> {
  const present = names.filter((name) => existsSync(join(folder, name)));
  return Object.fromEntries(present.map((name) => [name, readFileSync(join(folder, name), 'base64')]));
}

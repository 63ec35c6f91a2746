import { getsUnlessGivenValue, judgeGitApply, judgeGitSettings, judgeGitShow, listsUnlessNamed } from '../judges/git';
import type { Names, Program, Table } from '../model/program';
import {
  CHANGES_REPOSITORY as CHANGES,
  GIT_REPORT,
  QUERIES,
  READS,
  RUNS_PROGRAM,
  SEARCHES,
  WRITES,
} from '../model/verdicts';
import { queriesWith } from './rows';

const HISTORY: Program = {
  does: GIT_REPORT,
  valued: '-S -G -L -n --grep --author --since --until',
  when: { '--output': WRITES },
};
const REF_FILTERS = '--contains --no-contains --merged --no-merged --points-at';

function reportsWith(subcommands: Names, bare = CHANGES): Program {
  return { does: CHANGES, bare, sub: { [subcommands]: HISTORY } };
}

const SUBCOMMANDS: Table = {
  'log whatchanged shortlog range-diff diff-tree diff-index diff-files rev-list': HISTORY,
  'status rev-parse merge-base describe name-rev ls-files ls-tree for-each-ref show-ref show-branch': GIT_REPORT,
  'check-ignore check-attr check-mailmap check-ref-format cherry count-objects var patch-id merge-tree': GIT_REPORT,
  'verify-commit verify-tag verify-pack show-index stripspace request-pull last-modified': GIT_REPORT,
  'ls-remote': { does: GIT_REPORT, when: { '--upload-pack --exec': RUNS_PROGRAM } },
  apply: { does: CHANGES, judge: judgeGitApply },
  'format-patch': { does: WRITES, when: { '--output': WRITES, '--stdout': GIT_REPORT } },
  'am rebase': { does: CHANGES, when: { '--show-current-patch': GIT_REPORT } },
  'interpret-trailers': { does: READS, when: { '--in-place': WRITES } },
  archive: { does: WRITES, when: { '-l --list': GIT_REPORT } },
  replace: { does: CHANGES, bare: GIT_REPORT, when: { '--convert-graft-file': CHANGES, '-l --list': GIT_REPORT } },
  'commit-graph multi-pack-index refs repo': reportsWith('verify list exists info structure'),
  diff: { ...HISTORY, when: { '--output': WRITES, '--no-index': READS } },
  show: { ...HISTORY, judge: judgeGitShow },
  'cat-file blame annotate': READS,
  grep: { does: SEARCHES, valued: '-e -f', when: { '-O --open-files-in-pager': RUNS_PROGRAM } },
  fsck: { does: GIT_REPORT, when: { '--lost-found': WRITES } },
  'hash-object': { does: GIT_REPORT, when: { '-w': CHANGES } },
  branch: {
    does: CHANGES,
    valued: '--sort --format',
    when: {
      '-d -D --delete -m -M --move -c -C --copy -f --force -u --set-upstream-to --unset-upstream --edit-description':
        CHANGES,
    },
    judge: listsUnlessNamed(`-l --list -a --all -r --remotes ${REF_FILTERS}`),
  },
  tag: {
    does: CHANGES,
    valued: '--sort --format -m --message -F',
    when: { '-d --delete -a --annotate -s --sign -f --force -m --message': CHANGES },
    judge: listsUnlessNamed(`-l --list -n -v --verify ${REF_FILTERS}`),
  },
  config: {
    does: CHANGES,
    valued: '-f --file --blob --type --default',
    when: {
      '--unset --unset-all --add --replace-all --rename-section --remove-section -e --edit': CHANGES,
      '--get --get-all --get-regexp --get-urlmatch --get-color --get-colorbool -l --list': GIT_REPORT,
    },
    judge: getsUnlessGivenValue,
  },
  'symbolic-ref': { does: CHANGES, when: { '-d --delete': CHANGES }, judge: getsUnlessGivenValue },
  reflog: { ...HISTORY, sub: { 'expire delete drop write': CHANGES } },
  remote: reportsWith('show get-url', GIT_REPORT),
  stash: { ...reportsWith('list show'), valued: '-m --message' },
  'worktree sparse-checkout': reportsWith('list check-rules'),
  submodule: reportsWith('status summary', GIT_REPORT),
  notes: { ...reportsWith('list show get-ref', GIT_REPORT), valued: '--ref' },
  bisect: reportsWith('log terms'),
  rerere: reportsWith('status diff remaining'),
  bundle: reportsWith('verify list-heads'),
  lfs: { does: CHANGES, sub: { 'ls-files status env locks': HISTORY, track: { does: CHANGES, bare: GIT_REPORT } } },
  'commit merge': { does: CHANGES, valued: '-m --message -F --file' },
};

/** Git, and the other version control tools. */
export const VERSION_CONTROL: Table = {
  git: {
    does: CHANGES,
    bare: GIT_REPORT,
    version: '-v',
    valued: '-C -c --git-dir --work-tree --namespace --config-env',
    ownOptions: true,
    judge: judgeGitSettings,
    sub: SUBCOMMANDS,
  },
  'hg sl jj svn': {
    does: CHANGES,
    valued: '-R --repository --cwd',
    sub: {
      'status st log diff show info summary root identify heads branches tags paths list ls manifest files parents incoming outgoing id evolog':
        QUERIES,
      'bookmark op operation file workspace config': queriesWith('list log show get', CHANGES),
      'cat blame annotate': READS,
    },
  },
};

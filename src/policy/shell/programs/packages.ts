import { guessesTask } from '../judges/tasks';
import { runsScriptIn, wrapsAfter } from '../judges/wrappers';
import { has } from '../model/options';
import type { Program, Table } from '../model/program';
import { BUILDS, FORMATS, INSTALLS, QUERIES, RUNS_PROGRAM, RUNS_TASK, TESTS, WRITES } from '../model/verdicts';
import { INTERPRETER, listsOrQueriesWith, queriesIf, queriesWhenBare, queriesWith, TASK, wrapper } from './rows';

const VERSION_QUERIES = 'list ls ls-remote current versions which where whence prefix root doctor latest info shims';

/** To mise, any word that is not a subcommand names a task of the project. */
const MISE: Program = {
  does: RUNS_TASK,
  stops: true,
  valued: '-C --cd -E --env -j --jobs',
  fallback: guessesTask,
  sub: {
    [`${VERSION_QUERIES} outdated search registry tool bin-paths env e dr`]: QUERIES,
    'run r watch w': TASK,
    'exec x': { does: RUNS_PROGRAM, valued: '-c --command', judge: runsScriptIn('-c --command', wrapsAfter('--')) },
    'tasks t': { does: WRITES, bare: QUERIES, sub: { 'ls info deps validate': QUERIES, 'run r': TASK } },
    'config cfg settings plugins p backends b': listsOrQueriesWith('ls list ls-remote get'),
    'install i install-into use u unuse uninstall rm remove upgrade up prune link ln lock sync reshim self-update implode cache':
      INSTALLS,
    'set unset trust generate gen edit': WRITES,
    fmt: FORMATS,
  },
};

/** System package managers and version managers. */
export const PACKAGES: Table = {
  brew: {
    does: INSTALLS,
    version: '-v',
    when: { '--prefix --cellar --caskroom --repository --repo --cache --env --config --taps -S': QUERIES },
    sub: {
      'list ls info abv search outdated deps uses leaves desc config doctor dr cat log missing options linkage livecheck':
        QUERIES,
      'formula formulae casks command commands tap-info which-formula shellenv': QUERIES,
      'services analytics developer': listsOrQueriesWith('list ls info state'),
      bundle: queriesWith('check list env'),
      tap: { ...queriesWhenBare(), when: { '--repair': INSTALLS } },
    },
  },
  'apt apt-get apt-mark aptitude apt-file': {
    ...queriesWith('list show info search policy depends rdepends changelog why showsrc showhold showmanual showauto'),
    version: '-v',
    valued: '-o --option -t --target-release -c',
  },
  'apt-cache': { does: QUERIES, sub: { gencaches: WRITES } },
  'dpkg-query': QUERIES,
  dpkg: queriesIf(
    '-l --list -L --listfiles -s --status -S --search -I --info -c --contents --get-selections --print-architecture --print-foreign-architectures --compare-versions -C --audit --verify -p --print-avail',
  ),
  rpm: { does: INSTALLS, when: { '--pipe': RUNS_PROGRAM, '-q --query -V --verify': QUERIES } },
  'dnf yum zypper apk snap flatpak port winget choco scoop conan vcpkg': queriesWith(
    'list info show search find provides repolist repoquery check-update policy installed outdated whatprovides deplist se list-updates connections remotes',
  ),
  'pacman yay paru': {
    does: INSTALLS,
    judge: (call) => {
      const searches = (has(call, '-F') || (has(call, '-S') && has(call, '-s -i -l -g'))) && !has(call, '-y -u -c');
      return searches || has(call, '-Q --query') ? { verdict: QUERIES } : undefined;
    },
  },
  nix: {
    does: INSTALLS,
    valued: '--extra-experimental-features',
    sub: {
      'search path-info why-depends log show-config': QUERIES,
      'profile registry config derivation': queriesWith('show info list history'),
      flake: { does: INSTALLS, sub: { 'show metadata info': QUERIES, check: TESTS } },
      'develop shell': { does: RUNS_PROGRAM, stops: true, judge: wrapsAfter('-c --command') },
      'run eval': INTERPRETER,
      build: BUILDS,
      fmt: FORMATS,
    },
  },
  'nix-env nix-store': queriesIf('-q --query'),
  'nix-shell': { does: INSTALLS, valued: '--run --command', judge: runsScriptIn('--run --command') },
  'nix-build nixos-rebuild home-manager': INSTALLS,
  mise: MISE,
  'asdf pyenv rbenv nodenv goenv jenv rvm sdk': {
    does: INSTALLS,
    stops: true,
    sub: {
      [`${VERSION_QUERIES} version-name`]: QUERIES,
      'global local': { ...queriesWhenBare(), when: { '--unset': INSTALLS } },
      plugin: queriesWith('list'),
      install: queriesIf('-l --list -L --list-all'),
      exec: wrapper(),
    },
  },
};

import { has } from '../options';
import type { Table } from '../program';
import { INSTALLS, QUERIES } from '../verdicts';
import { INTERPRETER, listsOrQueriesWith, queriesIf, queriesWith } from './rows';

/** System package managers and version managers. */
export const PACKAGES: Table = {
  brew: {
    does: INSTALLS,
    version: '-v',
    when: { '--prefix --cellar --repository --cache --env': QUERIES },
    sub: {
      'list ls info abv search outdated deps uses leaves desc config doctor cat': QUERIES,
      services: listsOrQueriesWith('list info'),
      tap: { does: INSTALLS, bare: QUERIES },
    },
  },
  'apt apt-get apt-mark aptitude': {
    ...queriesWith('list show search policy depends rdepends showhold showmanual'),
    version: '-v',
  },
  'apt-cache dpkg-query': QUERIES,
  dpkg: queriesIf(
    '-l --list -L --listfiles -s --status -S --search -I --info -c --contents --get-selections --print-architecture',
  ),
  rpm: queriesIf('-q --query'),
  'dnf yum zypper apk snap flatpak port winget choco scoop conan vcpkg': queriesWith(
    'list info show search find provides repolist repoquery check-update policy installed outdated',
  ),
  'pacman yay paru': {
    does: INSTALLS,
    judge: (call) => {
      const searches = has(call, '-S') && has(call, '-s -i -l') && !has(call, '-y -u');
      return searches || has(call, '-Q --query') ? { verdict: QUERIES } : undefined;
    },
  },
  nix: {
    does: INSTALLS,
    valued: '--extra-experimental-features',
    sub: {
      'search path-info why-depends log show-config': QUERIES,
      'flake profile registry config derivation': queriesWith('show metadata info list history'),
      'run develop shell eval': INTERPRETER,
    },
  },
  'nix-env nix-store': queriesIf('-q --query'),
  'nix-build nix-shell nixos-rebuild home-manager': INSTALLS,
  'asdf mise pyenv rbenv nodenv goenv jenv rvm sdk': {
    ...queriesWith('list ls ls-remote current versions which where whence prefix root doctor'),
    stops: true,
  },
};

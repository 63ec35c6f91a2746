import { guessesTask, queriesWithTasks } from '../judges/tasks';
import type { Table } from '../model/program';
import { BUILDS, LISTS, QUERIES } from '../model/verdicts';
import { queriesWith, TASK } from './rows';

/** Build systems, task runners and compilers. */
export const BUILD: Table = {
  'make gmake': { does: BUILDS, version: '-v', valued: '-C -f --directory --file -I', judge: guessesTask },
  'just task mage mask earthly pants': {
    ...TASK,
    valued: '-f --justfile -d --dir --working-directory -t --taskfile',
    when: { '-l --list --list-all --summary --show --dump --evaluate --variables --groups': QUERIES },
  },
  'mvn mvnw mvnd': {
    does: BUILDS,
    version: '-v',
    unbundled: true,
    valued: '-f --file -pl --projects -P -s -T',
    when: { '-DoutputFile -Doutput': BUILDS },
    judge: queriesWithTasks(/^(help:|dependency:(tree|list)$|versions:display-)/),
  },
  'gradle gradlew gradlew.bat': {
    does: BUILDS,
    version: '-v',
    valued: '-p --project-dir --configuration --dependency --task --group -x -P -D',
    when: { '--write-locks': BUILDS, '--status': QUERIES },
    judge: queriesWithTasks(/(^|:)(tasks|projects|properties|dependencies|dependencyInsight|buildEnvironment|help)$/),
  },
  'bazel bazelisk buck2': { ...queriesWith('query cquery aquery info targets', BUILDS), fallback: guessesTask },
  'sbt ant lein mill rebar3 dune ninja meson scons msbuild': { does: BUILDS, version: '', judge: guessesTask },
  'cmake autoconf automake autoreconf protoc buf hugo jekyll latexmk pdflatex wasm-pack goreleaser': BUILDS,
  'gcc g++ cc c++ clang clang++ gfortran nvcc': {
    does: BUILDS,
    unbundled: true,
    version: '-v -dumpversion -dumpmachine',
  },
  ar: { does: BUILDS, sub: { 't tv': LISTS } },
  'ld as strip javac kotlinc scalac swiftc ghc nim': BUILDS,
  'pkg-config pkgconf llvm-config': QUERIES,
};

import { guessesTask } from '../judges/tasks';
import { wrapsAfterOperand } from '../judges/wrappers';
import type { Program, Table } from '../model/program';
import {
  BUILDS,
  EDITS,
  FORMATS,
  INSPECTS,
  INSTALLS,
  LINTS,
  QUERIES,
  RUNS_PROGRAM,
  RUNS_TASK,
  TESTS,
  VERSION,
} from '../model/verdicts';
import { INTERPRETER, queriesIf, queriesUnless, queriesWhenBare, queriesWith, SETTINGS, TASK, wrapper } from './rows';

const CARGO: Program = {
  does: BUILDS,
  valued: '--manifest-path --config --color -Z -C',
  when: { '--list --explain': QUERIES },
  // `cargo +nightly tree` is `cargo tree`.
  judge: ({ args: [first, ...rest], does }) =>
    first?.value.startsWith('+') ? { verdict: does, wraps: [{ ...first, value: 'cargo' }, ...rest] } : undefined,
  sub: {
    'tree metadata search info locate-project pkgid verify-project read-manifest outdated': QUERIES,
    'test t nextest bench miri tarpaulin llvm-cov': TESTS,
    'check c clippy audit deny': LINTS,
    'fmt fix': FORMATS,
    install: queriesIf('--list'),
    'add remove update uninstall': INSTALLS,
    'run r': INTERPRETER,
    'make xtask': TASK,
    'config report': queriesWith('get future-incompatibilities', BUILDS),
  },
};

/** Rust, Go, Ruby, PHP, .NET, the JVM, the BEAM, Swift, Dart and others. */
export const LANGUAGES: Table = {
  cargo: CARGO,
  rustc: { does: BUILDS, version: '-V -vV -Vv', when: { '--version': VERSION, '--print --explain': QUERIES } },
  rustup: {
    does: INSTALLS,
    sub: {
      'show which check': QUERIES,
      'toolchain target component override': queriesWith('list'),
      default: queriesWhenBare(),
      run: wrapper('', wrapsAfterOperand),
    },
  },
  go: {
    does: BUILDS,
    unbundled: true,
    valued: '-C',
    sub: {
      version: VERSION,
      'doc list': queriesUnless('-toolexec -http', RUNS_PROGRAM),
      env: queriesUnless('-w -u'),
      'mod work': { does: INSTALLS, sub: { 'graph why verify': QUERIES, edit: queriesIf('-json -print') } },
      test: TESTS,
      vet: LINTS,
      'fmt fix': FORMATS,
      'get install': INSTALLS,
      'run tool': INTERPRETER,
    },
  },

  'ruby perl': { ...INTERPRETER, version: '-v -V', attached: '-M -I -r', when: { '-i': EDITS } },
  'lua luajit julia': { ...INTERPRETER, version: '-v -V' },
  gem: {
    ...queriesWith('list search info which contents dependency env environment outdated specification'),
    version: '-v',
  },
  'bundle bundler': {
    does: INSTALLS,
    version: '-v',
    sub: {
      'list show info outdated check platform env doctor licenses': QUERIES,
      config: { ...SETTINGS, bare: QUERIES },
      exec: wrapper(),
    },
  },
  'rake rails': { ...TASK, version: '-v -V', when: { '-T --tasks -D --describe -P --prereqs': QUERIES } },
  php: { ...INTERPRETER, version: '-v', when: { '-m -i --ini --ri': INSPECTS, '-l': LINTS }, sub: { artisan: TASK } },
  composer: {
    does: RUNS_TASK,
    valued: '-d --working-dir',
    stops: true,
    fallback: guessesTask,
    sub: {
      'show info outdated why why-not depends prohibits licenses search validate audit status list diagnose suggests fund check-platform-reqs':
        QUERIES,
      'install i update u upgrade require remove reinstall init create-project dump-autoload global self-update':
        INSTALLS,
      config: queriesIf('-l --list'),
      'run run-script': { ...TASK, when: { '-l --list': QUERIES } },
      exec: wrapper(),
    },
  },

  dotnet: {
    does: BUILDS,
    stops: true,
    when: { '--info --list-sdks --list-runtimes': QUERIES },
    sub: {
      list: QUERIES,
      'tool workload nuget package reference new': queriesWith('list search'),
      sln: {
        does: BUILDS,
        judge: ({ operands }) => (operands.at(-1)?.value === 'list' ? { verdict: QUERIES } : undefined),
      },
      'test vstest': TESTS,
      'run watch': TASK,
      format: FORMATS,
      'build restore publish pack clean add remove': BUILDS,
    },
  },
  'java kotlin scala groovy clojure clj jshell': { ...INTERPRETER, unbundled: true },
  mix: {
    ...queriesWith('deps deps.tree app.tree hex.info hex.outdated hex.search hex.audit', BUILDS),
    version: '-v',
    fallback: guessesTask,
  },
  'elixir iex erl escript': { ...INTERPRETER, version: '-v' },
  swift: {
    ...INTERPRETER,
    fallback: guessesTask,
    sub: { package: queriesWith('describe show-dependencies dump-package', BUILDS), build: BUILDS, test: TESTS },
  },
  xcodebuild: {
    does: BUILDS,
    unbundled: true,
    valued: '-scheme -project -workspace -destination -configuration -sdk',
    when: { '-list -showsdks -showBuildSettings -showdestinations': QUERIES },
    judge: guessesTask,
  },
  xcrun: { ...wrapper('--sdk'), when: { '-f --find --show-sdk-path --show-sdk-version': QUERIES } },
  'xcode-select': queriesIf('-p --print-path'),
  simctl: queriesWith('list', BUILDS),
  adb: { ...queriesWith('devices get-state get-serialno', BUILDS), valued: '-s' },
  pod: queriesWith('list search outdated env'),
  'dart flutter': {
    ...INTERPRETER,
    sub: {
      'devices info': QUERIES,
      doctor: queriesUnless('--android-licenses'),
      pub: queriesWith('deps outdated'),
      test: TESTS,
      analyze: LINTS,
      'format fix': FORMATS,
      'build compile': BUILDS,
    },
  },
  zig: { ...queriesWith('env targets', BUILDS), fallback: guessesTask },
  'cabal stack opam ghcup nimble luarocks': {
    does: BUILDS,
    fallback: guessesTask,
    sub: { 'list ls info show path search outdated': QUERIES, exec: wrapper() },
  },
  'R Rscript runghc ocaml racket tclsh': INTERPRETER,

  'rspec phpunit pest cucumber bats ctest gotestsum': { does: TESTS, version: '' },
  'golangci-lint staticcheck govulncheck rubocop standardrb phpstan psalm phpcs swiftlint ktlint detekt clang-tidy cppcheck':
    LINTS,
  'shellcheck hadolint yamllint actionlint tflint semgrep trivy codespell pre-commit': LINTS,
  'rustfmt gofmt goimports gofumpt clang-format shfmt swiftformat php-cs-fixer stylua': FORMATS,
};

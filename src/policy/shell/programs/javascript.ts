import { guessesTask, guessesTaskIn } from '../judges/tasks';
import { judgeNode, runsPackage, wrapsAfterVersion } from '../judges/wrappers';
import type { Program, Table } from '../model/program';
import {
  BUILDS,
  CHANGES_REMOTE,
  FORMATS,
  INSTALLS,
  LINTS,
  QUERIES,
  RUNS_TASK,
  TESTS,
  VERSION,
} from '../model/verdicts';
import { INTERPRETER, listsOrQueriesWith, queriesWith, SETTINGS, TASK, wrapper } from './rows';
import { ORCHESTRATOR } from './shell';

const RUNNER = wrapper('-p --package -c --call -w --workspace --prefix', runsPackage);

const SUBCOMMANDS: Table = {
  'view v info show ls list ll la outdated why explain search find query root prefix bin whoami ping fund doctor diff sbom':
    QUERIES,
  audit: {
    ...listsOrQueriesWith('signatures'),
    valued: '--audit-level --level --omit --include --groups',
    when: { '--fix': INSTALLS },
  },
  'config c pkg': SETTINGS,
  get: QUERIES,
  'cache store': queriesWith('ls list dir path status'),
  'dist-tag dist-tags owner access token team org licenses global profile': queriesWith('ls list info dir bin get'),
  workspace: TASK,
  workspaces: { does: RUNS_TASK, sub: { 'list info': QUERIES, 'foreach run': TASK, focus: INSTALLS } },
  'install i ci add remove rm uninstall update up upgrade link unlink prune dedupe rebuild init create pack': INSTALLS,
  'publish unpublish deprecate login logout': CHANGES_REMOTE,
  'test t': TESTS,
  'exec x dlx': RUNNER,
  'run run-script': { ...TASK, bare: QUERIES, sub: { orchestrator: ORCHESTRATOR } },
  orchestrator: ORCHESTRATOR,
};

/** npm and the like, to which any word that is not a subcommand names a script of the project. */
const PACKAGE_MANAGER: Program = {
  does: RUNS_TASK,
  bare: INSTALLS,
  stops: true,
  version: '-v',
  valued:
    '--prefix -C --dir --cwd --filter -F --workspace --registry --loglevel --cache --userconfig --tag --otp --location --reporter',
  fallback: guessesTask,
  sub: SUBCOMMANDS,
};

/** JavaScript and TypeScript. */
export const JAVASCRIPT: Table = {
  'node nodejs': {
    ...INTERPRETER,
    version: '-v',
    valued: '-r --require --import --loader --env-file --run',
    when: { '--test': TESTS, '-c --check': LINTS },
    judge: judgeNode,
  },
  'tsx ts-node nodemon zx': { ...INTERPRETER, version: '-v' },
  'npx bunx pnpx': { ...RUNNER, version: '-v' },
  npm: { ...PACKAGE_MANAGER, stops: undefined, valued: `${PACKAGE_MANAGER.valued} -w` },
  pnpm: PACKAGE_MANAGER,
  yarn: {
    ...PACKAGE_MANAGER,
    sub: {
      ...SUBCOMMANDS,
      version: INSTALLS,
      versions: VERSION,
      plugin: queriesWith('list runtime'),
      npm: queriesWith('info audit whoami', CHANGES_REMOTE),
    },
  },
  bun: { ...PACKAGE_MANAGER, sub: { ...SUBCOMMANDS, pm: queriesWith('ls bin view whoami hash untrusted') } },
  deno: {
    ...INTERPRETER,
    version: '-v -V',
    sub: {
      'info doc types outdated': { does: QUERIES, when: { '--html --output -u --update': BUILDS } },
      'test bench': TESTS,
      'lint check': LINTS,
      fmt: FORMATS,
      'add install cache compile': INSTALLS,
      'run task': TASK,
    },
  },
  'nvm fnm volta n': {
    does: INSTALLS,
    version: '-v -V',
    sub: {
      'ls list ls-remote list-remote current which': QUERIES,
      exec: wrapper('--using', wrapsAfterVersion),
      run: wrapper('--node --npm --yarn --pnpm --env'),
    },
  },
  corepack: {
    does: INSTALLS,
    version: '-v',
    stops: true,
    judge: (call) =>
      /^(npm|npx|pnpm|pnpx|yarn)(@|$)/.test(call.operands[0]?.value ?? '') ? runsPackage(call) : undefined,
  },
  'tsc tsgo vue-tsc': { does: BUILDS, version: '-v', when: { '--showConfig': QUERIES, '--noEmit': LINTS } },
  'jest vitest mocha ava playwright cypress karma c8 nyc': TESTS,
  'eslint biome oxlint stylelint markdownlint knip svelte-check': { does: LINTS, version: '-v -V' },
  'prettier dprint': { does: FORMATS, version: '-v -V' },
  'vite webpack rollup esbuild parcel tsup swc babel next nuxt astro ng tailwindcss expo react-native prisma': {
    does: BUILDS,
    version: '-v -V',
  },
  'nx lerna turbo moon rush': {
    does: RUNS_TASK,
    valued: '--filter -F --scope',
    fallback: guessesTask,
    sub: {
      'show list ls report query changed info': QUERIES,
      'run-many affected': {
        ...TASK,
        stops: false,
        valued: '-t --target --targets',
        judge: guessesTaskIn('-t --target --targets'),
      },
      'version publish release': CHANGES_REMOTE,
    },
  },
  'gulp grunt run-s run-p npm-run-all nr': TASK,
};

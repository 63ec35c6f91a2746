import { guessesTask } from '../judges/tasks';
import { judgeNode, runsPackage } from '../judges/wrappers';
import type { Program, Table } from '../program';
import { BUILDS, CHANGES_REMOTE, FORMATS, INSTALLS, LINTS, QUERIES, RUNS_CODE, TESTS, VERSION } from '../verdicts';
import { INTERPRETER, listsOrQueriesWith, queriesWith, SETTINGS, TASK, wrapper } from './rows';
import { ORCHESTRATOR } from './shell';

const RUNNER = wrapper('-p --package -c --call -w --workspace --prefix', runsPackage);

const SUBCOMMANDS: Table = {
  'view v info show ls list ll la outdated why explain search find query root prefix bin whoami ping fund doctor diff':
    QUERIES,
  audit: { ...listsOrQueriesWith('signatures'), when: { '--fix': INSTALLS } },
  'config c pkg': SETTINGS,
  get: QUERIES,
  'cache store': queriesWith('ls list dir path status'),
  'dist-tag owner access token team org licenses workspaces global': queriesWith('ls list info dir bin'),
  'install i ci add remove rm uninstall update up upgrade link unlink prune dedupe rebuild init create pack': INSTALLS,
  'publish unpublish deprecate login logout': CHANGES_REMOTE,
  'test t': TESTS,
  'exec x dlx': RUNNER,
  'run run-script': { ...TASK, bare: QUERIES, sub: { orchestrator: ORCHESTRATOR } },
  orchestrator: ORCHESTRATOR,
};

/** Any other word is a script of the project. */
const PACKAGE_MANAGER: Program = {
  does: RUNS_CODE,
  bare: INSTALLS,
  stops: true,
  version: '-v',
  valued: '--prefix -C --dir --cwd --filter -F --workspace --registry --loglevel',
  fallback: guessesTask,
  sub: SUBCOMMANDS,
};

/** JavaScript and TypeScript. */
export const JAVASCRIPT: Table = {
  'node nodejs': {
    ...INTERPRETER,
    version: '-v',
    valued: '-r --require --import --loader --env-file',
    when: { '--test': TESTS, '-c --check': LINTS },
    judge: judgeNode,
  },
  'tsx ts-node nodemon zx': { ...INTERPRETER, version: '-v' },
  'npx bunx pnpx': { ...RUNNER, version: '-v' },
  'cross-env': wrapper(),
  npm: { ...PACKAGE_MANAGER, stops: undefined, valued: `${PACKAGE_MANAGER.valued} -w` },
  pnpm: PACKAGE_MANAGER,
  yarn: {
    ...PACKAGE_MANAGER,
    sub: {
      ...SUBCOMMANDS,
      version: INSTALLS,
      versions: VERSION,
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
  'nvm fnm volta n corepack': { ...queriesWith('ls list ls-remote list-remote current which'), version: '-v -V' },
  'tsc tsgo vue-tsc': { does: BUILDS, version: '-v', when: { '--showConfig': QUERIES, '--noEmit': LINTS } },
  'jest vitest mocha ava playwright cypress karma c8 nyc': TESTS,
  'eslint biome oxlint stylelint markdownlint knip svelte-check': { does: LINTS, version: '-v -V' },
  'prettier dprint': { does: FORMATS, version: '-v -V' },
  'vite webpack rollup esbuild parcel tsup swc babel next nuxt astro ng tailwindcss expo react-native prisma': {
    does: BUILDS,
    version: '-v -V',
  },
  'nx lerna turbo': { ...queriesWith('show list ls report', BUILDS), fallback: guessesTask },
};

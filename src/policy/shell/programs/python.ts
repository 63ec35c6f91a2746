import { guessesTask, guessesTaskIn, judgePython } from '../judges/tasks';
import { runsTaskOrCommand } from '../judges/wrappers';
import type { Program, Table } from '../model/program';
import { BUILDS, CHANGES_REMOTE, FORMATS, INSTALLS, LINTS, QUERIES, TESTS, VERSION, WRITES } from '../model/verdicts';
import { INTERPRETER, queriesIf, queriesUnless, queriesWhenBare, queriesWith, SETTINGS, TASK, wrapper } from './rows';

const PIP: Program = {
  does: INSTALLS,
  valued: '--python --log --proxy --cache-dir --timeout --retries --cert',
  sub: {
    'show list freeze check index search inspect debug tree hash': QUERIES,
    config: SETTINGS,
    cache: queriesWith('dir info list'),
  },
};

const RUN = wrapper(
  '--with --with-requirements --from --spec -p --python --extra --group --package --project --directory --env-file -n --name -e --environment --cwd --only-group --no-group --with-editable --index --index-url --prefix --manifest-path',
  runsTaskOrCommand,
);

const EXPORT = queriesUnless('-o --output --output-file', WRITES);

/** Python. */
export const PYTHON: Table = {
  'python py pypy ipython': { ...INTERPRETER, version: '-V -VV', valued: '-W -X', attached: '-m', judge: judgePython },
  pip: PIP,
  uvx: RUN,
  uv: {
    does: INSTALLS,
    valued: '--directory --project --color --cache-dir --config-file',
    sub: {
      run: RUN,
      pip: { ...PIP, sub: { ...PIP.sub, compile: EXPORT } },
      'tree audit': QUERIES,
      export: EXPORT,
      lock: queriesIf('--check --check-exists --locked'),
      'cache self workspace': queriesWith('list dir size metadata'),
      python: {
        does: INSTALLS,
        sub: { 'list find dir': QUERIES, pin: { ...queriesWhenBare(), when: { '--rm': INSTALLS } } },
      },
      tool: { does: INSTALLS, sub: { 'list dir': QUERIES, run: RUN } },
      version: { does: INSTALLS, bare: QUERIES, when: { '--bump': INSTALLS } },
      build: BUILDS,
      check: LINTS,
      format: FORMATS,
      publish: CHANGES_REMOTE,
    },
  },
  'poetry pdm pipenv pipx hatch rye pixi': {
    does: INSTALLS,
    valued: '-C --directory -P --project --manifest-path',
    when: { '--venv --where --py': QUERIES },
    fallback: guessesTask,
    sub: {
      run: RUN,
      'show list info search check graph tree about environment outdated requirements': QUERIES,
      export: EXPORT,
      'env self task source cache python dep': queriesWith('info list show find'),
      config: queriesIf('--list'),
      version: { does: INSTALLS, bare: VERSION, when: { '-b --bump': INSTALLS } },
      'add remove install uninstall update upgrade inject': INSTALLS,
      publish: CHANGES_REMOTE,
    },
  },
  'conda mamba micromamba': {
    does: INSTALLS,
    sub: {
      run: RUN,
      'list info search repoquery compare': QUERIES,
      export: queriesUnless('-f --file', WRITES),
      env: { does: INSTALLS, sub: { list: QUERIES, export: { does: QUERIES, when: { '-f --file': INSTALLS } } } },
      config: { ...SETTINGS, when: { '--show --show-sources --get': QUERIES } },
    },
  },
  pipdeptree: QUERIES,
  'pytest py.test unittest behave': TESTS,
  coverage: { does: TESTS, sub: { 'report debug': QUERIES } },
  'tox nox': {
    does: TESTS,
    valued: '-e -s --session --sessions',
    when: { '-l --list --listenvs --list-sessions': QUERIES },
    judge: guessesTaskIn('-e -s --session --sessions'),
  },
  'poe invoke inv doit': { ...TASK, when: { '-l --list': QUERIES } },
  'mypy pyright basedpyright ty flake8 pylint bandit pycodestyle pip-audit': LINTS,
  ruff: { does: LINTS, sub: { 'rule config linter': QUERIES, format: FORMATS } },
  'black isort autopep8 yapf': FORMATS,
  'venv virtualenv pip-compile pip-sync twine maturin sphinx-build mkdocs': BUILDS,
  'jupyter uvicorn gunicorn flask django-admin alembic celery streamlit': INTERPRETER,
};

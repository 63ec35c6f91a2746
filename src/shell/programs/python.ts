import { judgePython } from '../judges/tasks';
import type { Program, Table } from '../program';
import { BUILDS, FORMATS, INSTALLS, LINTS, QUERIES, TESTS } from '../verdicts';
import { INTERPRETER, queriesIf, queriesWith, SETTINGS, wrapper } from './rows';

const PIP: Program = {
  does: INSTALLS,
  valued: '--python',
  sub: {
    'show list freeze check index search inspect debug tree': QUERIES,
    config: SETTINGS,
    cache: queriesWith('dir info list'),
  },
};

const RUN = wrapper(
  '--with --with-requirements --from --spec -p --python --extra --group --package --project --directory --env-file -n --name -e --environment --cwd',
);

/** Python. */
export const PYTHON: Table = {
  'python py pypy ipython': { ...INTERPRETER, version: '-V -VV', valued: '-W -X', attached: '-m', judge: judgePython },
  pip: PIP,
  uvx: RUN,
  uv: {
    does: INSTALLS,
    valued: '--directory --project',
    sub: {
      run: RUN,
      pip: PIP,
      tree: QUERIES,
      'python cache self': queriesWith('list find dir'),
      tool: { does: INSTALLS, sub: { 'list dir': QUERIES, run: RUN } },
      version: { does: INSTALLS, bare: QUERIES, when: { '--bump': INSTALLS } },
      build: BUILDS,
    },
  },
  'poetry pdm pipenv pipx hatch rye pixi': {
    does: INSTALLS,
    when: { '--venv --where': QUERIES },
    sub: {
      run: RUN,
      'show list info search check graph tree about environment': QUERIES,
      'env self': queriesWith('info list show find'),
      config: queriesIf('--list'),
      test: TESTS,
    },
  },
  'conda mamba micromamba': {
    does: INSTALLS,
    sub: {
      run: RUN,
      'list info search repoquery': QUERIES,
      env: { does: INSTALLS, sub: { list: QUERIES, export: { does: QUERIES, when: { '-f --file': INSTALLS } } } },
      config: { ...SETTINGS, when: { '--show --show-sources --get': QUERIES } },
    },
  },
  pipdeptree: QUERIES,
  'pytest py.test unittest tox nox coverage behave': TESTS,
  'mypy pyright basedpyright ty flake8 pylint bandit pycodestyle pip-audit': LINTS,
  ruff: { does: LINTS, sub: { 'rule config linter': QUERIES, format: FORMATS } },
  'black isort autopep8 yapf': FORMATS,
  'venv virtualenv pip-compile pip-sync twine maturin sphinx-build mkdocs': BUILDS,
  'jupyter uvicorn gunicorn flask django-admin alembic celery streamlit': INTERPRETER,
};

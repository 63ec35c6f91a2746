import type { Program, Table } from '../program';
import { BUILDS, CHANGES_REMOTE, CHANGES_SYSTEM, LINTS, QUERIES, RUNS_PROGRAM, WRITES } from '../verdicts';
import { queriesUnless, queriesWith } from './rows';

/** What follows the container's name is a command of its own, `--help` and all. */
const RUNS_INSIDE: Program = { does: RUNS_PROGRAM, stops: true };

const COMPOSE: Program = {
  does: CHANGES_SYSTEM,
  version: '-v',
  valued: '-f --file -p --project-name --profile --env-file --project-directory',
  ownOptions: true,
  sub: {
    'ps ls logs top images port stats events': QUERIES,
    config: queriesUnless('-o --output', WRITES),
    'build pull': BUILDS,
    'run exec': RUNS_INSIDE,
  },
};

const DOCKER_QUERIES = 'ps images logs inspect info history top stats port diff search events';

/** Containers and clusters. */
export const CONTAINERS: Table = {
  'docker podman nerdctl': {
    does: CHANGES_SYSTEM,
    version: '-v',
    valued: '-H --host -c --context --config -l --log-level',
    ownOptions: true,
    sub: {
      [DOCKER_QUERIES]: QUERIES,
      'container image volume network context system manifest buildx builder plugin node service stack secret config pod machine':
        queriesWith(`${DOCKER_QUERIES} ls list df du show services`, CHANGES_SYSTEM),
      compose: COMPOSE,
      'build pull': BUILDS,
      'run exec': RUNS_INSIDE,
    },
  },
  'docker-compose podman-compose': COMPOSE,
  'kubectl oc': {
    does: CHANGES_REMOTE,
    valued: '-n --namespace --context --kubeconfig --cluster --user -s --server --as --request-timeout',
    sub: {
      'get describe logs top explain events diff api-resources api-versions wait status whoami': QUERIES,
      'cluster-info': queriesUnless('--output-directory', WRITES),
      kustomize: queriesUnless('-o --output', WRITES),
      config: queriesWith('view current-context get-contexts get-clusters get-users', CHANGES_SYSTEM),
      'rollout auth plugin': queriesWith('status history can-i whoami list', CHANGES_REMOTE),
      'exec run debug': RUNS_INSIDE,
    },
  },
  helm: {
    does: CHANGES_REMOTE,
    valued: '-n --namespace --kube-context --kubeconfig',
    sub: {
      'list ls status get history show inspect search env': QUERIES,
      template: queriesUnless('--output-dir --post-renderer --dependency-update', BUILDS),
      'repo plugin dependency dep': queriesWith('list ls'),
      lint: LINTS,
    },
  },
  kustomize: { does: WRITES, sub: { build: queriesUnless('-o --output', WRITES) } },
  'minikube kind colima limactl vagrant multipass crictl skopeo flux': queriesWith(
    'status get list ls ip logs ps pods images info inspect list-tags',
    CHANGES_SYSTEM,
  ),
  stern: QUERIES,
  'kubectx kubens': { does: CHANGES_SYSTEM, bare: QUERIES },
};

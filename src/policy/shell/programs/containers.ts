import type { Program, Table } from '../model/program';
import { BUILDS, CHANGES_REMOTE, CHANGES_SYSTEM, LINTS, QUERIES, RUNS_PROGRAM, WRITES } from '../model/verdicts';
import { queriesUnless, queriesWhenBare, queriesWith } from './rows';

/** The words after the container's name are a command to run, so a `--help` there is not the tool's own. */
const RUNS_INSIDE: Program = { does: RUNS_PROGRAM, stops: true };

const COMPOSE: Program = {
  does: CHANGES_SYSTEM,
  version: '-v',
  valued: '-f --file -p --project-name --profile --env-file --project-directory --ansi --progress --parallel',
  ownOptions: true,
  sub: {
    'ps ls logs top images port stats events volumes': QUERIES,
    'config convert': queriesUnless('-o --output --lock-image-digests', WRITES),
    'build pull': BUILDS,
    'run exec': RUNS_INSIDE,
  },
};

const KUSTOMIZE_BUILD: Program = {
  does: QUERIES,
  when: { '-o --output': WRITES, '--enable-exec --enable-alpha-plugins --helm-command': RUNS_PROGRAM },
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
      'container image volume network context system manifest plugin node service stack secret config pod machine':
        queriesWith(`${DOCKER_QUERIES} ls list df show services tree exists`, CHANGES_SYSTEM),
      'buildx builder': {
        does: BUILDS,
        valued: '--builder',
        sub: {
          'ls du': QUERIES,
          inspect: queriesUnless('--bootstrap', CHANGES_SYSTEM),
          'history imagetools': queriesWith('ls inspect logs', CHANGES_SYSTEM),
        },
      },
      compose: COMPOSE,
      'build pull': BUILDS,
      'run exec': RUNS_INSIDE,
    },
  },
  'docker-compose podman-compose': COMPOSE,
  'kubectl oc': {
    does: CHANGES_REMOTE,
    valued:
      '-n --namespace --context --kubeconfig --cluster --user -s --server --as --as-group --token --cache-dir -v --request-timeout',
    sub: {
      'get describe logs top explain events diff api-resources api-versions wait status whoami projects options':
        QUERIES,
      apply: queriesWith('view-last-applied', CHANGES_REMOTE),
      'cluster-info': queriesUnless('--output-directory', WRITES),
      kustomize: KUSTOMIZE_BUILD,
      config: queriesWith('view current-context get-contexts get-clusters get-users', CHANGES_SYSTEM),
      'rollout auth plugin krew': queriesWith('status history can-i whoami list', CHANGES_REMOTE),
      'exec run debug': RUNS_INSIDE,
    },
  },
  helm: {
    does: CHANGES_REMOTE,
    valued: '-n --namespace --kube-context --kubeconfig --kube-token --kube-as-user',
    sub: {
      'list ls status get history hist show inspect search env verify': QUERIES,
      template: queriesUnless('--output-dir --post-renderer --dependency-update', BUILDS),
      'repo plugin dependency dep': queriesWith('list ls'),
      lint: LINTS,
    },
  },
  kustomize: { does: WRITES, sub: { build: KUSTOMIZE_BUILD } },
  'minikube kind colima limactl vagrant multipass crictl skopeo flux': {
    does: CHANGES_SYSTEM,
    valued: '-p --profile -n --namespace --context',
    sub: {
      'status global-status get list ls ip ps pods images info inspect list-tags stats events tree': QUERIES,
      logs: queriesUnless('--file', WRITES),
      'addons profile image node service box snapshot plugin config': queriesWith('list ls view get', CHANGES_SYSTEM),
    },
  },
  stern: QUERIES,
  'kubectx kubens': { ...queriesWhenBare(CHANGES_SYSTEM), when: { '-u --unset': CHANGES_SYSTEM } },
};

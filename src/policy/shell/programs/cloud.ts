import { judgeAws, judgeAz, judgeByVerb, judgeGcloud } from '../judges/cloud';
import { has } from '../model/options';
import type { Judge, Program, Table } from '../model/program';
import { CHANGES_REMOTE, FORMATS, INSTALLS, LINTS, QUERIES, TESTS, WRITES } from '../model/verdicts';
import { listsOrQueriesWith, queriesUnless, queriesWith } from './rows';

/** A tool with too many commands to list, which is judged by the verb in the call. */
function verbDriven(judge: Judge): Program {
  return {
    does: CHANGES_REMOTE,
    stops: false,
    valued:
      '--project --account --configuration --subscription --context --region --zone --format --filter --name -n --resource-group -g --query -o --output -a --app -m --method --scope --config -c --env',
    sub: {},
    fallback: (call) => {
      const effect = judge(call);
      return effect && has(call, '--file --output-file --out-file') ? { verdict: WRITES } : effect;
    },
  };
}

/** Cloud providers, hosting and infrastructure as code. */
export const CLOUD: Table = {
  aws: {
    does: CHANGES_REMOTE,
    valued:
      '--profile --region --output --endpoint-url --query --color --ca-bundle --cli-read-timeout --cli-connect-timeout --cli-binary-format',
    judge: judgeAws,
  },
  az: verbDriven(judgeAz),
  gcloud: verbDriven(judgeGcloud),
  'doctl hcloud flyctl fly vercel netlify wrangler heroku railway supabase argocd eksctl firebase vault consul nomad':
    verbDriven(judgeByVerb),
  'gsutil bq': queriesWith('ls cat du stat show head hash', CHANGES_REMOTE),
  'terraform tofu terragrunt': {
    does: CHANGES_REMOTE,
    version: '-v',
    unbundled: true,
    sub: {
      'show output graph': QUERIES,
      providers: { ...queriesWith('schema'), bare: QUERIES },
      'state workspace': queriesWith('list show pull', CHANGES_REMOTE),
      validate: LINTS,
      test: TESTS,
      fmt: FORMATS,
      'init get': INSTALLS,
    },
  },
  pulumi: {
    does: CHANGES_REMOTE,
    valued: '-C --cwd -s --stack',
    sub: {
      'whoami about logs': QUERIES,
      'stack config plugin': listsOrQueriesWith('ls output history get', CHANGES_REMOTE),
    },
  },
  'ansible-inventory ansible-doc': queriesUnless('--output', WRITES),
  'ansible ansible-playbook packer cdk sam serverless': CHANGES_REMOTE,
};

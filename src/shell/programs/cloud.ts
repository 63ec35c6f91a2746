import { queriesWithVerbs } from '../judges/tasks';
import type { Table } from '../program';
import { CHANGES_REMOTE, FORMATS, INSTALLS, LINTS, QUERIES, TESTS, WRITES } from '../verdicts';
import { queriesWith } from './rows';

const CHANGING_VERBS =
  'create delete destroy update set unset add remove rm deploy apply start stop restart ssh scp exec execute submit call cp mv import publish put enable disable';
const AWS_QUERY = /^(describe|list|get|head|batch-get|search|lookup|filter|validate|ls|scan|query|tail|wait)(-|$)/;
const AWS_DOWNLOAD = /^get-(object|object-torrent|export|sdk|job-output)$/;

/** Cloud providers, hosting and infrastructure as code. */
export const CLOUD: Table = {
  aws: {
    does: CHANGES_REMOTE,
    valued: '--profile --region --output --endpoint-url --query --color',
    judge: ({ operands }) => {
      const operation = operands[1]?.value ?? '';
      if (AWS_DOWNLOAD.test(operation)) return { verdict: WRITES };
      const asksForHelp = operands.length <= 3 && operands.at(-1)?.value === 'help';
      return asksForHelp || AWS_QUERY.test(operation) ? { verdict: QUERIES } : undefined;
    },
  },
  'gcloud az doctl hcloud flyctl fly vercel netlify wrangler heroku railway supabase argocd eksctl': {
    does: CHANGES_REMOTE,
    stops: false,
    valued: '--project --region --zone --format --filter --name -n --resource-group -g --query -o --output -a --app',
    sub: {},
    fallback: queriesWithVerbs(
      /^((list|show|describe)(-.+)?|get(-value|-iam-policy)?|ls|read|tail|cat|info|status|inspect|whoami)$/,
      CHANGING_VERBS,
    ),
  },
  'gsutil bq': queriesWith('ls cat du stat show head', CHANGES_REMOTE),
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
    sub: { 'whoami about logs': QUERIES, 'stack config': queriesWith('ls output history get', CHANGES_REMOTE) },
  },
  'vault consul nomad': queriesWith('status read list members', CHANGES_REMOTE),
  'ansible ansible-playbook packer cdk sam serverless firebase': CHANGES_REMOTE,
};

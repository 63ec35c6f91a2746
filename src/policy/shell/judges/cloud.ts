import { among, certainOperands, valuesOf } from '../model/options';
import type { Call, Effect } from '../model/program';
import { isChangingVerb } from '../model/verbs';
import { QUERIES, WRITES } from '../model/verdicts';

const QUERY_VERB = /^(list|show|describe|get|search|check)(-|$)|^(ls|read|tail|cat|view|inspect|whoami|exists|query)$/;
/** These words also name groups, as in `gcloud logging logs delete`, so they mean a query only if there is no verb. */
const QUERY_NOUNS = 'info status logs log history diff du wait validate lookup find members';
/** Verbs that sound like queries and save a file: a cluster's credentials, or a download. */
const SAVING_VERBS = 'get-credentials get-admin-kubeconfig get-contents';

const AWS_QUERY =
  /^(describe|list|get|head|batch-get|batch-describe|search|lookup|filter|validate|simulate|ls|scan|query|tail|wait|presign)(-|$)/;
const AWS_DOWNLOAD =
  /^get-(object|object-torrent|export|sdk|job-output|media|clip|thing-shadow|(latest-)?configuration|snapshot-block|package-version-asset)$/;

/** `aws SERVICE OPERATION`. */
export function judgeAws(call: Call): Effect | undefined {
  const words = commandWords(call);
  const [service, operation = '', source = '', target] = words;
  if (AWS_DOWNLOAD.test(operation)) return { verdict: WRITES };
  const printsObject = service === 's3' && operation === 'cp' && source.startsWith('s3://') && target === '-';
  const asksForHelp = words.length <= 3 && words.at(-1) === 'help';
  return printsObject || asksForHelp || AWS_QUERY.test(operation) ? { verdict: QUERIES } : undefined;
}

/** `az GROUP… VERB`, which takes names only through options, so that the last word before them is the verb. */
export function judgeAz(call: Call): Effect | undefined {
  const words = commandWords(call).slice(0, call.options.find(({ position }) => position > 0)?.position);
  if (words[0] === 'rest') {
    const reads = valuesOf(call, '-m --method').every(({ value }) => /^(get|head|options)$/i.test(value));
    return reads ? { verdict: QUERIES } : undefined;
  }
  const takesOperands = among(words[0] ?? '', 'config find') || among(words[1] ?? '', 'build run');
  return byFirstVerb(takesOperands ? words : words.slice(-1));
}

/** `gcloud`, whose groups `run` and `deploy` must not be mistaken for verbs. */
export function judgeGcloud(call: Call): Effect | undefined {
  const words = commandWords(call).filter((word) => !among(word, 'alpha beta'));
  return byFirstVerb(among(words[0] ?? '', 'run deploy') ? words.slice(1) : words);
}

/** A tool of the form `GROUP… VERB [NAME]` or `GROUP:VERB [NAME]`. */
export function judgeByVerb(call: Call): Effect | undefined {
  const [first = '', ...rest] = commandWords(call);
  // After `GROUP:VERB` come only names.
  return byFirstVerb(first.includes(':') ? first.split(':') : [first, ...rest]);
}

function byFirstVerb(words: string[]): Effect | undefined {
  const verb = words.find((word) => QUERY_VERB.test(word) || isChangingVerb(word));
  if (verb === undefined) return words.some((word) => among(word, QUERY_NOUNS)) ? { verdict: QUERIES } : undefined;
  if (among(verb, SAVING_VERBS)) return { verdict: WRITES };
  return QUERY_VERB.test(verb) ? { verdict: QUERIES } : undefined;
}

function commandWords(call: Call): string[] {
  return certainOperands(call).map((word) => word.value);
}

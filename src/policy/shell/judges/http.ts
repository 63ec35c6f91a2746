import { has, valuesOf } from '../model/options';
import { isFile } from '../model/paths';
import type { Call, Effect, Names } from '../model/program';
import { CHANGES_REMOTE, QUERIES, WRITES } from '../model/verdicts';

const READING_METHOD = /^(GET|HEAD|OPTIONS)$/i;

/** The options of curl that send a body. */
export const CURL_DATA = '-d --data --data-raw --data-binary --data-ascii --data-urlencode --json';
/** The options of curl that name a file to write. */
export const CURL_OUTPUT =
  '-o --output -D --dump-header -c --cookie-jar --trace --trace-ascii --stderr --etag-save --hsts --alt-svc';
/** The options of `gh api` that send a body. */
export const API_FIELDS = '-f --raw-field -F --field --input';

/** `curl`: a query when it sends nothing and saves nothing. */
export function judgeCurl(call: Call): Effect {
  if (valuesOf(call, CURL_OUTPUT).some(isFile)) return { verdict: WRITES };
  const sends = has(call, CURL_DATA) && !has(call, '-G --get');
  return { verdict: !sends && methodReads(call, '-X --request') ? QUERIES : CHANGES_REMOTE };
}

/** `wget`, which saves a file unless told otherwise. */
export function judgeWget(call: Call): Effect {
  if (!methodReads(call, '--method')) return { verdict: CHANGES_REMOTE };
  const outputs = valuesOf(call, '-O --output-document -o --output-file -a --append-output');
  const prints = has(call, '-O --output-document --spider') && !outputs.some(isFile);
  return { verdict: prints ? QUERIES : WRITES };
}

/** HTTPie and xh: `[METHOD] URL [ITEM…]`, where a data item or piped input makes it a POST. */
export function judgeHttpie(call: Call): Effect {
  const [first = '', ...items] = call.operands.map((word) => word.value);
  const namesMethod = items.length > 0 && /^[a-z]+$/i.test(first) && first !== 'localhost';
  const sends = items.some((item) => /^[^:=@]*(:=|@|=(?!=))/.test(item)) || call.piped || has(call, '--raw');
  return { verdict: (namesMethod ? READING_METHOD.test(first) : !sends) ? QUERIES : CHANGES_REMOTE };
}

/** `gh api`: fields make it a POST, which for GraphQL is still a query unless it holds a mutation. */
export function judgeForgeApi(call: Call): Effect {
  if (call.operands[0]?.value === 'graphql') return { verdict: isGraphqlQuery(call) ? QUERIES : CHANGES_REMOTE };
  const reads = has(call, '-X --method') ? methodReads(call, '-X --method') : !has(call, API_FIELDS);
  return { verdict: reads ? QUERIES : CHANGES_REMOTE };
}

function isGraphqlQuery(call: Call): boolean {
  const query = valuesOf(call, API_FIELDS).find((word) => word.value.startsWith('query='))?.template ?? '';
  return /^query=\s*(query\b|fragment\b|[{#])/.test(query) && !/(^|[}\n])[ \t]*mutation\b/.test(query);
}

function methodReads(call: Call, options: Names): boolean {
  return valuesOf(call, options).every((word) => READING_METHOD.test(word.value));
}

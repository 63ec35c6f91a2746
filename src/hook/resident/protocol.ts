// What passes between hooks/orchestrator-hook.sh and the resident process, on one connection to 127.0.0.1:
//   caller    its secret, NUL
//   resident  its secret, newline
//   caller    host, id, folder, input file or '', payload, a count and that many NAME=value; a NUL after each
//   resident  any number of spaces, then `cold` and a newline, or `answer LENGTH`, a newline and that many bytes
import type { Environment } from '../../common/environment';

export const LOOPBACK = '127.0.0.1';
/** How long the launcher waits for an answer. */
export const LAUNCHER_TIMEOUT_MS = 2000;
/** Sent instead of a call, to make the resident process exit. */
export const STOP = 'stop\0';

const FIXED_FIELDS = 6;
// One write of this size arrives whole, so the launcher needs no time limit after the first line.
const MAX_REPLY_BYTES = 8192;

/** One hook call, as the launcher sends it. */
export interface Call {
  host: string;
  id: string;
  cwd: string;
  /** The file that holds the whole payload if that is large; otherwise empty. */
  inputFile: string;
  payload: Buffer;
  env: Environment;
}

/** Parses a call. Returns `undefined` until all of it has arrived. */
export function parseCall(bytes: Buffer): Call | undefined {
  const fields: Buffer[] = [];
  for (let start = 0, end = bytes.indexOf(0); end >= 0; start = end + 1, end = bytes.indexOf(0, start)) {
    fields.push(bytes.subarray(start, end));
  }
  const [host, id, cwd, inputFile, payload, count, ...variables] = fields;
  if (!payload || fields.length !== FIXED_FIELDS + Number(count?.toString())) return undefined;
  const env = Object.fromEntries(variables.map((variable) => variable.toString().split(/=(.*)/s, 2)));
  return { host: String(host), id: String(id), cwd: String(cwd), inputFile: String(inputFile), payload, env };
}

/** The resident's final message on a connection. A missing or oversized reply sends the launcher to the cold path. */
export function formatReply(reply: string | undefined): string {
  const length = Buffer.byteLength(reply ?? '');
  return reply === undefined || length > MAX_REPLY_BYTES ? 'cold\n' : `answer ${length}\n${reply}`;
}

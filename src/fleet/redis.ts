import { Redis, type RedisOptions } from 'ioredis';
import type { Environment } from '../config/folders';
import { MAX_DEPTH } from '../config/limits';
import { codeOf, messageOf, UserError } from '../errors';

const CONNECT_MS = 5000;
const RECONNECT_MS = 500;

/** One queue for each depth, so that waiting parents never fill the slots that their children need. */
export const QUEUE_NAMES = Array.from({ length: MAX_DEPTH + 1 }, (_, depth) => `depth-${depth}`);

export function queuePrefix(fleetId: string): string {
  return `orchestrator:${fleetId}`;
}

/** Where Redis is. The password stays inside. */
export class QueueAddress {
  /** The URL as it may be printed. */
  readonly shown: string;
  readonly #typed: string;
  readonly #options: RedisOptions;

  constructor(typed: string) {
    const url = URL.canParse(typed) ? new URL(typed) : undefined;
    const options = url && optionsOf(url);
    if (!url || !options) {
      throw new UserError(
        '--queue: expected redis://[USER:PASSWORD@]HOST[:PORT][/DB] or rediss://…, with the password percent-encoded',
      );
    }
    this.shown = `${url.protocol}//${url.host}${url.pathname}`;
    this.#typed = typed;
    this.#options = options;
  }

  /** Connects, or says why it can't. Once made, the connection comes back by itself, and `tell` hears of that. */
  async connect(options: RedisOptions, tell: (news: string) => void): Promise<Redis> {
    const redis = new Redis({ ...this.#options, ...options, lazyConnect: true, retryStrategy: () => RECONNECT_MS });
    try {
      await new Promise((resolve, reject) => {
        setTimeout(reject, CONNECT_MS, new Error('it does not answer')).unref();
        redis.on('error', reject).connect().then(resolve, reject);
      });
    } catch (error) {
      redis.disconnect();
      throw new UserError(`the queue at ${this.shown} cannot be used: ${this.describe(error)}`);
    }
    const watch = (): unknown =>
      redis.once('reconnecting', () => {
        tell(`the queue at ${this.shown} is down; running attempts go on, and others wait`);
        redis.once('ready', () => {
          tell('the queue is back');
          watch();
        });
      });
    watch();
    return redis;
  }

  /** A fault of Redis as it may be printed. */
  describe(error: unknown): string {
    const { password } = this.#options;
    const text = messageOf(error) || String(codeOf(error));
    return password ? text.replaceAll(password, '[redacted]') : text;
  }

  /** An environment for tasks: without the variables that hold this URL or its password. */
  hiddenFrom(env: Environment): Environment {
    const { password } = this.#options;
    const inUrls = password ? [`:${password}@`, `:${new URL(this.#typed).password}@`, this.#typed] : [];
    const isSecret = (value = ''): boolean => value === password || inUrls.some((form) => value.includes(form));
    const kept = Object.entries(env).filter(([name, value]) => name !== 'ORCHESTRATOR_QUEUE_URL' && !isSecret(value));
    return Object.fromEntries(kept);
  }
}

function optionsOf({
  protocol,
  hostname,
  port,
  pathname,
  search,
  hash,
  username,
  password,
}: URL): RedisOptions | undefined {
  if (!/^rediss?:$/.test(protocol) || !hostname || !/^\/?\d*$/.test(pathname + search + hash)) return undefined;
  try {
    return {
      host: hostname.replace(/^\[|\]$/g, ''),
      ...(port && { port: Number(port) }),
      db: Number(pathname.slice(1)),
      username: decodeURIComponent(username) || undefined,
      password: decodeURIComponent(password) || undefined,
      tls:
        protocol === 'rediss:'
          ? { servername: /[a-z]/i.test(hostname) && !hostname.includes(':') ? hostname : undefined }
          : undefined,
    };
  } catch {
    return undefined;
  }
}

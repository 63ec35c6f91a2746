import { Cluster, Redis, type RedisOptions } from 'ioredis';
import type { Environment } from '../../common/environment';
import { codeOf, messageOf, UserError } from '../../common/errors';
import { MAX_DEPTH } from '../../config/limits';

const CONNECT_MS = 5000;
const RECONNECT_MS = 500;

/** One queue for each depth, so that waiting parents never fill the slots that their children need. */
export const QUEUE_NAMES = Array.from({ length: MAX_DEPTH + 1 }, (_, depth) => `depth-${depth}`);

/** A connection to one Redis, or to a Redis Cluster. */
export type QueueConnection = Redis | Cluster;

/** The braces keep all of a fleet's keys in one slot of a cluster, which BullMQ's scripts need. */
export function queuePrefix(fleetId: string): string {
  return `orchestrator:{${fleetId}}`;
}

/** The address of Redis. The password is kept in private fields, so that it is never printed. */
export class QueueAddress {
  /** The URL without its user and password, safe to print. */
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

  /** Connects, or throws a `UserError`. After that it reconnects by itself, and logs each outage and recovery. */
  async connect(options: RedisOptions, log: (message: string) => void): Promise<QueueConnection> {
    const redis = await this.open(options).catch((error) => {
      throw this.fault(error);
    });
    const watch = (): unknown =>
      redis.once('reconnecting', () => {
        log(`the queue at ${this.shown} is down; running attempts go on, and others wait`);
        redis.once('ready', () => {
          log('the queue is back');
          watch();
        });
      });
    watch();
    return redis;
  }

  // Opens a single connection or, if the address turns out to be a node of a cluster, a connection to the cluster.
  private async open(own: RedisOptions): Promise<QueueConnection> {
    const options = { ...this.#options, ...own };
    const node = await connected(new Redis({ ...options, lazyConnect: true, retryStrategy: () => RECONNECT_MS }));
    if (!(await hasOtherNodes(node))) return node;
    node.disconnect();
    const { host, port, enableOfflineQueue = true, ...redisOptions } = options;
    return connected(
      new Cluster([{ host, port }], {
        redisOptions,
        enableOfflineQueue,
        lazyConnect: true,
        clusterRetryStrategy: () => RECONNECT_MS,
        // Skips the DNS lookup: TLS certificates are issued for the nodes' names, not their IP addresses.
        dnsLookup: (name, found) => found(null, name),
      }),
    );
  }

  /** The error to show when the queue can't be used at start-up. */
  fault(error: unknown): UserError {
    return new UserError(`the queue at ${this.shown} cannot be used: ${this.describe(error)}`);
  }

  /** The message of a Redis error, with the password masked. */
  describe(error: unknown): string {
    const { password } = this.#options;
    const text = messageOf(error) || String(codeOf(error));
    return password ? text.replaceAll(password, '[redacted]') : text;
  }

  /** A copy of `env` for tasks, without the variables that hold this URL or its password. */
  withoutCredentials(env: Environment): Environment {
    const { password } = this.#options;
    const inUrls = password ? [`:${password}@`, `:${new URL(this.#typed).password}@`, this.#typed] : [];
    const isSecret = (value = ''): boolean => value === password || inUrls.some((form) => value.includes(form));
    const kept = Object.entries(env).filter(([name, value]) => name !== 'ORCHESTRATOR_QUEUE_URL' && !isSecret(value));
    return Object.fromEntries(kept);
  }
}

async function connected<Client extends QueueConnection>(client: Client): Promise<Client> {
  try {
    await new Promise((resolve, reject) => {
      setTimeout(reject, CONNECT_MS, new Error('it does not answer')).unref();
      client.on('error', reject);
      client.connect().then(resolve, reject);
    });
    return client;
  } catch (error) {
    client.disconnect();
    throw error;
  }
}

// A one-node cluster is used as a plain Redis: it has every slot, and can't tell a cluster client its own address.
async function hasOtherNodes(node: Redis): Promise<boolean> {
  // A Redis without cluster mode answers this command with an error.
  const info = await node.cluster('INFO').catch(() => '');
  return Number(/cluster_known_nodes:(\d+)/.exec(info)?.[1]) > 1;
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

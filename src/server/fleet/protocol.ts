// The messages between a coordinator and its remote workers. Both sides run the same version.
import * as z from 'zod';
import type { Change } from '../../contract/changes';
import { type AttemptEvent, type AttemptSpec, eventSchema, outcomeSchema } from '../../contract/dispatcher';

/** How many commits of one repository a remote worker keeps, and lists as `have` when it fetches another. */
export const MAX_KEPT_COMMITS = 64;

const name = z.string().min(1).max(500);
const commit = z.string().regex(/^[0-9a-f]{40}$/, 'expected the id of a commit');

const answerSchema = z.strictObject({
  type: z.literal('answer'),
  order: name,
  commit: commit.optional(),
  conflicts: z.array(z.string()).optional(),
  fault: z.string().optional(),
});

/** Identifies a remote worker and one delivery to it. The first holder to claim an attempt keeps it. */
const holder = name;

export const helloSchema = z.strictObject({ version: name });
export const claimSchema = helloSchema.extend({ holder });
export const stateSchema = z.strictObject({ holder });
export const fetchSchema = z.strictObject({ holder, wants: z.array(commit), have: z.array(commit) });
export const uploadSchema = z.strictObject({ holder, commit });
export const heartbeatSchema = z.strictObject({
  holder,
  /** The ids of the orders that the remote worker has already received, so that they are not sent again. */
  taken: z.array(name),
  isStopping: z.boolean(),
  /** Whether the coordinator may delay its reply until it has an order or a stop to send. */
  mayWait: z.boolean(),
});
export const reportSchema = z.strictObject({
  holder,
  /** How many messages were sent before these, so that a message that is sent twice counts once. */
  offset: z.int().min(0),
  messages: z.array(z.union([eventSchema, answerSchema])),
  outcome: outcomeSchema.extend({ result: commit.optional() }).optional(),
});

export type Answer = z.infer<typeof answerSchema>;
export type Message = AttemptEvent | Answer;
export type Heartbeat = z.infer<typeof heartbeatSchema>;
export type Report = z.infer<typeof reportSchema>;

/** The reply to the request with which a remote worker starts. */
export interface HelloReply {
  /** Keeps this coordinator's queues apart from another's in the same Redis. */
  fleetId: string;
  /** A key that the coordinator has just set in Redis, if it could. Finding it shows that both use the same Redis. */
  sign?: string;
}

export type RemoteSpec = AttemptSpec & { place: { type: 'workspace' } };

/** The reply to a successful claim. */
export interface Grant {
  spec: RemoteSpec;
  leaseMs: number;
  /** The name of the folder in which the remote worker caches this repository. */
  cache: string;
  /** The name of the checkout's git state that goes with the attempt's base. */
  state: string;
}

/** A request from the coordinator to a remote worker, sent in a heartbeat's reply and answered in a report. */
export type Order = { id: string } & ({ type: 'snapshot' } | { type: 'absorb'; change: Change });

export interface HeartbeatReply {
  orders: Order[];
  stop: boolean;
  /** The attempt has ended, so the remote worker should send no more heartbeats. */
  isOver: boolean;
}

// What a coordinator and its worker machines say to each other. Both run the same version.
import * as z from 'zod';
import type { Change } from '../../contract/changes';
import { type AttemptEvent, type AttemptSpec, eventSchema, outcomeSchema } from '../../contract/dispatcher';
import type { SideFiles } from '../../jobs/workspace/bundle';

/** How many commits a worker keeps of one repository, and names when it asks for another. */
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

/** The worker and the delivery. Whoever names it first has the attempt, and may ask again after a lost reply. */
const holder = name;

export const helloSchema = z.strictObject({ version: name });
export const claimSchema = helloSchema.extend({ holder });
export const fetchSchema = z.strictObject({ holder, commit, have: z.array(commit).max(MAX_KEPT_COMMITS) });
export const uploadSchema = z.strictObject({ holder, commit });
export const heartbeatSchema = z.strictObject({
  holder,
  /** The orders that the worker has had, which it needs no reply for. */
  taken: z.array(name),
  isStopping: z.boolean(),
  /** Whether the reply may wait for news. */
  mayWait: z.boolean(),
});
export const reportSchema = z.strictObject({
  holder,
  /** How many messages came before these, so that one that is sent twice counts once. */
  offset: z.int().min(0),
  messages: z.array(z.union([eventSchema, answerSchema])),
  outcome: outcomeSchema.extend({ result: commit.optional() }).optional(),
});

export type Answer = z.infer<typeof answerSchema>;
export type Message = AttemptEvent | Answer;
export type Heartbeat = z.infer<typeof heartbeatSchema>;
export type Report = z.infer<typeof reportSchema>;

/** What a worker learns as it starts. */
export interface Welcome {
  /** Keeps this coordinator's queues apart from another's in the same Redis. */
  fleetId: string;
  /** A key that the coordinator has just left in its Redis, if it could. */
  sign?: string;
}

export type RemoteSpec = AttemptSpec & { place: { type: 'workspace' } };

/** The reply to a claim that won. */
export interface Grant {
  spec: RemoteSpec;
  leaseMs: number;
  /** The name of the repository's cache. */
  cache: string;
  sideFiles: SideFiles;
}

export type Order = { id: string } & ({ type: 'snapshot' } | { type: 'absorb'; change: Change });

/** The reply to a heartbeat. */
export interface News {
  orders: Order[];
  stop: boolean;
  /** The attempt has its outcome, so no heartbeat should follow. */
  isOver: boolean;
}

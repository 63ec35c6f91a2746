import type { Context } from 'hono';
import type * as z from 'zod';
import type { JobRecord } from '../../../contract/records';
import type { Defaults } from '../../../jobs/engine/intake';
import type { Engine } from '../../../jobs/engine/run/engine';
import type { Caller } from './access';
import type { Viewers } from './viewers';

/** The parts of the coordinator that routes use. */
export interface Coordinator {
  engine: Engine;
  defaults: Defaults;
  /** The state folder. */
  folder: string;
  ownerKeys: string[];
  viewers: Viewers;
  /** Answers a challenge, to prove that this process wrote the coordinator's address file. */
  prove(challenge: string): string;
  /** Shuts the coordinator down if it was started on demand and has no work. Returns whether it will shut down. */
  retire(): boolean;
}

interface RouteCall<Query, Body> {
  coordinator: Coordinator;
  engine: Engine;
  caller: Caller;
  query: Query;
  body: Body;
  /** The `{id}` in the path; empty if the route has none. */
  id: string;
  /** The current record of the job that the path names. Throws if the caller may not use that job. */
  job(): JobRecord;
  http: Context;
}

/** One route. Its schemas validate the request and generate the OpenAPI document. */
export interface Route<Query = unknown, Body = unknown, Reply = unknown> {
  method: 'get' | 'post';
  /** Relative to `/api/v1`, with parameters written as `{id}`. */
  path: string;
  summary: string;
  /** Restricts the route to one role; by default the owner and workers may call it. For viewers, see access.ts. */
  only?: Caller['role'];
  query?: z.ZodObject & z.ZodType<Query>;
  body?: z.ZodType<Body>;
  /** The JSON reply's schema, or the media type of a reply that the handler makes itself. */
  reply: z.ZodType<Reply> | string;
  handle(call: RouteCall<Query, Body>): NoInfer<Reply> | Response | Promise<NoInfer<Reply> | Response>;
}

export function route<Query, Body, Reply>(definition: Route<Query, Body, Reply>): Route {
  return definition;
}

import type { Context } from 'hono';
import type * as z from 'zod';
import type { JobRecord } from '../../../contract/records';
import type { Defaults } from '../../../jobs/engine/intake';
import type { Engine } from '../../../jobs/engine/run/engine';
import type { Caller } from './access';
import type { Viewers } from './viewers';

/** What routes work with. */
export interface Coordinator {
  engine: Engine;
  defaults: Defaults;
  /** The state folder. */
  folder: string;
  ownerKeys: string[];
  viewers: Viewers;
  /** Shows that this is the process that wrote the coordinator's address file. */
  prove(challenge: string): string;
  /** Ends the coordinator if it was started on demand and has no work. Says whether it will. */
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
  /** The job that the path names, as it is now, if the caller may see it. */
  job(): JobRecord;
  http: Context;
}

/** One route. Its schemas check the request and make the OpenAPI document. */
export interface Route<Query = unknown, Body = unknown, Reply = unknown> {
  method: 'get' | 'post';
  /** Below `/api/v1`, with parameters as `{id}`. */
  path: string;
  summary: string;
  /** The owner and workers may call it, unless one is named. A viewer's routes are listed in access.ts. */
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

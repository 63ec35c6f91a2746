import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import type * as z from 'zod';
import { version } from '../../../package.json';
import { messageOf } from '../../common/errors';
import { redact } from '../../common/secrets/redact';
import { API_PREFIX, MAX_BODY_BYTES } from '../../config/api-access';
import { Refusal } from '../../contract/codes';
import { describeIssues } from '../../contract/submission';
import { dashboardPage, ownSiteOnly } from './browsers';
import { CHANGE_ROUTES } from './routes/changes';
import { CONTROL_ROUTES } from './routes/control';
import { DASHBOARD_ROUTES } from './routes/dashboard';
import { REPORT_ROUTES } from './routes/reports';
import { SESSION_ROUTES } from './routes/sessions';
import { authorise, identify, jobFor } from './routing/access';
import type { Coordinator, Route } from './routing/route';

/** The public routes, in the order of the OpenAPI document. */
export const ROUTES = [...CONTROL_ROUTES, ...REPORT_ROUTES, ...CHANGE_ROUTES, ...SESSION_ROUTES, ...DASHBOARD_ROUTES];

const MAX_NESTING = 32;

const STATUSES: Partial<Record<Refusal['code'], ContentfulStatusCode>> = {
  invalid_request: 400,
  auth_failed: 401,
  permission_denied: 403,
  not_found: 404,
  payload_too_large: 413,
  depth_exceeded: 422,
  circular_request: 422,
};

/** The coordinator's REST API. `privateRoutes` are for remote workers, and are left out of the OpenAPI document. */
export function createApp(coordinator: Coordinator, privateRoutes: Route[] = []): Hono {
  const app = new Hono();
  const callerOf = (http: Context) => identify(http.req.header('X-API-Key'), coordinator);
  app.use(ownSiteOnly);
  app.route('/', dashboardPage(coordinator.viewers));
  app.get('/health', (http) => {
    const challenge = http.req.query('challenge');
    return http.json({ status: 'ok', version, proof: challenge && coordinator.prove(challenge) });
  });
  app.get('/openapi.json', async (http) => {
    callerOf(http);
    return http.json((await import('./openapi')).openApiDocument(ROUTES));
  });
  for (const route of [...ROUTES, ...privateRoutes]) {
    app.on(route.method, API_PREFIX + route.path.replace(/\{(\w+)\}/g, ':$1'), async (http) => {
      const caller = callerOf(http);
      authorise(caller, route);
      const { engine } = coordinator;
      const id = http.req.param('id') ?? '';
      const job = () => jobFor(caller, id, engine, route);
      const reply = await route.handle({ coordinator, engine, caller, id, job, http, ...(await inputOf(route, http)) });
      return reply instanceof Response ? reply : http.json(reply);
    });
  }
  app.notFound((http) => errorReply(new Refusal('not_found', `there is no such ${http.req.method} route`), http));
  app.onError(errorReply);
  return app;
}

const limitBody = bodyLimit({
  maxSize: MAX_BODY_BYTES,
  onError(http) {
    // The rest of the body is never read, so the connection cannot serve another request.
    http.header('Connection', 'close');
    throw new Refusal('payload_too_large', 'body: it is over the limit of 1 MiB');
  },
});

async function inputOf(route: Route, http: Context): Promise<{ query: unknown; body: unknown }> {
  const query = route.query && parseOrRefuse(route.query, http.req.query());
  if (!route.body) return { query, body: undefined };
  return { query, body: parseOrRefuse(route.body, parseBody(await textOf(http))) };
}

async function textOf(http: Context): Promise<string> {
  // Node enforces Content-Length itself. Only a body without a small one needs `limitBody`, whose streams are slow.
  if (Number(http.req.header('Content-Length')) <= MAX_BODY_BYTES) return http.req.text();
  let text = '';
  await limitBody(http, async () => {
    text = await http.req.text();
  });
  return text;
}

function parseBody(text: string): unknown {
  let body: unknown;
  try {
    body = JSON.parse(text || '{}');
  } catch {
    throw new Refusal('invalid_request', 'body: it is not valid JSON');
  }
  if (isDeeperThan(MAX_NESTING, body))
    throw new Refusal('invalid_request', `body: it is nested deeper than ${MAX_NESTING}`);
  return body;
}

function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isDeeperThan(levels - 1, inner));
}

function parseOrRefuse(schema: z.ZodType, value: unknown): unknown {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  throw new Refusal('invalid_request', describeIssues(result.error));
}

function errorReply(error: unknown, http: Context): Response {
  const message = redact(messageOf(error));
  if (error instanceof Refusal) return http.json({ error: { code: error.code, message } }, STATUSES[error.code] ?? 409);
  console.error(redact(error instanceof Error ? String(error.stack) : message));
  return http.json({ error: { code: 'internal', message } }, 500);
}

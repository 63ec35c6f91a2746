import { OpenAPIRegistry, OpenApiGeneratorV31 } from '@asteasolutions/zod-to-openapi';
import * as z from 'zod';
import { description, version } from '../../../package.json';
import { API_PREFIX } from '../../config/api-access';
import { errorSchema } from '../../contract/job-schemas';
import type { Route } from './routing/route';

/** The OpenAPI document, made from the schemas that check the requests. */
export function openApiDocument(routes: readonly Route[]): object {
  const registry = new OpenAPIRegistry();
  const json = (schema: z.ZodType) => ({ 'application/json': { schema } });
  registry.registerComponent('securitySchemes', 'key', { type: 'apiKey', in: 'header', name: 'X-API-Key' });
  for (const { method, path, summary, only, query, body, reply } of routes) {
    const parameters = (path.match(/(?<=\{)\w+/g) ?? []).map((name) => [name, z.string()]);
    registry.registerPath({
      method,
      path: API_PREFIX + path,
      summary: only ? `${summary} (the ${only} only)` : summary,
      security: [{ key: [] }],
      request: { params: z.object(Object.fromEntries(parameters)), query, body: body && { content: json(body) } },
      responses: {
        200: {
          description: 'Done',
          content: typeof reply === 'string' ? { [reply]: { schema: z.string() } } : json(reply),
        },
        '4XX': { description: 'Refused', content: json(errorSchema) },
      },
    });
  }
  const info = { title: 'orchestrator', description, version };
  return new OpenApiGeneratorV31(registry.definitions).generateDocument({ openapi: '3.1.0', info });
}

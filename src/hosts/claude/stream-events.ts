import * as z from 'zod/mini';
import { looseText } from '../shared/payload';

const count = z.catch(z.number(), 0);
const flag = z.catch(z.boolean(), false);
const listOf = <Item extends z.ZodMiniType>(item: Item) => z.catch(z.array(item), []);

const tokens = z.object({
  input_tokens: count,
  output_tokens: count,
  cache_read_input_tokens: count,
  cache_creation_input_tokens: count,
  cache_creation: z.catch(z.optional(z.object({ ephemeral_1h_input_tokens: count })), undefined),
  server_tool_use: z.catch(z.optional(z.object({ web_search_requests: count })), undefined),
  speed: looseText,
  inference_geo: looseText,
});

const block = z.object({
  type: z.string(),
  text: looseText,
  id: looseText,
  name: looseText,
  input: z.optional(z.unknown()),
  tool_use_id: looseText,
  is_error: flag,
  content: z.optional(z.unknown()),
});

const result = z.object({
  type: z.literal('result'),
  is_error: flag,
  result: looseText,
  errors: listOf(z.string()),
  structured_output: z.optional(z.unknown()),
  terminal_reason: looseText,
  api_error: looseText,
  api_error_status: z.nullish(z.number()),
  total_cost_usd: z.optional(z.number()),
  modelUsage: z.catch(
    z.record(
      z.string(),
      z.object({
        inputTokens: count,
        outputTokens: count,
        cacheReadInputTokens: count,
        cacheCreationInputTokens: count,
      }),
    ),
    {},
  ),
  permission_denials: listOf(z.object({ tool_name: z.string(), tool_use_id: looseText, tool_input: z.unknown() })),
});

/** The lines of `--output-format stream-json` that matter to a job. */
export const streamEvent = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('assistant'),
    message: z.object({ id: z.string(), model: z.string(), content: listOf(block), usage: tokens }),
  }),
  z.object({ type: z.literal('user'), message: z.object({ content: listOf(block) }) }),
  z.object({
    type: z.literal('stream_event'),
    api_message_id: looseText,
    event: z.object({ type: z.string(), usage: z.optional(tokens) }),
  }),
  z.object({
    type: z.literal('system'),
    subtype: z.string(),
    task_id: looseText,
    task_type: looseText,
    description: looseText,
    tool_use_id: looseText,
    retry_delay_ms: count,
    error: looseText,
  }),
  z.object({
    type: z.literal('rate_limit_event'),
    rate_limit_info: z.object({ status: looseText, resetsAt: z.optional(z.number()) }),
  }),
  result,
]);

export type StreamEvent<Type = string> = Extract<z.infer<typeof streamEvent>, { type: Type }>;
export type CallUsage = z.infer<typeof tokens>;
export type Block = z.infer<typeof block>;
export type Result = z.infer<typeof result>;

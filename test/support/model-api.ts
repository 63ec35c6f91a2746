// A scripted model API on loopback, so that the real assistants run without a model, an account or a network.
// Benchmarks use it too: it must not import vitest.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

type Json = Record<string, unknown>;

export type ToolCall = { tool: string; input: Json };
export type ToolResult = { text: string; isError: boolean };
export type Usage = {
  input_tokens?: number;
  output_tokens?: number;
  cache_read_input_tokens?: number;
  cache_creation_input_tokens?: number;
};
type Answer = ({ text: string } | ToolCall | { tools: ToolCall[]; text?: string }) & { usage?: Usage };
type Failure = { status: number; headers?: Record<string, string> };
export type Reply = Answer | Failure | { hang: true };
export type TurnContext = {
  body: Json;
  lastResult: ToolResult | undefined;
  /** How often this turn has been asked for, this request included: 1 at first, 2 on the first retry. */
  count: number;
};
export type Turn = Reply | ((context: TurnContext) => Reply | Promise<Reply>);
/** Turns by marker, such as `@@main`. */
export type Scripts = Record<string, Turn[]>;

export type ModelRequest = {
  /** Undefined when no script matched. */
  marker: string | undefined;
  turn: number;
  headers: IncomingHttpHeaders;
  body: Json;
};

export type ModelApi = {
  url: string;
  requests: ModelRequest[];
  /** Each tool result sent to the model under this marker, once, in order of arrival. */
  toolResults(marker: string): ToolResult[];
  /** All the text sent to the model under this marker: system prompt, messages and tool results. */
  seen(marker: string): string;
  close(): Promise<void>;
};

/** What scripts need to know of a request, whichever vendor's format it came in. */
type Conversation = {
  firstUserText: string;
  assistantMessages: number;
  resultsByCallId: [string, ToolResult][];
  texts: string[];
};

type WireFormat = {
  path: string;
  read(body: Json): Conversation;
  answer(response: ServerResponse, answer: Answer, body: Json): void;
  errorBody(status: number, message: string): Json;
};

type Exchange = ModelRequest & { conversation: Conversation };

export async function startModelApi(scripts: Scripts): Promise<ModelApi> {
  const exchanges: Exchange[] = [];
  const conversations = (marker: string) =>
    exchanges.filter((exchange) => exchange.marker === marker).map((exchange) => exchange.conversation);
  const server = createServer((request, response) => void serve(scripts, exchanges, request, response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests: exchanges,
    toolResults: (marker) => [...new Map(conversations(marker).flatMap((each) => each.resultsByCallId)).values()],
    seen: (marker) => [...new Set(conversations(marker).flatMap((each) => each.texts))].join('\n'),
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

async function serve(scripts: Scripts, exchanges: Exchange[], request: IncomingMessage, response: ServerResponse) {
  const format = wireFormats.find(({ path }) => path === request.url?.split('?')[0]);
  if (!format || request.method !== 'POST') return sendJson(response, 404, {});
  try {
    const body = (await json(request)) as Json;
    const conversation = format.read(body);
    const marker = lastMarker(conversation.firstUserText, Object.keys(scripts));
    const exchange = { marker, turn: conversation.assistantMessages, headers: request.headers, body, conversation };
    exchanges.push(exchange);
    const reply = await pickReply(scripts, exchange, exchanges);
    if ('hang' in reply) return;
    if (!('status' in reply)) return format.answer(response, reply, body);
    sendJson(response, reply.status, format.errorBody(reply.status, `Scripted error ${reply.status}`), reply.headers);
  } catch (error) {
    // A 400 isn't retried with back-off, so a faulty script fails its test at once, with the cause in the output.
    sendJson(response, 400, format.errorBody(400, `The script failed: ${error}`));
  }
}

function sendJson(response: ServerResponse, status: number, body: Json, headers: Record<string, string> = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

// Picking a turn

/** A worker's prompt holds its parent's request first and its own task last. At one position, `@@a2` beats `@@a`. */
function lastMarker(text: string, markers: string[]): string | undefined {
  return markers
    .filter((marker) => text.includes(marker))
    .sort((a, b) => text.lastIndexOf(b) - text.lastIndexOf(a) || b.length - a.length)[0];
}

function pickReply(scripts: Scripts, exchange: Exchange, exchanges: Exchange[]): Reply | Promise<Reply> {
  const { marker, turn, body, conversation } = exchange;
  const scripted = (marker === undefined ? undefined : scripts[marker]?.[turn]) ?? { text: 'done' };
  if (typeof scripted !== 'function') return scripted;
  const count = exchanges.filter((other) => other.marker === marker && other.turn === turn).length;
  return scripted({ body, lastResult: conversation.resultsByCallId.at(-1)?.[1], count });
}

function toolCalls(answer: Answer): ToolCall[] {
  if ('tools' in answer) return answer.tools;
  return 'tool' in answer ? [answer] : [];
}

// Anthropic's Messages API

type Content = string | Block[] | undefined;
type Block = { type: string; text?: string; tool_use_id?: string; content?: Content; is_error?: boolean };
type MessagesRequest = { system?: Content; messages: { role: string; content: Content }[] };
type AnswerBlock = { type: 'text'; text: string } | { type: 'tool_use'; id: string; name: string; input: Json };

const anthropicErrorTypes: Record<number, string> = {
  401: 'authentication_error',
  402: 'billing_error',
  403: 'permission_error',
  404: 'not_found_error',
  413: 'request_too_large',
  429: 'rate_limit_error',
  504: 'timeout_error',
  529: 'overloaded_error',
};

const anthropicMessages: WireFormat = {
  path: '/v1/messages',
  read(body) {
    const { system, messages } = body as MessagesRequest;
    return {
      firstUserText: textOf(messages.find(({ role }) => role === 'user')?.content),
      assistantMessages: messages.filter(({ role }) => role === 'assistant').length,
      resultsByCallId: messages.flatMap(({ content }) => resultsIn(content)),
      texts: [system, ...messages.map(({ content }) => content)].map(textOf),
    };
  },
  answer(response, answer, body) {
    const message = assistantMessage(answer, body.model);
    if (!body.stream) return sendJson(response, 200, message);
    const events = messageEvents(message).map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(events.join(''));
  },
  errorBody(status, message) {
    const type = anthropicErrorTypes[status] ?? (status < 500 ? 'invalid_request_error' : 'api_error');
    return { type: 'error', error: { type, message } };
  },
};

function textOf(content: Content): string {
  if (!Array.isArray(content)) return content ?? '';
  return content.map((block) => block.text ?? textOf(block.content)).join('\n');
}

function resultsIn(content: Content): [string, ToolResult][] {
  return (Array.isArray(content) ? content : [])
    .filter((block) => block.type === 'tool_result')
    .map((block) => [String(block.tool_use_id), { text: textOf(block.content), isError: block.is_error === true }]);
}

function assistantMessage(answer: Answer, model: unknown) {
  const calls = toolCalls(answer);
  const content: AnswerBlock[] = calls.map(({ tool, input }) => ({
    type: 'tool_use',
    id: newId('toolu'),
    name: tool,
    input,
  }));
  if ('text' in answer && answer.text !== undefined) content.unshift({ type: 'text', text: answer.text });
  return {
    id: newId('msg'),
    type: 'message',
    role: 'assistant',
    model,
    content,
    stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn',
    stop_sequence: null,
    usage: { input_tokens: 10, output_tokens: 5, ...answer.usage },
  };
}

/** As in the real API, the count of output tokens is a placeholder until `message_delta`. */
function messageEvents(message: ReturnType<typeof assistantMessage>) {
  const { content, stop_reason, usage } = message;
  const opening = { ...message, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } };
  return [
    { type: 'message_start', message: opening },
    ...content.flatMap(blockEvents),
    { type: 'message_delta', delta: { stop_reason, stop_sequence: null }, usage },
    { type: 'message_stop' },
  ];
}

function blockEvents(block: AnswerBlock, index: number) {
  const empty = block.type === 'text' ? { ...block, text: '' } : { ...block, input: {} };
  const delta =
    block.type === 'text'
      ? { type: 'text_delta', text: block.text }
      : { type: 'input_json_delta', partial_json: JSON.stringify(block.input) };
  return [
    { type: 'content_block_start', index, content_block: empty },
    { type: 'content_block_delta', index, delta },
    { type: 'content_block_stop', index },
  ];
}

function newId(prefix: string): string {
  return `${prefix}_${randomUUID().replaceAll('-', '')}`;
}

const wireFormats = [anthropicMessages];

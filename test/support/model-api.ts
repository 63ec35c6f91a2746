// A scripted model API on loopback, so that the real assistants run without a model, an account or a network.
// Benchmarks use it too: it must not import vitest.
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { anthropicMessages } from './vendors/anthropic';
import { generateContent } from './vendors/google';
import { chatCompletions, responses } from './vendors/openai';
import { type Answer, type Conversation, type Json, sendJson, type ToolResult } from './vendors/wire';

export type { ToolCall, ToolResult, Usage } from './vendors/wire';

const wireFormats = [anthropicMessages, responses, chatCompletions, generateContent];

/** `body` replaces the vendor's usual error. */
type Failure = { status: number; headers?: Record<string, string>; body?: Json };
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
  const format = wireFormats.find(({ path }) => path.test(request.url?.split('?')[0] ?? ''));
  if (!format || request.method !== 'POST') return sendJson(response, 404, {});
  try {
    const body = (await json(request)) as Json;
    const conversation = format.read(body);
    const marker = lastMarker(conversation.firstUserText, Object.keys(scripts));
    const exchange = { marker, turn: conversation.assistantMessages, headers: request.headers, body, conversation };
    exchanges.push(exchange);
    const reply = await pickReply(scripts, exchange, exchanges);
    if ('hang' in reply) return;
    if (!('status' in reply)) return format.answer(response, reply, body, request.url ?? '');
    const error = reply.body ?? format.errorBody(reply.status, `Scripted error ${reply.status}`);
    sendJson(response, reply.status, error, reply.headers);
  } catch (error) {
    // A 400 isn't retried with back-off, so a faulty script fails its test at once, with the cause in the output.
    sendJson(response, 400, format.errorBody(400, `The script failed: ${error}`));
  }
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

// What the vendors' formats share.
import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';

export type Json = Record<string, unknown>;

export type ToolCall = { tool: string; input: Json | string; namespace?: string };
export type ToolResult = { text: string; isError: boolean };
export type Usage = {
  input_tokens?: number;
  output_tokens?: number;
  cache_read_input_tokens?: number;
  cache_creation_input_tokens?: number;
  /** What else a vendor tells, such as Anthropic's `speed`. */
  [detail: string]: unknown;
};
export type Answer = ({ text: string } | ToolCall | { tools: ToolCall[]; text?: string }) & { usage?: Usage };

/** What scripts need to know of a request, whichever vendor's format it came in. */
export type Conversation = {
  /** Empty for a request on the side, such as for a session's title. */
  firstUserText: string;
  assistantMessages: number;
  resultsByCallId: [string, ToolResult][];
  texts: string[];
};

export type WireFormat = {
  path: RegExp;
  read(body: Json): Conversation;
  answer(response: ServerResponse, answer: Answer, body: Json, url: string): void;
  errorBody(status: number, message: string): Json;
};

export function sendJson(response: ServerResponse, status: number, body: Json, headers: Record<string, string> = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

export function toolCalls(answer: Answer): ToolCall[] {
  if ('tools' in answer) return answer.tools;
  return 'tool' in answer ? [answer] : [];
}

export function newId(prefix: string): string {
  return `${prefix}_${randomUUID().replaceAll('-', '')}`;
}

export function sendEvents(response: ServerResponse, events: (Json | string)[]) {
  const lines = events.map((event) =>
    typeof event === 'string'
      ? `data: ${event}\n\n`
      : `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`,
  );
  // Gemini's own library takes a bare U+2028 for the end of a line.
  const text = lines.join('').replaceAll('\u2028', '\\u2028');
  response.writeHead(200, { 'content-type': 'text/event-stream' }).end(text);
}

export function usageOf(answer: Answer) {
  return { input_tokens: 10, output_tokens: 5, ...answer.usage };
}

export function textIn(answer: Answer): string | undefined {
  return 'text' in answer ? answer.text : undefined;
}

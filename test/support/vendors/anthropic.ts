// Anthropic's Messages API
import { type Answer, newId, sendEvents, sendJson, type ToolResult, toolCalls, usageOf, type WireFormat } from './wire';

type Content = string | Block[] | undefined;
type Block = { type: string; text?: string; tool_use_id?: string; content?: Content; is_error?: boolean };
type MessagesRequest = { system?: Content; messages: { role: string; content: Content }[] };
type AnswerBlock = { type: 'text'; text: string } | { type: 'tool_use'; id: string; name: string; input: unknown };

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

export const anthropicMessages: WireFormat = {
  path: /^\/v1\/messages$/,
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
    sendEvents(response, messageEvents(message));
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
    usage: usageOf(answer),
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

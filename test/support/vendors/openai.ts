// OpenAI's Responses and Chat Completions APIs. Neither marks a tool's result as an error.
import { type Json, newId, sendEvents, sendJson, textIn, toolCalls, usageOf, type WireFormat } from './wire';

type Content = string | { text?: string }[] | null | undefined;
type Item = {
  type?: string;
  role?: string;
  content?: Content;
  output?: Content;
  call_id?: string;
  tool_call_id?: string;
};

const textOf = (content: Content) =>
  Array.isArray(content) ? content.map(({ text }) => text).join('\n') : (content ?? '');
const errorBody = (status: number, message: string) => ({ error: { code: status, message, type: 'scripted' } });
const isFromModel = (item?: Item) => item?.role === 'assistant' || item?.type?.endsWith('_call') === true;

function read(items: Item[]) {
  const firstAnswer = items.findIndex(isFromModel);
  const opening = items.slice(0, firstAnswer < 0 ? undefined : firstAnswer).filter(({ role }) => role === 'user');
  const textIn = (item: Item) => textOf(item.output ?? item.content);
  const results = items.filter((item) => item.role === 'tool' || item.type?.endsWith('_output'));
  return {
    firstUserText: opening.map(textIn).join('\n'),
    assistantMessages: items.filter((item, index) => isFromModel(item) && !isFromModel(items[index - 1])).length,
    resultsByCallId: results.map((item) => [item.call_id ?? item.tool_call_id, { text: textIn(item), isError: false }]),
    texts: items.map(textIn),
  };
}

export const responses: WireFormat = {
  path: /^\/v1\/responses$/,
  errorBody,
  read: (body) => read(body.input as Item[]),
  answer(response, answer) {
    const items: Json[] = toolCalls(answer).map(({ tool: name, input, namespace }) => ({
      ...{ id: newId('fc'), call_id: newId('call'), name, namespace },
      ...(typeof input === 'string'
        ? { type: 'custom_tool_call', input }
        : { type: 'function_call', arguments: JSON.stringify(input) }),
    }));
    const text = textIn(answer);
    if (text)
      items.unshift({ type: 'message', id: newId('msg'), role: 'assistant', content: [{ type: 'output_text', text }] });
    const { input_tokens, output_tokens } = usageOf(answer);
    const id = newId('resp');
    const usage = { input_tokens, output_tokens, total_tokens: input_tokens + output_tokens };
    sendEvents(response, [
      { type: 'response.created', response: { id } },
      ...items.map((item, output_index) => ({ type: 'response.output_item.done', output_index, item })),
      { type: 'response.completed', response: { id, usage } },
    ]);
  },
};

export const chatCompletions: WireFormat = {
  path: /^\/v1\/chat\/completions$/,
  errorBody,
  read: (body) => ({ ...read(body.messages as Item[]), ...(!body.tools && { firstUserText: '' }) }),
  answer(response, answer, { model, stream }) {
    const calls = toolCalls(answer).map(({ tool: name, input }, index) => ({
      ...{ index, id: newId('call'), type: 'function' },
      function: { name, arguments: JSON.stringify(input) },
    }));
    const message = {
      role: 'assistant',
      content: textIn(answer) ?? null,
      ...(calls.length > 0 && { tool_calls: calls }),
    };
    const finish_reason = calls.length > 0 ? 'tool_calls' : 'stop';
    const { input_tokens: prompt_tokens, output_tokens: completion_tokens } = usageOf(answer);
    const usage = { prompt_tokens, completion_tokens, total_tokens: prompt_tokens + completion_tokens };
    const head = {
      id: newId('chatcmpl'),
      object: stream ? 'chat.completion.chunk' : 'chat.completion',
      created: 1,
      model,
    };
    if (!stream) return sendJson(response, 200, { ...head, choices: [{ index: 0, message, finish_reason }], usage });
    sendEvents(response, [
      { ...head, choices: [{ index: 0, delta: message, finish_reason: null }] },
      { ...head, choices: [{ index: 0, delta: {}, finish_reason }], usage },
      '[DONE]',
    ]);
  },
};

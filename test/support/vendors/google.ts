// Google's Gemini API
import { sendEvents, sendJson, textIn, toolCalls, usageOf, type WireFormat } from './wire';

type Part = { text?: string; functionResponse?: { id: string; response: { output?: string; error?: string } } };
type Content = { role?: string; parts: Part[] };

function textOf({ text, functionResponse }: Part): string {
  return text ?? functionResponse?.response.output ?? functionResponse?.response.error ?? '';
}

export const generateContent: WireFormat = {
  path: /^\/v1beta\/models\/[^/]+:(?:streamG|g)enerateContent$/,
  errorBody: (code, message) => ({ error: { code, message, status: 'SCRIPTED' } }),
  read(body) {
    const { contents, systemInstruction, tools } = body as {
      contents: Content[];
      systemInstruction?: Content;
      tools?: [];
    };
    const firstAnswer = contents.findIndex(({ role }) => role === 'model');
    const opening = contents.slice(0, firstAnswer < 0 ? undefined : firstAnswer).flatMap(({ parts }) => parts);
    const parts = contents.flatMap((content) => content.parts);
    return {
      firstUserText: tools ? opening.map(textOf).join('\n') : '',
      assistantMessages: contents.filter(({ role }) => role === 'model').length,
      resultsByCallId: parts.flatMap((part) => {
        const { id, response } = part.functionResponse ?? {};
        return id ? [[id, { text: textOf(part), isError: response?.error !== undefined }]] : [];
      }),
      texts: [...(systemInstruction?.parts ?? []), ...parts].map(textOf),
    };
  },
  answer(response, answer, _body, url) {
    const text = textIn(answer);
    const calls = toolCalls(answer).map(({ tool: name, input: args }) => ({ functionCall: { name, args } }));
    const { input_tokens: promptTokenCount, output_tokens: candidatesTokenCount } = usageOf(answer);
    const reply = {
      candidates: [
        { content: { role: 'model', parts: [...(text ? [{ text }] : []), ...calls] }, finishReason: 'STOP' },
      ],
      usageMetadata: {
        promptTokenCount,
        candidatesTokenCount,
        totalTokenCount: promptTokenCount + candidatesTokenCount,
      },
    };
    if (url.includes('stream')) sendEvents(response, [reply]);
    else sendJson(response, 200, reply);
  },
};

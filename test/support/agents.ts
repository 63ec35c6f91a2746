import { onTestFinished } from 'vitest';
import { claudeEnv } from './claude';
import { type Scripts, startModelApi } from './model-api';
import type { Scratch } from './scratch';

/** Gives a person the real Claude Code on PATH, talking to a scripted model. */
export async function withClaude(person: Scratch, scripts: Scripts) {
  const api = await startModelApi(scripts);
  onTestFinished(api.close);
  Object.assign(person.env, claudeEnv({ home: person.home, api }), { TMPDIR: person.home });
  return api;
}

export const write = (file_path: string, content = 'written\n') => ({ tool: 'Write', input: { file_path, content } });
export const bash = (command: string, more = {}) => ({ tool: 'Bash', input: { command, ...more } });
export const prompts = (...markers: string[]) => markers.map((prompt) => ({ prompt }));

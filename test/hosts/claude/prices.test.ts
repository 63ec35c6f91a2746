import { expect, test } from 'vitest';
import { bash, withClaude } from '../../support/agents';
import { runClaude } from '../../support/claude';
import { served } from '../../support/jobs';
import { newPerson } from '../../support/person';

const MODELS = `3-5-haiku-20241022 haiku-4-5 haiku-5-5 3-5-sonnet-20241022 3-7-sonnet-20250219 sonnet-4-0
  sonnet-4-20250514 sonnet-4-5@20250929 sonnet-4-6[1m] sonnet-5 sonnet-5-5 sonnet-5-6 opus-4 opus-4-5 opus-4-6 opus-4-7
  opus-4-8 opus-5 opus-5-5 opus-5-6 fable-5 fable-5-1 fable-5-2 mythos-5 mythos-5-1 mythos-5-2 opus-4-10 sonnet-9`
  .split(/\s+/)
  .map((name) => `claude-${name}`);
const OTHER_NAMES = ['us.anthropic.claude-opus-4-1-20250805-v1:0', 'anthropic/claude-sonnet-4.5', 'a-gateways-model'];

const TOKENS = {
  input_tokens: 1100,
  output_tokens: 1300,
  cache_read_input_tokens: 17_000,
  cache_creation_input_tokens: 1900,
};
const CALLS = [
  TOKENS,
  { ...TOKENS, cache_creation: { ephemeral_1h_input_tokens: 1200, ephemeral_5m_input_tokens: 700 } },
  { ...TOKENS, speed: 'fast' },
  { ...TOKENS, inference_geo: 'us', server_tool_use: { web_search_requests: 2 } },
  { ...TOKENS, cache_read_input_tokens: 110_000 },
].map((usage) => ({ ...bash('pwd'), usage }));

test.each([...MODELS, ...OTHER_NAMES])("the live cost of %s is Claude Code's own total", async (model) => {
  const person = newPerson({ git: false });
  const api = await withClaude(person, {
    '@@whole': [...CALLS, { text: 'done', usage: { input_tokens: 0, output_tokens: 1 } }],
    // It never gets to its total, so the job has only the estimate.
    '@@live': [...CALLS, { hang: true }],
  });
  const { result } = await runClaude({
    cwd: person.project,
    env: person.env,
    prompt: '@@whole',
    args: ['--model', model],
  });
  expect(result).toMatchObject({ is_error: false, num_turns: CALLS.length + 1 });
  const { client } = await served(person);
  const id = await client.submitJob('the work of @@live', { model });
  await expect
    .poll(() => api.requests.some(({ marker, turn }) => marker === '@@live' && turn === CALLS.length))
    .toBe(true);
  const { usage } = await client.cancelJob(id);
  expect(usage.cost_usd).toBeNull();
  expect(usage.metered_cost_usd / result.total_cost_usd).toBeCloseTo(1, 3);
});

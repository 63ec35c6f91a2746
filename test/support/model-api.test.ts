import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { claudeEnv, runClaude } from './claude.js';
import { startModelApi } from './model-api.js';

test('the real CLI completes a tool call from the script that is named last', { timeout: 60_000 }, async () => {
  const home = await mkdtemp(join(tmpdir(), 'model-api-'));
  onTestFinished(() => rm(home, { recursive: true, force: true }));
  await writeFile(join(home, 'note.txt'), 'hello');
  const api = await startModelApi({
    '@@parent': [{ text: 'the wrong script' }],
    '@@task': [
      { tool: 'Bash', input: { command: 'cat note.txt' } },
      ({ lastResult }) => ({ text: `It says ${lastResult?.text}` }),
    ],
  });
  onTestFinished(api.close);

  const run = await runClaude({ cwd: home, env: claudeEnv({ home, api }), prompt: '@@parent asks. @@task: read it' });

  expect(run).toMatchObject({ exitCode: 0, result: { is_error: false, result: 'It says hello' } });
  expect(api.toolResults('@@task')).toEqual([{ text: 'hello', isError: false }]);
  expect(api.seen('@@task')).toContain('read it');
});

// One agent task through a job, beside the same Claude Code run started directly.
import { rmSync } from 'node:fs';
import { claudeEnv, runClaude } from '../test/support/claude';
import { startModelApi } from '../test/support/model-api';
import { Scratch } from '../test/support/scratch';
import { median, report, timed } from './support/measure';

const ROUNDS = 21;
const PROMPT = 'write a file, @@task';

for (const files of [1000, 10_000]) {
  const person = new Scratch();
  const api = await startModelApi({ '@@task': [{ tool: 'Write', input: { file_path: 'new.txt', content: 'new\n' } }] });
  try {
    Object.assign(person.env, claudeEnv({ home: person.home, api }), { TMPDIR: person.home });
    for (let n = 0; n < files; n++)
      person.write(`src/module${n % (files / 20)}/file${n}.ts`, `export const n${n} = ${n};\n`.repeat(80));
    person.git('add', '.');
    person.git('commit', '--quiet', '-m', 'files');
    const first = await timed(() => person.run('delegate', PROMPT));
    const [direct, delegated]: number[][] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      direct.push(
        await timed(() =>
          runClaude({
            cwd: person.project,
            env: person.env,
            prompt: PROMPT,
            args: ['--permission-mode', 'acceptEdits'],
          }),
        ),
      );
      rmSync(person.path('new.txt'));
      delegated.push(await timed(() => person.run('delegate', PROMPT)));
    }
    const label = `${files.toLocaleString('en')} files`;
    report(`${label}: Claude Code directly`, median(direct), 'ms');
    report(
      `${label}: what delegate adds`,
      median(delegated) - median(direct),
      'ms',
      files === 1000 ? { atMost: 300 } : undefined,
    );
    report(`${label}: the first time, with no coordinator running`, first - median(direct), 'ms');
  } finally {
    await api.close();
    person.remove();
  }
}

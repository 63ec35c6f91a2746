// Drives the real hook, and then a real job, in a scratch project with a home of its own. It needs no model or key.
import colours from 'picocolors';
import { join } from 'shlex';
import { type HookReply, Scratch } from '../test/support/scratch';

// The tasks are shell commands instead of prompts, so that no model is needed.
const TASKS = [
  { id: 'docs', run: 'echo "GET /health" > API.md && echo documented' },
  {
    id: 'code',
    prompt: 'Write the endpoint and test it',
    delegate: true,
    tasks: [
      { id: 'write', run: 'echo "console.log(200)" > health.js && echo written' },
      { id: 'test', run: 'test "$(node health.js)" = 200 && echo passed', after: ['write'] },
    ],
  },
];

const person = new Scratch();

function heading(text: string): void {
  console.log(`\n${colours.bold(text)}`);
}

async function show(call: string, answer: Promise<HookReply>): Promise<void> {
  const { decision, message, notice } = await answer;
  console.log(`  ${decision ? colours.red(decision) : colours.green('pass')}  ${call}`);
  for (const text of [message, notice]) if (text) console.log(colours.dim(`        ${text}`));
}

async function command(...args: string[]): Promise<string> {
  heading(`$ orchestrator ${join(args)}`);
  const output = await person.run(...args);
  console.log(output.replace(/^/gm, '  '));
  return output;
}

const bash = (line: string): Promise<void> => show(`Bash ${line}`, person.bash(line));
const onFile = (tool: string, path: string, fields = {}): Promise<void> =>
  show(`${tool} ${path}`, person.call(tool, { file_path: person.path(path) }, fields));

try {
  await command('install');
  heading('The main agent may look at the repository, and make a single lookup');
  await bash('git log --oneline | head -5');
  await onFile('Read', 'src/app.ts');
  heading('More reading, edits and tests are denied, and the third violation opens the breaker');
  await onFile('Read', 'src/routes.ts');
  await bash('sed -i s/8080/3000/ src/app.ts');
  await bash('npm test');
  heading('While it is open, lookups are denied too');
  await bash('grep -rn health src');
  heading('A delegation closes it, and the subagent works freely');
  await show('Agent "Add a health endpoint"', person.call('Agent', { prompt: 'Add a health endpoint' }));
  await onFile('Write', 'src/health.ts', { agent_id: 'subagent' });
  await bash('grep -rn health src');
  await command('status');

  person.write('tasks.json', TASKS);
  const [, id] = /^Job (\w+)/.exec(await command('delegate', 'Add a health endpoint', '--tasks', 'tasks.json')) ?? [];
  await command('jobs', 'tree', id);
  await command('jobs', 'apply', id);
} finally {
  person.remove();
}

// Drives the real hook in a scratch project with a home of its own. It needs no model or key.
import colours from 'picocolors';
import { type HookReply, Scratch } from '../test/support/scratch';

const person = new Scratch();

function heading(text: string): void {
  console.log(`\n${colours.bold(text)}`);
}

async function show(call: string, answer: Promise<HookReply>): Promise<void> {
  const { decision, message, notice } = await answer;
  console.log(`  ${decision ? colours.red(decision) : colours.green('pass')}  ${call}`);
  for (const text of [message, notice]) if (text) console.log(colours.dim(`        ${text}`));
}

async function command(...args: string[]): Promise<void> {
  heading(`$ orchestrator ${args.join(' ')}`);
  console.log((await person.run(...args)).replace(/^/gm, '  '));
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
} finally {
  person.remove();
}

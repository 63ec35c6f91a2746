import { expect } from 'vitest';
import { bash, withClaude, write } from '../support/agents';
import { browserTest, textOf, useChromium } from '../support/browser';
import { workerProcesses } from '../support/coordinator';
import { served } from '../support/jobs';
import { newPerson } from '../support/person';

const open = useChromium();

const MARKUP = '<img src=x onerror="document.title=1"><script>document.title=1</script><b>bold</b>';
const REQUEST = `Add discount codes to the checkout
Sub-tasks:
1. Update the changelog
2. Build the discount API (delegate to sub-orchestrator)
   Sub-tasks:
   1. Subtract the discount
   2. Store and redeem codes (delegate to sub-orchestrator)
      Sub-tasks:
      1. Write the migration
      2. Redeem each code once
3. Add the field to the form (delegate to sub-orchestrator)
   Sub-tasks:
   1. Build the input
   2. Translate the labels`;

const TOTAL = `export function total(items) {
  const sum = items.reduce((all, item) => all + item.price, 0);
  return sum;
}
`;
const usage = { input_tokens: 21_000, output_tokens: 900 };
const edit = (file_path: string, old_string: string, new_string: string) => ({
  tool: 'Edit',
  input: { file_path, old_string, new_string },
  usage,
});
const SCRIPTS = {
  'Update the changelog': [write('CHANGELOG.md', `${MARKUP}\n`), { text: `Added ${MARKUP}`, usage }],
  'Subtract the discount': [
    { tool: 'Read', input: { file_path: 'src/total.js' }, usage },
    edit('src/total.js', 'total(items)', 'total(items, discount = 0)'),
    edit('src/total.js', 'return sum;', 'return Math.max(0, sum - discount);'),
    { text: 'The total now takes a discount.', usage },
  ],
  'Write the migration': [write('codes.sql'), { text: 'Done.', usage }],
  'Redeem each code once': [{ ...bash('ls src'), usage }, { hang: true as const }],
  'Build the input': [write('src/input.js'), { text: 'Done.', usage }],
  'Translate the labels': [write('labels.json'), { text: 'Done.', usage }],
};

browserTest('a run of real agents is drawn as it grows, read, and cancelled', async () => {
  const person = newPerson();
  person.write('src/total.js', TOTAL);
  await withClaude(person, SCRIPTS);
  await served(person);
  const page = await open(person, { viewport: { width: 1400, height: 1000 } });
  await page.getByRole('heading', { name: 'No runs yet' }).waitFor();

  const limits = ['--cost-usd', '3', '--tool-calls', '40', '--model-calls', '60'];
  const { job_id } = await person.json('delegate', REQUEST, '--detach', ...limits);
  const chart = page.getByRole('region', { name: 'Organisation chart' });
  const box = (name: string) => chart.getByRole('link', { name });
  await expect.poll(() => chart.locator('.task.completed').count(), { timeout: 100_000 }).toBe(5);
  await textOf(box('Add the field')).toContain('Completed');
  await textOf(box('Redeem each code once')).toContain('Running');
  expect(await chart.locator('.level').allTextContents()).toEqual(['CTO', 'PM', 'Tech Lead', 'PM']);
  await textOf(page.locator('.budget')).toContain('Tool calls8 / 40');
  expect(await page.locator('.budget').getByLabel('Tool calls').getAttribute('value')).toBe('0.2');

  await box('Update the changelog').click();
  const [log, diff] = ['Log', 'Diff'].map((name) => page.getByRole('region', { name }));
  await textOf(log).toContain(`Added ${MARKUP}`);
  expect(await log.locator('img, script, b').count()).toBe(0);
  await page.getByRole('button', { name: 'Diff' }).click();
  await textOf(diff.locator('.added')).toBe(`+${MARKUP}`);
  expect(await page.title()).toBe('orchestrator');

  await box('Subtract the discount').click();
  await textOf(page.getByRole('group', { name: 'Attempts' })).toMatch(/Attempt 1Completed.*3 tool calls · \$0\.\d+/);
  await page.getByRole('button', { name: 'Diff' }).click();
  await textOf(diff.getByRole('heading')).toBe('src/total.js');
  expect(await diff.locator('.removed').allTextContents()).toEqual([
    '-export function total(items) {',
    '-  return sum;',
  ]);
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });

  await page.getByRole('button', { name: 'Cancel run' }).click();
  await page.getByRole('button', { name: 'Keep running' }).click();
  expect((await person.json('jobs', 'tree', job_id)).status).toBe('running');
  await page.getByRole('button', { name: 'Cancel run' }).click();
  await page.getByRole('button', { name: 'Stop the workers' }).click();
  await textOf(box('Add discount codes')).toContain('Cancelled');
  await textOf(box('Redeem each code once')).toContain('Cancelled');
  expect(await page.getByRole('button', { name: 'Cancel run' }).count()).toBe(0);
  expect(workerProcesses(person)).toEqual([]);
});

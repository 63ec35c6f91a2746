import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import { browserTest, textOf, useChromium } from '../support/browser';
import { KEY } from '../support/coordinator';
import { served, servedPerson } from '../support/jobs';
import { enabledPerson, openBreaker } from '../support/person';

const open = useChromium();

const UNTIL_GO = 'until [ -e ~/go ]; do sleep 0.1; done';

const box = (page: Page, name: string) => page.locator('.chart').getByRole('link', { name });
const button = (page: Page, name: string) => page.getByRole('button', { name });
const heading = (page: Page, name: string) => page.getByRole('heading', { name }).waitFor();
const overflow = (page: Page) => page.evaluate('document.documentElement.scrollWidth - innerWidth');

browserTest('the link works once and leaves nothing in the address, the history or a cookie', async () => {
  const { person } = await servedPerson();
  const { url } = await person.json('dashboard');
  const page = await open(person, { url });
  await heading(page, 'No runs yet');
  const visited = await page.evaluate('navigation.entries().map((entry) => entry.url)');
  expect(visited).toEqual([new URL('/', url).href]);
  expect(await page.context().cookies()).toEqual([]);
  expect(await page.evaluate('JSON.stringify([sessionStorage, localStorage])')).not.toContain(KEY);
  await page.reload();
  await heading(page, 'No runs yet');

  const second = await open(person, { url });
  await heading(second, 'This page needs a new link');
  await second.goto((await person.json('dashboard')).url);
  await heading(second, 'No runs yet');
});

browserTest('a lost coordinator is reported, and its successor needs a new link', async () => {
  const { person, server } = await servedPerson();
  await server.client.submitJob('the root request', { tasks: [{ run: 'sleep 600' }] });
  const page = await open(person);
  await box(page, 'sleep 600').waitFor();
  await page.context().setOffline(true);
  await textOf(page.getByRole('alert')).toContain('The coordinator does not answer');
  await button(page, 'Cancel run').click();
  await button(page, 'Stop the workers').click();
  await textOf(page.getByRole('dialog')).toContain('The coordinator did not answer');
  await button(page, 'Keep running').click();
  await page.context().setOffline(false);
  await page.getByRole('alert').waitFor({ state: 'hidden' });

  await server.stop();
  await page.getByRole('alert').waitFor();
  expect(await box(page, 'sleep 600').isVisible()).toBe(true);
  await served(person, { args: ['--port', new URL(server.url).port] });
  await heading(page, 'This page needs a new link');
});

browserTest('the keyboard alone reads a live log and cancels a child job', async () => {
  const { person, server } = await servedPerson({ git: true });
  person.write(join(person.home, 'child.json'), [{ run: 'sleep 600' }]);
  const tasks = [
    { id: 'talks', run: `echo first; ${UNTIL_GO}; printf "\\033[31msecond\\n"; sleep 600` },
    { id: 'waits', run: 'true', after: ['talks'] },
    { id: 'leads', run: 'orchestrator delegate "the child request" --tasks ~/child.json' },
  ];
  await server.client.submitJob('the root request', { tasks });
  const page = await open(person);
  await box(page, 'PM').waitFor();
  const focused = page.locator(':focus-visible');
  const press = async (keys: string, expected: string) => {
    for (const key of keys.split(' ')) await page.keyboard.press(key);
    await textOf(focused).toContain(expected);
  };

  await press('Tab Tab Tab Tab Tab Tab', 'CTO');
  expect(await focused.evaluate((element) => getComputedStyle(element).outlineStyle)).toBe('solid');
  await press('ArrowDown ArrowLeft Enter', 'talks');
  const log = page.getByRole('region', { name: 'Log' });
  await textOf(log).toBe('first\n');
  person.write(join(person.home, 'go'), '');
  await textOf(log).toBe('first\nsecond\n');
  await press('Tab Enter', 'Shrink');
  await press('Tab Tab Tab Tab Enter', 'Diff');
  await heading(page, 'The diff comes when the work ends');
  await press('Escape', 'talks');
  await page.getByRole('complementary').waitFor({ state: 'hidden' });
  await press('ArrowDown Enter', 'waits');
  await heading(page, 'This task is waiting for its turn');
  await press('ArrowUp ArrowRight', 'leads');
  await press('End ArrowUp Enter', 'PM');
  await textOf(page.locator('.details .budget')).toContain('Tasks1 / 100');
  await press('Tab Enter', 'Keep running');
  await press('Escape', 'Cancel job');
  await press('Enter Tab Enter', 'Cancelled');
  await heading(page, 'No changes');
  await textOf(box(page, 'CTO')).toContain('Running');
});

browserTest('each attempt has its own log, and a run that is retried or pruned says so', async () => {
  const { person, server } = await servedPerson();
  const run = 'if [ -e ~/fixed ]; then echo fine; else echo broken; exit 3; fi';
  const { job_id } = await server.runJob([{ id: 'flaky', run }]);
  const page = await open(person);
  await box(page, 'flaky').click();
  await textOf(box(page, 'flaky')).toContain('Task failed');
  person.write(join(person.home, 'fixed'), '');
  await server.request(`/jobs/${job_id}/retry`, {});
  const log = page.getByRole('region', { name: 'Log' });
  await textOf(log).toBe('fine\n');
  await button(page, 'Attempt 1').click();
  await textOf(log).toBe('broken\n');
  await button(page, 'Diff').click();
  await heading(page, 'This job works in place');
  await textOf(box(page, 'CTO')).toContain('Completed');
  await server.request('/prune', {});
  await textOf(page.getByRole('main')).toContain(`there is no job ${job_id}`);
});

browserTest('1,000 tasks, a 1 MB log and a long diff stay in reach', async () => {
  const { person, server } = await servedPerson({ git: true });
  const first = { id: 'big', run: `${UNTIL_GO}; seq 165000; seq 700000 > long.txt; exit 1` };
  const rest = Array.from({ length: 999 }, (_, index) => ({ id: `part-${index}`, run: 'true', after: ['big'] }));
  await server.client.submitJob('the root request', { tasks: [first, ...rest], budget: { tasks: 1000 } });
  const page = await open(person);
  await button(page, 'Show 100 of 992 more').click();
  await expect.poll(() => page.locator('.box.task').count()).toBe(108);
  await page.getByRole('searchbox').fill('PART-998');
  await box(page, 'part-998').click();
  await heading(page, 'This task is waiting for its turn');
  person.write(join(person.home, 'go'), '');
  await heading(page, 'This task never started');
  await page.getByRole('searchbox').fill('nothing of the kind');
  await heading(page, 'No task matches');
  await page.getByRole('searchbox').fill('');

  await box(page, 'big').click();
  const log = page.getByRole('region', { name: 'Log' });
  await expect.poll(() => log.evaluate((view) => view.textContent.length)).toBeGreaterThan(1_000_000);
  expect(await log.evaluate((view) => view.textContent.slice(-7))).toBe('165000\n');
  expect(await log.evaluate((view) => view.scrollHeight - view.scrollTop - view.clientHeight)).toBeLessThan(2);
  await button(page, 'Diff').click();
  await page.locator('.diff > button').click();
  await expect.poll(() => page.locator('.diff > *').count()).toBe(4002);
  await textOf(page.locator('.diff > p')).toContain('orchestrator jobs diff');
});

browserTest('older runs are a page away, in a dark and narrow window too', async () => {
  const { person, server } = await servedPerson();
  await server.runJob([{ run: `echo ${'wide'.repeat(100)}` }], {}, `the oldest request ${'x'.repeat(100)}`);
  for (let index = 0; index < 50; index++) await server.runJob([{ run: 'true' }]);
  const page = await open(person, { colorScheme: 'dark', viewport: { width: 360, height: 740 } });
  await button(page, 'Older').click();
  await page.getByRole('link', { name: 'the oldest request' }).click();
  await box(page, 'echo wide').click();
  await textOf(page.getByRole('region', { name: 'Log' })).toContain('wide');
  expect(await overflow(page)).toBe(0);
  expect(await page.evaluate('getComputedStyle(document.documentElement).backgroundColor')).toBe('rgb(14, 16, 21)');
  await button(page, 'Newer').click();
  await expect.poll(() => page.locator('.sidebar li').count()).toBe(50);
});

browserTest("a session's timeline is live and marks what opened the breaker", async () => {
  const person = await enabledPerson();
  await served(person);
  const page = await open(person);
  await page.getByRole('link', { name: 'Sessions' }).click();
  await heading(page, 'No sessions yet');
  await person.call('Agent', { prompt: 'look around', description: 'look', subagent_type: 'Explore' });
  await person.call('Read', { file_path: person.path('<b>bold.md') });
  await openBreaker(person);
  await person.call('Grep', { pattern: 'x' });
  const badges = () => expect.poll(() => page.locator('.timeline .badge').allTextContents());
  await badges().toEqual(['Denied', 'Denied', 'Denied', 'Denied', 'Passed', 'Delegated']);
  const steps = page.locator('.timeline > ol > li');
  await textOf(steps.nth(0)).toContain('the breaker was open');
  await textOf(steps.nth(1)).toContain('This call opened the breaker');
  expect(await page.locator('.breaker li').allTextContents()).toEqual(['Write a', 'Write b', 'Write c']);
  await textOf(steps.nth(4)).toContain('<b>bold.md');
  await textOf(page.locator('figcaption')).toContain('6 calls · 1 delegation · 4 denied · 1 breaker opened');
  await button(page, 'Delegations').click();
  await badges().toEqual(['Delegated']);
  await page.setViewportSize({ width: 360, height: 740 });
  expect(await overflow(page)).toBe(0);
});

browserTest('a delegate task keeps the focus and stays selected when it becomes a job', async () => {
  const { person, server } = await servedPerson();
  const gate = { id: 'gate', run: UNTIL_GO };
  const part = { prompt: 'the delegated part', delegate: true, after: ['gate'] };
  await server.client.submitJob('the root request', { tasks: [gate, part] });
  const page = await open(person);
  await box(page, 'the delegated part').press('Enter');
  await heading(page, 'This task is waiting for its turn');
  person.write(join(person.home, 'go'), '');
  await textOf(page.locator('.details .level')).toBe('PM');
  await textOf(page.locator('.box:focus')).toContain('PM');
});

// The dashboard in the Chromium that is on PATH.
import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Browser, type BrowserContextOptions, chromium, type Locator, type Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { chromiumPath as executablePath } from './programs';
import { PACKAGE, type Scratch } from './scratch';

export const browserTest = test.skipIf(!executablePath);

/** Starts Chromium for a test file. Gives the function that opens a person's dashboard in a new profile. */
export function useChromium() {
  let browser: Browser | undefined;
  if (!executablePath) process.stderr.write("There is no chromium on PATH, so the dashboard's tests are skipped.\n");
  beforeAll(async () => {
    if (executablePath) browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
  });
  afterAll(() => browser?.close());

  return async (person: Scratch, { url, ...options }: BrowserContextOptions & { url?: string } = {}) => {
    const page = await browser.newPage({ viewport: { width: 1440, height: 960 }, ...options });
    page.setDefaultTimeout(60_000);
    const faults: string[] = [];
    page.on('pageerror', (error) => faults.push(String(error)));
    page.on('console', (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()));
    await page.coverage.startJSCoverage({ resetOnNavigation: false });
    onTestFinished(async () => {
      await saveCoverage(page);
      await page.context().close();
      expect(faults).toEqual([]);
    });
    await page.goto(url ?? (await person.json('dashboard')).url);
    return page;
  };
}

/** Waits for an element's text. */
export function textOf(locator: Locator) {
  return expect.poll(() => locator.textContent());
}

/** Writes it as Node does, so that scripts/coverage.ts counts it. */
async function saveCoverage(page: Page) {
  const scripts = await page.coverage.stopJSCoverage();
  const folder = process.env.PROCESS_COVERAGE;
  if (!folder) return;
  const url = pathToFileURL(join(PACKAGE, 'dist/dashboard/main.js')).href;
  const result = scripts
    .filter((script) => script.url.endsWith('/dashboard/main.js'))
    .map(({ scriptId, functions }) => ({ scriptId, url, functions }));
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `chromium-${randomUUID()}.json`), JSON.stringify({ result }));
}

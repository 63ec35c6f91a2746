import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { verdictOf } from './support';

const CORPUS = new URL('../../../../shared/corpus/shell-commands.jsonl', import.meta.url);
const TOLERATED_SHARE = 0.01;

if (!existsSync(CORPUS))
  process.stderr.write('There is no corpus of shell commands beside the checkout, so its test is skipped.\n');

describe.skipIf(!existsSync(CORPUS))('real commands of coding agents', () => {
  it('gives 99% their class, and no blocked one a milder class', () => {
    const samples: { command: string; class: string }[] = readFileSync(CORPUS, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const misses = samples.filter((sample) => verdictOf(sample.command).class !== sample.class);

    expect(misses.filter((sample) => sample.class === 'blocked')).toEqual([]);
    expect(misses.length, JSON.stringify(misses, null, 2)).toBeLessThanOrEqual(samples.length * TOLERATED_SHARE);
  });
});

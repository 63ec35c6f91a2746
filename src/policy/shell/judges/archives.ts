import { has, parseOptions } from '../model/options';
import type { Call, Effect } from '../model/program';
import { LISTS, READS, RUNS_PROGRAM } from '../model/verdicts';
import { literal } from '../model/words';
import { readsOperands } from './files';

/** `tar` and `jar`, whose first word is a bundle of options even without a dash. */
export function judgeTar({ args: [first, ...rest] }: Call): Effect | undefined {
  if (!first) return undefined;
  const bundle = first.value.startsWith('-') ? first : literal(`-${first.value}`);
  const call = parseOptions([bundle, ...rest], { valued: '-f --file -C --directory --exclude -T -X' });
  if (has(call, '-I --use-compress-program --to-command --checkpoint-action -F --info-script --rsh-command'))
    return { verdict: RUNS_PROGRAM };
  if (has(call, '--index-file')) return undefined;
  if (has(call, '-t --list -d --diff --compare')) return { verdict: LISTS };
  return has(call, '-O --to-stdout') && has(call, '-x --extract') ? { verdict: READS } : undefined;
}

/** Compressors such as `gzip`, which replace their operands unless told to print, list or test. */
export function judgeCompressor(call: Call): Effect | undefined {
  const prints = call.operands.length === 0 || has(call, '-c --stdout --to-stdout -l --list -t --test');
  return prints && !has(call, '-o --output --rm') ? readsOperands({ ...call, does: READS }) : undefined;
}

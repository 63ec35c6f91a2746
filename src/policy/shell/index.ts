import { analyseBash } from './bash';
import { TOO_DEEP } from './limits';
import type { ShellDialect, ShellPart } from './model/types';
import { blocked } from './model/verdicts';
import { analysePowerShell } from './powershell';

export { strictest } from './model/verdicts';

const MAX_LINE_BYTES = 1024 * 1024;

/** Lists everything that a command line does, in source order, each part with its class. Pure; never throws. */
export function analyseCommandLine(line: string, dialect: ShellDialect = 'bash'): ShellPart[] {
  if (Buffer.byteLength(line) > MAX_LINE_BYTES) return refuse(line, 'is longer than 1 MiB');
  try {
    return dialect === 'powershell' ? analysePowerShell(line) : analyseBash(line);
  } catch (error) {
    // Both our depth limit and a stack overflow in the parser throw a `RangeError`.
    return refuse(line, error instanceof RangeError ? TOO_DEEP : 'does not parse');
  }
}

function refuse(line: string, reason: string): ShellPart[] {
  return [{ text: line, verdict: blocked(reason), spellings: [] }];
}

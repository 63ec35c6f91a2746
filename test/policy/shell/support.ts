import { analyseCommandLine, strictest } from '../../../src/policy/shell';
import type { ShellDialect, Verdict } from '../../../src/policy/shell/model/types';

/** The verdict on a whole line. */
export function verdictOf(line: string, dialect?: ShellDialect): Verdict {
  return strictest(analyseCommandLine(line, dialect).map((part) => part.verdict));
}

/** `allowed`, a lookup's kind, or the role for a blocked line. */
export function labelOf(line: string, dialect?: ShellDialect): string {
  const verdict = verdictOf(line, dialect);
  if (verdict.class === 'allowed') return verdict.class;
  return verdict.class === 'blocked' ? verdict.role : verdict.kind;
}

/** Turns `{ label: lines }` into rows for `it.each`. A string holds one command a line. */
export function rows(groups: Record<string, string | string[]>): [string, string][] {
  return Object.entries(groups).flatMap(([label, lines]) =>
    (typeof lines === 'string' ? lines.trim().split(/\n\s*/) : lines).map((line): [string, string] => [line, label]),
  );
}

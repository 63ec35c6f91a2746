import { among, has, valuesOf } from '../model/options';
import type { Call, Effect, Judge, Names } from '../model/program';
import { CHANGES_SYSTEM, INSPECTS, RUNS_PROGRAM } from '../model/verdicts';

/** A tool that only inspects if all its options are among these. Its other options are too many to list. */
export function inspectsOnlyWith(options: Names): Judge {
  return (call) => ({ verdict: call.options.every(({ name }) => among(name, options)) ? INSPECTS : CHANGES_SYSTEM });
}

/** `date`, which sets the clock if an operand is a time and not a format. With BSD's `-j` it only converts the time. */
export function judgeDate(call: Call): Effect | undefined {
  const sets = !has(call, '-j') && call.operands.some(({ template }) => /^\d/.test(template));
  return sets ? { verdict: CHANGES_SYSTEM } : undefined;
}

/** `man`, whose `-P` names a pager command, which is judged too. */
export function judgeMan(call: Call): Effect | undefined {
  const pager = valuesOf(call, '-P --pager').at(-1);
  return pager && { verdict: call.does, script: pager.template };
}

/** `sysctl`, which sets with `NAME=VALUE`. */
export function judgeSysctl({ operands }: Call): Effect | undefined {
  return operands.some(({ value }) => value.includes('=')) ? { verdict: CHANGES_SYSTEM } : undefined;
}

/** `ifconfig`: any word after the interface changes a setting, even with a dash, unless it is an address family. */
export function judgeIfconfig({ operands }: Call): Effect | undefined {
  const sets = operands.slice(1).some(({ value }) => !among(value, 'inet inet6'));
  return sets ? { verdict: CHANGES_SYSTEM } : undefined;
}

/** `tmux`, where `;` starts a further command and `#(…)` in a format runs one. */
export function judgeTmux({ args }: Call): Effect | undefined {
  return args.some(({ value }) => value.endsWith(';') || value.includes('#(')) ? { verdict: RUNS_PROGRAM } : undefined;
}

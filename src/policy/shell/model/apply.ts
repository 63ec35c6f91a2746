import { among, certainOperands, has, parseOptions } from './options';
import type { Call, Effect, OptionSyntax, Program, Table } from './program';
import { isChangingVerb } from './verbs';
import { HELP, VERSION } from './verdicts';
import type { Word } from './words';

/** The options of a `version` subcommand. With an operand it changes something, as in `npm version patch`. */
const VERSION_SYNTAX: OptionSyntax = { valued: '-o --output -f --format' };

/** Each table's index by name or, until that is built, its number of searches. A cold call needs too few to index. */
const indexes = new WeakMap<Table, Map<string, string> | number>();
const SEARCHES_BEFORE_INDEX = 8;

/** Finds a program or a subcommand by one of its names. */
export function findRow(table: Table, name: string): Program | undefined {
  const key = keyWith(table, name);
  const row = key === undefined ? undefined : table[key];
  return row && 'class' in row ? { does: row } : row;
}

function keyWith(table: Table, name: string): string | undefined {
  const index = indexes.get(table) ?? 0;
  if (typeof index !== 'number') return index.get(name);
  const keys = Object.getOwnPropertyNames(table);
  const entries = (key: string): [string, string][] => key.split(' ').map((each) => [each, key]);
  indexes.set(table, index < SEARCHES_BEFORE_INDEX ? index + 1 : new Map(keys.flatMap(entries)));
  return keys.findLast((key) => key.includes(name) && key.split(' ').includes(name));
}

/** Judges a call by its program's row in the tables, and then by the rows of its subcommands. */
export function applyRow(program: Program, args: Word[], piped: boolean, parent?: OptionSyntax): Effect {
  const { does } = program;
  if (program.opaque) return program.judge?.({ args, options: [], operands: args, does, piped }) ?? { verdict: does };
  if (asksForVersion(program, args, parent === undefined)) return { verdict: VERSION };
  const syntax = inherit(program, parent);
  const { options, operands } = parseOptions(args, syntax);
  const call: Call = { args, options, operands, does, piped };
  if (has(call, '--help -help')) return { verdict: HELP };

  const effect =
    byOption(program, call) ?? program.judge?.(call) ?? bySubcommand(program, call, syntax) ?? program.fallback?.(call);
  const result = effect ?? { verdict: (call.operands.length === 0 && program.bare) || does };
  // `-h` often means a host or readable sizes, so it counts as help only when alone, and only for a blocked call.
  const shortHelp = args.length === 1 && args[0]?.value === '-h' && result.verdict.class === 'blocked';
  return shortHelp ? { verdict: HELP } : result;
}

function inherit(program: Program, parent: OptionSyntax | undefined): OptionSyntax {
  return {
    attached: program.attached,
    paired: program.paired,
    valued: parent?.valued ? `${parent.valued} ${program.valued ?? ''}` : program.valued,
    unbundled: program.unbundled ?? parent?.unbundled,
    stops: program.stops ?? program.sub !== undefined,
    expectsVerb: program.sub !== undefined && !program.stops,
  };
}

function asksForVersion(program: Program, args: Word[], topLevel: boolean): boolean {
  const only = args.length === 1 ? args[0]?.value : undefined;
  if (only === undefined) return false;
  return among(only, '--version -version') || (topLevel && among(only, program.version ?? '-V'));
}

function byOption(program: Program, call: Call): Effect | undefined {
  for (const [names, verdict] of Object.entries(program.when ?? {})) if (has(call, names)) return { verdict };
  return undefined;
}

function bySubcommand(program: Program, call: Call, syntax: OptionSyntax): Effect | undefined {
  const effect = applySubcommand(program, call, syntax);
  if (!effect || effect.verdict.class === 'blocked' || effect.ownArguments || certainOperands(call).length > 0) {
    return effect;
  }
  // What looked like the subcommand may be an option's value, as `list` is in `npm --tag list publish`.
  const [next] = parseOptions(call.operands.slice(1), syntax).operands;
  return next && isChangingVerb(next.value) ? { verdict: program.does } : effect;
}

function applySubcommand(program: Program, call: Call, syntax: OptionSyntax): Effect | undefined {
  const [name, ...rest] = call.operands;
  if (!program.sub || !name) return undefined;
  const subcommand = findRow(program.sub, name.value);
  if (subcommand) return applyRow(subcommand, rest, call.piped, program.ownOptions ? {} : syntax);
  if (name.value === 'help') return { verdict: HELP };
  if (name.value === 'version' && parseOptions(rest, VERSION_SYNTAX).operands.length === 0) return { verdict: VERSION };
  // With `stops`, an unknown word is a script's name, and `--help` after it would run that script.
  return !program.stops && endsInHelp(rest) ? { verdict: HELP } : undefined;
}

function endsInHelp(args: Word[]): boolean {
  const words = args.map((word) => word.value);
  return among(words.at(-1) ?? '', '--help -help -h') && !words.includes('--');
}

import { LIMITS } from '../config/limits';
import type { Settings } from '../config/schema';
import { CHANGES_FILES, CHANGES_POLICY, OWN_COMMANDS, type OwnCommand } from './own-command-table';
import { ONE_COMPUTED_WORD } from './shell/model/types';
import type { Finding } from './types';

type Word = string | null;
type Judgement = Pick<Finding, 'personsChoice' | 'isDelegation' | 'waitsForJob'>;

interface CommandContext {
  settings: Settings;
  acceptsEdits: boolean;
  /** Whether the command is known to run in a git repository, where a job works in copies of the files. */
  hasWorkspaces: boolean;
}

const WORKS_IN_PLACE = `${CHANGES_FILES} unless it runs in a git repository`;
const COMPUTED = 'has a computed word that could be any command or option';

const GRANTING_FLAGS = new Map([
  ['--allow', 'grants workers a permission'],
  ['--tasks', "can run commands outside the host's rules"],
  ['--in-place', CHANGES_FILES],
]);
const FLAGS_WITH_VALUE = new Set(['--agent', '--model', '--current-depth', '--session', '--idempotency-key']);

/** Whether one of our own commands delegates or needs approval. A `null` word is computed, and may become several. */
export function judgeOwnCommand(words: Word[], context: CommandContext): Judgement {
  const [command, subcommand] = words.filter((word) => !word?.startsWith('-'));
  if (command === undefined || asksForHelp(words)) return {};
  const row = rowOf(OWN_COMMANDS, command);
  if (isComputed(command) || (row?.subcommands && isComputed(subcommand))) return { personsChoice: COMPUTED };
  if (command === 'delegate') {
    const personsChoice = delegationChoice(words.slice(words.indexOf(command) + 1), context);
    return { isDelegation: true, waitsForJob: true, personsChoice };
  }
  if (command === 'doctor' && words.some((word) => word === '--fix' || isComputed(word)))
    return { personsChoice: CHANGES_POLICY };
  const choice = (rowOf(row?.subcommands, subcommand) ?? row)?.personsChoice ?? undefined;
  return {
    personsChoice: choice === CHANGES_FILES && context.acceptsEdits ? undefined : choice,
    waitsForJob: command === 'jobs' && subcommand === 'wait',
  };
}

function rowOf(table: Record<string, OwnCommand> = {}, name: Word = null): OwnCommand | undefined {
  return name !== null && Object.hasOwn(table, name) ? table[name] : undefined;
}

function delegationChoice(words: Word[], context: CommandContext): string | undefined {
  if (words.includes(null)) return COMPUTED;
  const rest = words.flatMap((word) => /^(--[\w-]+)=(.*)$/s.exec(word ?? '')?.slice(1) ?? [word ?? '']);
  const operands: string[] = [];
  const flags: string[] = [];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const limitKey = [...LIMITS].find(([, { flag }]) => flag === word)?.[0];
    const value = limitKey || FLAGS_WITH_VALUE.has(word) ? rest.shift() : undefined;
    const choice = limitKey ? limitChoice(limitKey, Number(value), context.settings) : flagChoice(word, context);
    if (choice) return choice;
    (word === '-' || !word.startsWith('-') || flags.at(-1) === '--' ? operands : flags).push(word);
  }
  // A lone computed operand must be the request, or the command would fail. Among others, it could be an option.
  return operands.includes(ONE_COMPUTED_WORD) && operands.length > 1 ? COMPUTED : placeChoice(flags, context);
}

function placeChoice(flags: string[], { hasWorkspaces, acceptsEdits }: CommandContext): string | undefined {
  return hasWorkspaces || acceptsEdits || flags.includes('--read-only') ? undefined : WORKS_IN_PLACE;
}

function flagChoice(word: string, { acceptsEdits }: CommandContext): string | undefined {
  return word === '--apply' && !acceptsEdits ? CHANGES_FILES : GRANTING_FLAGS.get(word);
}

function limitChoice(key: string, asked: number, settings: Settings): string | undefined {
  const [group = '', name] = key.split('.');
  const value: unknown = Reflect.get(settings, group);
  const limit = Number(name ? Reflect.get(Object(value), name) : value);
  return asked <= limit ? undefined : `raises ${key} above ${limit}`;
}

function isComputed(word: Word | undefined): word is null {
  return word === null || word === ONE_COMPUTED_WORD;
}

// After another option, `--help` may be that option's value.
function asksForHelp(words: Word[]): boolean {
  const firstOption = words.find((word) => isComputed(word) || word.startsWith('-'));
  return firstOption === '--help' || firstOption === '-h';
}

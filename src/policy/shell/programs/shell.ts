import { judgeDate, judgeMan } from '../judges/system';
import { changesFolder, judgeShell, ownCommand, runningScript, wrapsOperands } from '../judges/wrappers';
import { has } from '../model/options';
import type { Program, Table } from '../model/program';
import {
  blocked,
  CHANGES_SYSTEM,
  HELP,
  HOUSEKEEPING,
  INSPECTS,
  OWN_COMMAND,
  RUNS_CODE,
  RUNS_PROGRAM,
  WRITES,
} from '../model/verdicts';
import { literal } from '../model/words';
import { INTERPRETER, wrapper } from './rows';

const HIDES_COMMANDS = blocked('defines an alias, which hides what later commands run');

/** Our own command. It is `opaque`, so that all its arguments reach `judgeOwnCommand`, even `--help`. */
export const ORCHESTRATOR: Program = { does: OWN_COMMAND, opaque: true, judge: (call) => ownCommand(call.args) };

/** Builtins, housekeeping and shells. */
export const SHELL: Table = {
  'orchestrator orchestrator.js orchestrator-guard': ORCHESTRATOR,

  'echo printf true false : test [ expr let': { does: HOUSEKEEPING, opaque: true },
  'pwd dirs read break continue return exit shift wait getopts getopt unset local readonly': HOUSEKEEPING,
  'shopt setopt unsetopt umask ulimit rehash unalias disown times caller': HOUSEKEEPING,
  'seq sleep yes whoami id groups logname uname nproc tty tput clear cal bc factor numfmt uuidgen': HOUSEKEEPING,
  'readarray mapfile': { does: HOUSEKEEPING, when: { '-C': RUNS_PROGRAM } },
  hash: { does: HOUSEKEEPING, when: { '-p': HIDES_COMMANDS } },
  // In dc's language, `!` runs a command.
  dc: {
    does: HOUSEKEEPING,
    judge: ({ args }) => (args.some(({ value }) => /!(?![<=>])/.test(value)) ? { verdict: RUNS_PROGRAM } : undefined),
  },
  history: { does: INSPECTS, when: { '-a -w -c -d': WRITES } },
  compgen: { does: INSPECTS, when: { '-C -F': RUNS_PROGRAM } },
  'which whereis where whence type basename dirname realpath readlink cygpath wslpath': HOUSEKEEPING,
  'export declare typeset': { does: HOUSEKEEPING, bare: INSPECTS },
  set: { does: HOUSEKEEPING, judge: (call) => (call.args.length === 0 ? { verdict: INSPECTS } : undefined) },
  alias: { does: HIDES_COMMANDS, bare: INSPECTS },
  'date gdate': {
    does: HOUSEKEEPING,
    valued: '-d --date -r --reference -f --file -v -z',
    attached: '-I',
    when: { '-s --set': CHANGES_SYSTEM },
    judge: judgeDate,
  },
  hostname: { does: CHANGES_SYSTEM, bare: HOUSEKEEPING, when: { '-F --file -b --boot': CHANGES_SYSTEM } },
  cd: { does: HOUSEKEEPING, judge: changesFolder(literal('~')) },
  'pushd popd': { does: HOUSEKEEPING, judge: changesFolder(null) },
  'help apropos whatis': HELP,
  man: { does: HELP, valued: '-P --pager -M -S -s -L', when: { '-H --html': RUNS_PROGRAM }, judge: judgeMan },
  info: { does: HELP, when: { '-o --output': WRITES } },
  tldr: { does: HELP, when: { '-u --update --clear-cache': WRITES } },
  perldoc: { does: HELP, when: { '-d': WRITES } },
  'pydoc ri': { does: HELP, when: { '-w': WRITES, '-p -n -b --server': RUNS_PROGRAM } },

  command: { ...wrapper(), when: { '-v -V': HOUSEKEEPING } },
  exec: { ...wrapper('-a'), does: HOUSEKEEPING },
  'builtin noglob nocorrect': wrapper(),
  jobs: { ...wrapper('', (call) => (has(call, '-x') ? wrapsOperands(call) : undefined)), does: HOUSEKEEPING },
  eval: wrapper('', (call) => ({ ...runningScript(call.operands), movesTo: null })),
  trap: wrapper('', (call) =>
    runningScript(
      call.operands
        .slice(0, -1)
        .filter((word) => word.value !== '-')
        .slice(0, 1),
    ),
  ),
  'bash sh zsh dash ksh ash': { ...wrapper('-o -O --rcfile --init-file', judgeShell), does: RUNS_CODE },
  'source . fish csh tcsh nu pwsh powershell cmd osascript expect': INTERPRETER,
};

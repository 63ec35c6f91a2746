import {
  changesFolder,
  judgeEnv,
  judgeShell,
  judgeTime,
  judgeXargs,
  ownCommand,
  runningScript,
  wrapsAfterOperand,
} from '../judges/wrappers';
import type { Program, Table } from '../program';
import {
  blocked,
  CHANGES_SYSTEM,
  HELP,
  HOUSEKEEPING,
  INSPECTS,
  OWN_COMMAND,
  RUNS_CODE,
  RUNS_PROGRAM,
} from '../verdicts';
import { literal } from '../words';
import { INTERPRETER, wrapper } from './rows';

/** Our own command. Its arguments go to the policy whatever they are, `--help` too. */
export const ORCHESTRATOR: Program = { does: OWN_COMMAND, opaque: true, judge: (call) => ownCommand(call.args) };

/** Builtins, housekeeping, wrappers and shells. */
export const SHELL: Table = {
  'orchestrator orchestrator.js orchestrator-guard': ORCHESTRATOR,

  'echo printf true false : test [ expr let': { does: HOUSEKEEPING, opaque: true },
  'pwd dirs read readarray mapfile break continue return exit shift wait jobs getopts getopt unset local readonly':
    HOUSEKEEPING,
  'shopt setopt unsetopt umask ulimit hash rehash unalias disown times caller': HOUSEKEEPING,
  'seq sleep yes whoami id groups logname uname arch nproc tty tput clear cal bc dc factor numfmt uuidgen':
    HOUSEKEEPING,
  'which whereis where whence type basename dirname realpath readlink cygpath wslpath': HOUSEKEEPING,
  'export declare typeset': { does: HOUSEKEEPING, bare: INSPECTS },
  set: { does: HOUSEKEEPING, judge: (call) => (call.args.length === 0 ? { verdict: INSPECTS } : undefined) },
  alias: { does: blocked('defines an alias, which hides what later commands run'), bare: INSPECTS },
  'date gdate': {
    does: HOUSEKEEPING,
    valued: '-d --date -r -f -v',
    attached: '-I',
    when: { '-s --set': CHANGES_SYSTEM },
  },
  hostname: { does: CHANGES_SYSTEM, bare: HOUSEKEEPING },
  cd: { does: HOUSEKEEPING, judge: changesFolder(literal('~')) },
  'pushd popd': { does: HOUSEKEEPING, judge: changesFolder(null) },
  'man info help tldr apropos whatis perldoc ri pydoc': HELP,

  env: { ...wrapper('-u --unset -C --chdir -S --split-string -P', judgeEnv), does: INSPECTS },
  command: { ...wrapper(), when: { '-v -V': HOUSEKEEPING } },
  exec: { ...wrapper('-a'), does: HOUSEKEEPING },
  'builtin nohup setsid noglob nocorrect unbuffer chronic busybox': wrapper(),
  'sudo doas': wrapper('-u --user -g --group -p --prompt -C -D --chdir -U -r -t -T'),
  'nice ionice': wrapper('-n --adjustment -c --class'),
  stdbuf: wrapper('-i -o -e'),
  caffeinate: wrapper('-t -w'),
  'time gtime': wrapper('-f --format -o --output', judgeTime),
  'timeout gtimeout': wrapper('-s --signal -k --kill-after', wrapsAfterOperand),
  taskset: wrapper('', wrapsAfterOperand),
  'xargs gxargs': {
    ...wrapper(
      '-I -J -n -P -L -s -d -E -a -R -S --max-args --max-procs --max-chars --delimiter --arg-file',
      judgeXargs,
    ),
    attached: '-i -l -e',
  },
  watch: wrapper('-n --interval', (call) => runningScript(call.operands)),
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
  'parallel flock su script strace ltrace dtruss gdb lldb valgrind perf hyperfine entr chroot nsenter unshare': {
    does: RUNS_PROGRAM,
    stops: true,
  },
};

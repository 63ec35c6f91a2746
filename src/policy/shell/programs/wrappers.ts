import {
  judgeEnv,
  judgeFlock,
  judgeTime,
  judgeXargs,
  runsOperandsAsScript,
  runsScriptIn,
  runsTaskOrCommand,
  wrapsAfter,
  wrapsAfterOperand,
  wrapsOperands,
} from '../judges/wrappers';
import type { Program, Table } from '../model/program';
import {
  CHANGES_REMOTE,
  CHANGES_SYSTEM,
  EDITS,
  FILTERS,
  FORMATS,
  HOUSEKEEPING,
  INSPECTS,
  INSTALLS,
  LINTS,
  LISTS,
  QUERIES,
  RUNS_PROGRAM,
  WRITES,
} from '../model/verdicts';
import { literal } from '../model/words';
import { queriesWith, reader, wrapper } from './rows';

/** rtk shortens a command's output. Any word that is not one of its subcommands is the program to run. */
const RTK: Program = {
  does: RUNS_PROGRAM,
  stops: true,
  fallback: wrapsOperands,
  sub: {
    'err test summary run': wrapper('-c --command', runsScriptIn('-c --command', runsOperandsAsScript)),
    proxy: wrapper('', (call) => (call.operands.length === 1 ? runsOperandsAsScript(call) : wrapsOperands(call))),
    'read smart json log': reader('-l --level -m --max-lines --tail-lines --model -d --depth'),
    // Given no path, its grep searches the folder.
    grep: {
      does: RUNS_PROGRAM,
      opaque: true,
      judge: ({ args, does, piped }) => ({
        verdict: does,
        wraps: [...(piped ? ['grep'] : ['grep', '-r']).map(literal), ...args],
      }),
    },
    deps: LISTS,
    env: { ...wrapper('-f --filter'), does: INSPECTS },
    'gain discover session cc-economics hook-audit config learn': {
      does: INSPECTS,
      when: { '--reset --create --write-rules': WRITES },
    },
    init: { does: WRITES, when: { '--show': INSPECTS } },
    'trust untrust telemetry': CHANGES_SYSTEM,
    pipe: FILTERS,
    rewrite: HOUSEKEEPING,
    'lint verify': LINTS,
    format: FORMATS,
  },
};

/** Programs that run the command in their arguments. */
export const WRAPPERS: Table = {
  rtk: RTK,
  'env genv': { ...wrapper('-u --unset -C --chdir -S --split-string -P -a --argv0', judgeEnv), does: INSPECTS },
  'nohup gnohup setsid unbuffer chronic ifne busybox winpty torsocks eatmydata fakeroot dbus-run-session': wrapper(),
  'sudo doas run0': {
    ...wrapper('-u --user -g --group -p --prompt -C -D --chdir -U -r -t -T'),
    when: { '-e --edit': EDITS },
  },
  'nice gnice ionice taskpolicy': wrapper('-n --adjustment --classdata -c --class'),
  'stdbuf gstdbuf': wrapper('-i -o -e --input --output --error'),
  caffeinate: wrapper('-t -w'),
  arch: { ...wrapper('-arch -d -e'), does: HOUSEKEEPING, unbundled: true },
  'time gtime': wrapper('-f --format -o --output', judgeTime),
  'timeout gtimeout': wrapper('-s --signal -k --kill-after', wrapsAfterOperand),
  'taskset chrt faketime setarch': { ...wrapper('', wrapsAfterOperand), when: { '-p --pid': CHANGES_SYSTEM } },
  'numactl prlimit': wrapper('-N --cpunodebind -m --membind -i --interleave -C --physcpubind'),
  flock: wrapper('-w --wait --timeout -E --conflict-exit-code', judgeFlock),
  'proxychains sandbox-exec': wrapper('-f -p -n'),
  'xvfb-run': wrapper('-n --server-num -s --server-args -f --auth-file -e --error-file -w --wait'),
  'ccache sccache': { ...wrapper(), when: { '-s --show-stats -p --show-config': QUERIES } },
  'xargs gxargs': {
    ...wrapper(
      '-I -J -n -P -L -s -d -E -a -R -S --max-args --max-procs --max-chars --delimiter --arg-file',
      judgeXargs,
    ),
    attached: '-i -l -e',
  },
  watch: wrapper('-n --interval', runsOperandsAsScript),

  'cross-env': wrapper(),
  'cross-env-shell': wrapper('', runsOperandsAsScript),
  'env-cmd': wrapper('-f --file -e --environments -r --rc-file'),
  'dotenv dotenv-cli dotenvx': {
    does: RUNS_PROGRAM,
    stops: true,
    valued: '-e -f --file -v',
    fallback: wrapsOperands,
    sub: { run: wrapper('-f --env-file -e --env'), 'get list': QUERIES, 'set unset encrypt decrypt': EDITS },
  },
  direnv: { does: CHANGES_SYSTEM, sub: { exec: wrapper('', wrapsAfterOperand), status: QUERIES } },
  devbox: {
    does: INSTALLS,
    sub: { run: wrapper('-c --config -e --env', runsTaskOrCommand), 'list info search': QUERIES },
  },
  'doppler infisical op aws-vault chamber': {
    does: CHANGES_REMOTE,
    sub: {
      'run exec': wrapper('', wrapsAfter('--')),
      'list whoami me': QUERIES,
      'item vault account projects configs': queriesWith('list', CHANGES_REMOTE),
    },
  },

  // These are not judged by the command that they wrap: they do work of their own, or run it where we can't see.
  'parallel su runuser script strace ltrace dtruss gdb lldb valgrind perf hyperfine entr watchexec concurrently chroot nsenter unshare systemd-run':
    { does: RUNS_PROGRAM, stops: true },
};

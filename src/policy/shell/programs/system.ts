import { inspectsOnlyWith, judgeIfconfig, judgeSysctl, judgeTmux } from '../judges/system';
import type { Names, Program, Table } from '../model/program';
import { blocked, CHANGES_SYSTEM, INSPECTS, RUNS_PROGRAM, WRITES } from '../model/verdicts';

const SIGNALS = blocked('signals processes');

function inspectsWith(subcommands: Names, valued: Names = ''): Program {
  return { does: CHANGES_SYSTEM, valued, sub: { [subcommands]: INSPECTS } };
}

function inspectsUnless(options: Names, valued: Names = ''): Program {
  return { does: INSPECTS, valued, when: { [options]: CHANGES_SYSTEM } };
}

function inspectsIf(options: Names, unless: Names = ''): Program {
  return { does: CHANGES_SYSTEM, when: { [unless]: CHANGES_SYSTEM, [options]: INSPECTS } };
}

function showsOrInspectsWith(subcommands: Names, valued: Names = ''): Program {
  return { ...inspectsWith(subcommands, valued), bare: INSPECTS };
}

const IP_QUERIES = 'show sho sh list lst ls get';

/** Processes, hardware, services and the network stack, on Linux and macOS. */
export const SYSTEM: Table = {
  'ps pgrep pidof pstree top htop lsof df free uptime w who users last printenv locale getconf getent': INSPECTS,
  'vmstat iostat mpstat lscpu lsblk lsusb lspci lsmod lsmem lsns lslocks lsipc findmnt mountpoint lsb_release netstat':
    INSPECTS,
  'sw_vers system_profiler vm_stat ioreg pbpaste fc-list jps tasklist systeminfo modinfo getcap lastlog ipcs pmap pwdx':
    INSPECTS,
  lshw: { does: INSPECTS, unbundled: true, when: { '-dump': WRITES } },
  blkid: inspectsUnless('-g --garbage-collect'),
  sensors: inspectsUnless('-s --set'),
  'nvidia-smi': {
    does: INSPECTS,
    unbundled: true,
    judge: inspectsOnlyWith(
      '-L --list-gpus -q --query -i --id -d --display -x -l --loop -lms -m -h --format --query-gpu --query-compute-apps',
    ),
  },
  ss: inspectsUnless('-K --kill -D --diag', '-f -A -F -N'),
  fuser: { does: INSPECTS, valued: '-n', when: { '-k --kill': SIGNALS } },
  dmesg: {
    ...inspectsUnless('-c -C --clear --read-clear -D --console-off -E --console-on -n --console-level', '-l -f -F -s'),
    attached: '-L',
  },
  journalctl: inspectsUnless(
    '--vacuum-size --vacuum-time --vacuum-files --rotate --flush --sync --relinquish-var --smart-relinquish-var --update-catalog --setup-keys --cursor-file',
  ),
  sysctl: { ...inspectsUnless('-w --write -p -f --load --system', '-r --pattern'), judge: judgeSysctl },
  route: { ...showsOrInspectsWith('get print show monitor', '-A'), unbundled: true, when: { '-f': CHANGES_SYSTEM } },
  arp: inspectsUnless('-d --delete -s -S --set -f --file', '-i -H'),
  mount: {
    does: CHANGES_SYSTEM,
    bare: INSPECTS,
    valued: '-t --types',
    when: { '-a -A --all -L --label -U --uuid --source --target -o --options': CHANGES_SYSTEM },
  },
  ifconfig: { does: INSPECTS, stops: true, judge: judgeIfconfig },
  ip: {
    does: CHANGES_SYSTEM,
    unbundled: true,
    valued: '-n -netns -f -family -b -batch',
    when: { '-b -batch': CHANGES_SYSTEM },
    sub: {
      'a ad addr address r ro route n neigh neighbor neighbour ru rule maddr maddress mroute tunnel tuntap nexthop vrf':
        showsOrInspectsWith(`${IP_QUERIES} s l g`),
      // For a link, `s` is short for `set`.
      'l li link': showsOrInspectsWith(IP_QUERIES),
      netns: showsOrInspectsWith(`${IP_QUERIES} identify pids list-id`),
      monitor: INSPECTS,
    },
  },
  systemctl: showsOrInspectsWith(
    'status show cat is-active is-enabled is-failed is-system-running list-units list-unit-files list-timers list-sockets list-dependencies list-jobs list-machines list-paths list-automounts get-default show-environment',
    '-t --type --state -p --property -H --host -M --machine -n --lines -o --output --root',
  ),
  service: {
    ...inspectsIf('--status-all'),
    judge: ({ operands }) => (operands[1]?.value === 'status' ? { verdict: INSPECTS } : undefined),
  },
  'timedatectl hostnamectl localectl loginctl resolvectl networkctl coredumpctl': showsOrInspectsWith(
    'status show query list info statistics timesync-status list-timezones list-locales list-keymaps list-sessions list-users session-status user-status show-session show-user',
    '-H --host -M --machine -p --property',
  ),
  'launchctl diskutil supervisorctl ufw pm2 ollama nft': inspectsWith(
    'list ls ps print print-disabled getenv info status show describe logs jlist tail',
    '-c',
  ),
  defaults: { ...inspectsWith('read read-type domains find', '-host'), unbundled: true },
  log: inspectsWith('show stream stats'),
  tmux: {
    ...inspectsWith(
      'ls list-sessions list-windows lsw list-panes lsp list-clients list-keys list-buffers list-commands has-session has capture-pane capturep display-message display show-options show show-environment show-buffer info',
      '-L -S -f -c',
    ),
    when: { '-c': RUNS_PROGRAM },
    judge: judgeTmux,
  },
  screen: { ...inspectsIf('-ls -list', '-wipe -X'), unbundled: true, stops: true },
  crontab: { ...inspectsIf('-l', '-r -e'), valued: '-u' },
  'ssh-add': inspectsIf('-l -L', '-d -D'),
  'ssh-keygen': { ...inspectsIf('-l -F'), valued: '-f -t -C -N -E -b -R -P' },
  gpg: { ...inspectsIf('-k -K --list-keys --list-secret-keys --fingerprint --show-keys --verify'), valued: '-o -r -u' },
  'iptables ip6tables': { ...inspectsIf('-L --list -S --list-rules', '-Z --zero'), valued: '-t' },
  ldconfig: inspectsIf('-p --print-cache'),
  'shutdown reboot': { does: CHANGES_SYSTEM, opaque: true },
  'kill pkill killall taskkill': SIGNALS,
  'open xdg-open code pbcopy xclip umount useradd usermod passwd nginx redis-server': CHANGES_SYSTEM,
};

import type { Names, Program, Table } from '../program';
import { blocked, CHANGES_SYSTEM, INSPECTS } from '../verdicts';

const SIGNALS = blocked('signals processes');

function inspectsWith(subcommands: Names, valued: Names = ''): Program {
  return { does: CHANGES_SYSTEM, valued, sub: { [subcommands]: INSPECTS } };
}

function inspectsUnless(options: Names, valued: Names = ''): Program {
  return { does: INSPECTS, valued, when: { [options]: CHANGES_SYSTEM } };
}

function inspectsIf(options: Names): Program {
  return { does: CHANGES_SYSTEM, when: { [options]: INSPECTS } };
}

/** Processes, hardware, services and the network stack, on Linux and macOS. */
export const SYSTEM: Table = {
  'ps pgrep pidof pstree top htop lsof df free uptime w who users last printenv locale getconf getent history compgen':
    INSPECTS,
  'vmstat iostat mpstat lscpu lsblk lsusb lspci lsmod lshw lsmem findmnt mountpoint blkid sensors lsb_release netstat':
    INSPECTS,
  'sw_vers system_profiler vm_stat ioreg pbpaste fc-list jps tasklist systeminfo': INSPECTS,
  'nvidia-smi': { ...inspectsUnless('-pm -pl -r --gpu-reset -c -ac -lgc -f'), unbundled: true },
  ss: inspectsUnless('-K --kill'),
  fuser: { does: INSPECTS, when: { '-k --kill': SIGNALS } },
  dmesg: inspectsUnless('-c -C --clear --read-clear'),
  journalctl: inspectsUnless('--vacuum-size --vacuum-time --vacuum-files --rotate --flush'),
  sysctl: {
    ...inspectsUnless('-w --write -p --load --system'),
    judge: ({ operands }) =>
      operands.some(({ value }) => value.includes('=')) ? { verdict: CHANGES_SYSTEM } : undefined,
  },
  'route arp': { does: CHANGES_SYSTEM, bare: INSPECTS },
  mount: { does: CHANGES_SYSTEM, bare: INSPECTS, when: { '-a --all': CHANGES_SYSTEM } },
  ifconfig: {
    does: INSPECTS,
    judge: ({ operands }) => (operands.length > 1 ? { verdict: CHANGES_SYSTEM } : undefined),
  },
  ip: {
    does: CHANGES_SYSTEM,
    unbundled: true,
    sub: {
      'a addr address l link r route n neigh rule netns': { ...inspectsWith('show list ls get s'), bare: INSPECTS },
    },
  },
  systemctl: {
    ...inspectsWith(
      'status show cat is-active is-enabled is-failed is-system-running list-units list-unit-files list-timers list-sockets list-dependencies list-jobs get-default',
      '-t --type --state -p --property',
    ),
    bare: INSPECTS,
  },
  service: {
    ...inspectsIf('--status-all'),
    judge: ({ operands }) => (operands[1]?.value === 'status' ? { verdict: INSPECTS } : undefined),
  },
  'timedatectl hostnamectl localectl loginctl resolvectl': {
    ...inspectsWith('status show query list-sessions'),
    bare: INSPECTS,
  },
  'launchctl diskutil supervisorctl ufw pm2 ollama': inspectsWith(
    'list ls ps print info status show describe logs jlist',
  ),
  defaults: inspectsWith('read read-type domains find'),
  log: inspectsWith('show stream'),
  tmux: inspectsWith(
    'ls list-sessions list-windows lsw list-panes lsp list-clients list-keys has-session has capture-pane capturep display-message display show-options show show-environment',
    '-L -S -f',
  ),
  screen: { ...inspectsIf('-ls -list'), unbundled: true, stops: true },
  'crontab ssh-add': inspectsIf('-l'),
  'iptables ip6tables': inspectsIf('-L --list -S --list-rules'),
  ldconfig: inspectsIf('-p --print-cache'),
  'shutdown reboot': { does: CHANGES_SYSTEM, opaque: true },
  'kill pkill killall taskkill': SIGNALS,
  'open xdg-open code pbcopy xclip umount useradd usermod passwd ssh-keygen gpg nginx redis-server': CHANGES_SYSTEM,
};

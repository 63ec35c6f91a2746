import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Environment, homeFolder } from '../../common/environment';
import { isRecord } from '../../common/files/json-file';
import { runProgram } from '../../common/run-program';
import { orElse } from '../shared/or-else';
import { filesAt } from '../shared/paths';
import { readSettings } from '../shared/settings-file';
import { claudeFolder, type SettingsFile } from './settings';

const FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};
const LINUX_FOLDER = '/etc/claude-code';
const WINDOWS_FOLDER_IN_WSL = '/mnt/c/Program Files/ClaudeCode';
const REG_IN_WSL = '/mnt/c/Windows/System32/reg.exe';
const MAC_PREFERENCES = '/Library/Managed Preferences';
const MAC_PROFILE = 'com.anthropic.claudecode.plist';
const REGISTRY_KEY = 'SOFTWARE\\Policies\\ClaudeCode';
const PROGRAM_TIMEOUT_MS = 5000;

/** The files of one channel through which an organisation delivers settings. A later file overrides an earlier one. */
export type ManagedSource = SettingsFile[];

/** The organisation's settings on this machine. Claude Code follows the first source, and the rest if told to merge. */
export function managedSources(env: Environment): ManagedSource[] {
  const fromServer = [fromFile(join(claudeFolder(env), 'remote-settings.json'))];
  return [fromServer, ...deviceSources(env)]
    .map((source) => source.filter(({ settings }) => Object.keys(settings).length > 0))
    .filter((source) => source.length > 0);
}

function deviceSources(env: Environment): ManagedSource[] {
  const folder = FOLDERS[process.platform] ?? LINUX_FOLDER;
  if (process.platform === 'win32') return windowsSources('reg', folder, env);
  if (process.platform === 'darwin') {
    const profiles = [
      join(MAC_PREFERENCES, env.USER ?? basename(homeFolder(env)), MAC_PROFILE),
      join(MAC_PREFERENCES, MAC_PROFILE),
    ];
    return [...profiles.filter((file) => existsSync(file)).map((file) => [fromProfile(file, env)]), fromFolder(folder)];
  }
  const windows = env.WSL_DISTRO_NAME ? windowsSources(REG_IN_WSL, WINDOWS_FOLDER_IN_WSL, env) : [];
  const isInherited = windows.flat().some(({ settings }) => settings.wslInheritsWindowsSettings === true);
  return [...(isInherited ? windows : []), fromFolder(folder)];
}

function windowsSources(reg: string, folder: string, env: Environment): ManagedSource[] {
  const fromRegistry = (hive: string): SettingsFile => {
    const key = `${hive}\\${REGISTRY_KEY}`;
    const printed = outputOf(reg, ['query', key, '/v', 'Settings'], env);
    return fromJson(key, printed.slice(printed.indexOf('{')));
  };
  return [[fromRegistry('HKLM')], fromFolder(folder), [fromRegistry('HKCU')]];
}

function fromFolder(folder: string): ManagedSource {
  const dropIns = filesAt(join(folder, 'managed-settings.d'), '.json').filter(
    (file) => !basename(file).startsWith('.'),
  );
  return [join(folder, 'managed-settings.json'), ...dropIns.sort()].map(fromFile);
}

function fromFile(file: string): SettingsFile {
  return { file, settings: readSettings(file) };
}

function fromProfile(file: string, env: Environment): SettingsFile {
  return fromJson(file, outputOf('plutil', ['-convert', 'json', '-o', '-', file], env));
}

function fromJson(file: string, text: string): SettingsFile {
  const settings: unknown = orElse(() => JSON.parse(text), {});
  return { file, settings: isRecord(settings) ? settings : {} };
}

function outputOf(program: string, args: string[], env: Environment): string {
  return runProgram(program, args, { env, timeout: PROGRAM_TIMEOUT_MS }).stdout ?? '';
}

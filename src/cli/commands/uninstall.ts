import type { Command } from 'commander';
import { plainText } from '../../common/text/plain';
import { HOST_NAMES, type HostName } from '../../config/hosts';
import { writeSettings } from '../../config/write';
import { dismissResidents } from '../../hook/resident/client';
import { installedHook, installedHooks } from '../../hosts/install/installed';
import { unregisterHook } from '../../hosts/install/register';
import { hostOption } from '../shared/arguments';
import { projectToChange } from '../shared/here';
import { print } from '../terminal/output';

export function define(command: Command): void {
  command
    .addOption(hostOption('--host <name>', 'only this assistant'))
    .option('--user', 'undo install --user')
    .action(async ({ host, user }: { host?: HostName; user?: boolean }) => {
      const project = projectToChange();
      const found = (host ? [host] : HOST_NAMES).flatMap(
        (name) => installedHook(name, user ? 'user' : 'project', project, process.env) ?? [],
      );
      for (const hook of found) {
        unregisterHook(hook, process.env);
        print(plainText(`Removed the hook from ${hook.file}`));
      }
      await dismissResidents(process.env);
      if (found.length === 0) print('There was no hook to remove.');
      const left = installedHooks(project, process.env);
      if (left.length === 0) writeSettings('project', project, process.env, { enabled: undefined });
      for (const { file, scope } of left) {
        print(plainText(`Still registered in ${file}${scope === 'user' ? ' (remove it with --user)' : ''}`));
      }
    });
}

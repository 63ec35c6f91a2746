import type { Command } from 'commander';
import { readLayerToChange, writeSettings } from '../../../config/write';
import { DEFAULT_HOST, type HostName } from '../../../hosts/hook-adapters';
import { REGISTRATIONS } from '../../../hosts/registrations';
import { registerHook } from '../../../install/register';
import { plainText } from '../../../text/plain';
import { hostOption } from '../../arguments';
import { printLevel, projectHere, settingsOf } from '../../here';
import { print } from '../../output';

export function installCommand(program: Command): void {
  program
    .command('install')
    .description('register the hook with an assistant, and enable it in this project')
    .addOption(hostOption().default(DEFAULT_HOST))
    .option('--user', "register in the assistant's settings for all your projects")
    .action(({ host, user }: { host: HostName; user?: boolean }) => {
      const project = projectHere({ withinRepository: true });
      const { title, notes } = REGISTRATIONS[host];
      // Fails now, rather than with the hook registered and the project not enabled.
      readLayerToChange('project', project, process.env);
      const file = registerHook(host, user ? 'user' : 'project', project, process.env);
      writeSettings('project', project, process.env, { enabled: true });
      print(plainText(`Registered the hook with ${title} in ${file}\nEnabled in ${project.root}`));
      printLevel(settingsOf(project).settings);
      for (const note of notes) print(note);
    });
}

import type { Command } from 'commander';
import { writeSettings } from '../../../config/write';
import { dismissResidents } from '../../../resident/client';
import { plainText } from '../../../text/plain';
import { projectToChange } from '../../here';
import { print } from '../../output';

export function disableCommand(program: Command): void {
  program
    .command('disable')
    .description('let every call pass in this project')
    .action(async () => {
      const project = projectToChange();
      writeSettings('project', project, process.env, { enabled: false });
      await dismissResidents(process.env);
      print(plainText(`Disabled in ${project.root}`));
    });
}

import type { Command } from 'commander';
import { plainText } from '../../common/text/plain';
import { writeSettings } from '../../config/write';
import { dismissResidents } from '../../hook/resident/client';
import { projectToChange } from '../shared/here';
import { print } from '../terminal/output';

export function define(command: Command): void {
  command.action(async () => {
    const project = projectToChange();
    writeSettings('project', project, process.env, { enabled: false });
    await dismissResidents(process.env);
    print(plainText(`Disabled in ${project.root}`));
  });
}

import type { Command } from 'commander';
import { plainText } from '../../common/text/plain';
import type { Level } from '../../config/schema';
import { writeSettings } from '../../config/write';
import { installedHooks } from '../../hosts/install/installed';
import { levelOption } from '../shared/arguments';
import { printLevel, projectToChange, settingsOf } from '../shared/here';
import { colours, print } from '../terminal/output';

export function define(command: Command): void {
  command.addOption(levelOption()).action(({ level }: { level?: Level }) => {
    const project = projectToChange();
    writeSettings('project', project, process.env, { enabled: true, ...(level && { level }) });
    print(plainText(`Enabled in ${project.root}`));
    printLevel(settingsOf(project).settings);
    if (installedHooks(project, process.env).length === 0) {
      print(colours.yellow('No assistant has the hook yet, so nothing is enforced. Run: orchestrator install'));
    }
  });
}

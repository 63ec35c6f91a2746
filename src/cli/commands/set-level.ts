import type { Command } from 'commander';
import type { Level } from '../../config/schema';
import { writeSettings } from '../../config/write';
import { levelArgument } from '../shared/arguments';
import { printLevel, projectToChange, settingsOf } from '../shared/here';
import { print } from '../terminal/output';

export function setLevelCommand(program: Command): void {
  program
    .command('set-level')
    .description('choose how firmly this project enforces the role')
    .addArgument(levelArgument())
    .action((level: Level) => {
      const project = projectToChange();
      writeSettings('project', project, process.env, { level });
      const { settings } = settingsOf(project);
      printLevel(settings);
      if (!settings.enabled) print('The project is not enabled yet. Run: orchestrator enable');
    });
}

import type { Command } from 'commander';
import type { Level } from '../../config/schema';
import { writeSettings } from '../../config/write';
import { levelArgument } from '../shared/arguments';
import { printLevel, projectToChange, settingsOf } from '../shared/here';
import { print } from '../terminal/output';

export function define(command: Command): void {
  command.addArgument(levelArgument()).action((level: Level) => {
    const project = projectToChange();
    writeSettings('project', project, process.env, { level });
    const { settings } = settingsOf(project);
    printLevel(settings);
    if (!settings.enabled) print('The project is not enabled yet. Run: orchestrator enable');
  });
}

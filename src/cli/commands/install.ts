import type { Command } from 'commander';
import { plainText } from '../../common/text/plain';
import { DEFAULT_HOST, HOST_FACTS, type HostName } from '../../config/hosts';
import { isHome } from '../../config/project';
import { readLayerToChange, writeSettings } from '../../config/write';
import { showsInGit } from '../../hosts/install/git-exclude';
import { registerHook } from '../../hosts/install/register';
import { REGISTRATIONS } from '../../hosts/registrations';
import { hostOption } from '../shared/arguments';
import { printLevel, projectToChange, settingsOf } from '../shared/here';
import { colours, print } from '../terminal/output';

const SHOWS_IN_GIT =
  "That file shows in git status, and the hook's entries hold paths of this machine. Don't commit them; install --user keeps them out of the project.";
const NOT_IN_A_PROJECT =
  'Your home folder is not a project, so nothing was enabled. In each project, run: orchestrator enable';

export function define(command: Command): void {
  command
    .addOption(hostOption().default(DEFAULT_HOST))
    .option('--user', "register in the assistant's settings for all your projects")
    .action(install);
}

function install({ host, user }: { host: HostName; user?: boolean }): void {
  const project = projectToChange();
  const { notes, caveat } = REGISTRATIONS[host];
  // Checks the settings file first, so that a broken one can't leave the hook registered but the project not enabled.
  readLayerToChange('project', project, process.env);
  const file = registerHook(host, user ? 'user' : 'project', project, process.env);
  const enables = !(user && isHome(project, process.env));
  if (enables) writeSettings('project', project, process.env, { enabled: true });
  print(plainText(`Registered the hook with ${HOST_FACTS[host].title} in ${file}`));
  print(enables ? plainText(`Enabled in ${project.root}`) : NOT_IN_A_PROJECT);
  const { settings } = settingsOf(project);
  if (enables) printLevel(settings);
  const inGit = !user && showsInGit(file) ? SHOWS_IN_GIT : undefined;
  for (const note of [...notes, caveat?.(settings), inGit]) if (note) print(colours.yellow(note));
}

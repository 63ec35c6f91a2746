import { configCommand } from '../config';
import { disableCommand } from '../disable';
import { enableCommand } from '../enable';
import { explainCommand } from '../explain';
import { hookCommand } from '../hook';
import { installCommand } from '../install';
import { resetViolationsCommand } from '../reset-violations';
import { setLevelCommand } from '../set-level';
import { uninstallCommand } from '../uninstall';
import { statusCommand } from './status';

export const POLICY_COMMANDS = [
  installCommand,
  uninstallCommand,
  enableCommand,
  disableCommand,
  setLevelCommand,
  resetViolationsCommand,
  statusCommand,
  configCommand,
  explainCommand,
  hookCommand,
];

import { HOST_FACTS } from '../config/hosts';
import type { ShellPart } from './shell/model/types';

const OUR_VARIABLES = /^(?:ORCHESTRATOR_\w+|HOME|XDG_\w+_HOME)$/;
const SETS_VARIABLES = new Set(['export', 'declare', 'typeset', 'local', 'readonly', 'unset', 'read']);
const ASSIGNMENT = /^(\w+)\+?=/;
const DROPS_VARIABLES = /^(?:-[iu]|-$|--ignore-environment|--unset)/;

/** Whether a part may set or unset a variable that says where our settings, or a host's rules, are read from. */
export function movesSettings({ spellings }: ShellPart): boolean {
  const [typed = [], command = []] = [spellings[0], spellings.at(-1)];
  const [program = '', ...operands] = command;
  const prefix = typed.slice(0, typed.length - operands.length);
  // A line of assignments alone has no program.
  const assignments = ASSIGNMENT.test(program) ? command : prefix;
  if (assignments.some((word) => locatesSettings(ASSIGNMENT.exec(word)?.[1] ?? ''))) return true;
  if (prefix.some((word) => /(?:^|\/)env$/.test(word)) && prefix.some((word) => DROPS_VARIABLES.test(word)))
    return true;
  // A computed name, as in `export $(cat .env)`, could be any variable.
  const mayBeOurs = (word: string): boolean =>
    /^[$`]/.test(word) || locatesSettings(ASSIGNMENT.exec(word)?.[1] ?? word);
  return SETS_VARIABLES.has(program) && operands.some(mayBeOurs);
}

function locatesSettings(variable: string): boolean {
  return (
    OUR_VARIABLES.test(variable) || Object.values(HOST_FACTS).some((host) => host.settingsVariables.test(variable))
  );
}

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { homeFolder } from '../../common/environment';
import { PACKAGE_ROOT } from '../../common/files/package-root';
import { isOurCommand } from '../shared/our-command';
import { ownFile } from '../shared/own-file';
import type { Registration } from '../shared/types';

const COMMAND_LINE = /^const COMMAND = (".*"|'');\r?$/m;

export const opencodeRegistration: Registration = {
  file(scope, project, env) {
    const own = join(env.XDG_CONFIG_HOME || join(homeFolder(env), '.config'), 'opencode');
    return join(scope === 'user' ? own : join(project.checkout, '.opencode'), 'plugins', 'orchestrator.js');
  },
  ...ownFile({ render: pluginText, read }),
  notes: [],
  testPayload: (cwd, filePath) => ({
    cwd,
    input: { sessionID: 'doctor', tool: 'write' },
    output: { args: { filePath } },
  }),
  faults: (_, { OPENCODE_PURE = '' }) =>
    /^(?:1|true)$/i.test(OPENCODE_PURE) ? [{ problem: 'OPENCODE_PURE switches plugins off', fix: 'Unset it' }] : [],
};

/** The plugin's source with `command` filled in. A copy is installed, so that it loads even if the package moves. */
export function pluginText(command: string): string {
  const template = readFileSync(join(PACKAGE_ROOT, 'hooks', 'opencode-plugin.js'), 'utf8');
  return template.replace(COMMAND_LINE, () => `const COMMAND = ${JSON.stringify(command)};`);
}

function read(text: string): { commands: string[]; isAllOurs: boolean } {
  const literal = COMMAND_LINE.exec(text)?.[1] ?? '';
  const commands = isOurCommand(literal.slice(1, -1)) ? [String(JSON.parse(literal))] : [];
  return { commands, isAllOurs: commands.length > 0 };
}

import { join } from 'node:path';
import { isRecord, parseJsonObject } from '../../common/files/json-file';
import { textAt } from '../../config/fields';
import { TIMEOUT_SECONDS } from '../shared/hook-entries';
import { isOurCommand } from '../shared/our-command';
import { ownFile } from '../shared/own-file';
import type { Registration } from '../shared/types';
import { copilotFolder } from './hook';

const EVENTS = ['preToolUse', 'sessionStart', 'userPromptSubmitted'];

export const copilotRegistration: Registration = {
  file: (scope, project, env) =>
    join(scope === 'user' ? copilotFolder(env) : join(project.checkout, '.github'), 'hooks', 'orchestrator.json'),
  ...ownFile({ render: (command) => hooksText(command, EVENTS), read }),
  notes: [
    "Copilot runs a project's hooks only in a folder that you trust: say yes when it asks, or pass --trust-folder with -p.",
  ],
  testPayload: (cwd, path) => ({ sessionId: 'doctor', cwd, toolName: 'create', toolArgs: { path } }),
};

/** A hooks file in Copilot's own layout. */
export function hooksText(command: string, events: string[]): string {
  const script = process.platform === 'win32' ? { powershell: `& ${command}` } : { bash: command };
  const handler = { type: 'command', ...script, timeoutSec: TIMEOUT_SECONDS };
  const hooks = Object.fromEntries(events.map((event) => [event, [handler]]));
  return `${JSON.stringify({ version: 1, hooks }, undefined, 2)}\n`;
}

function read(text: string, file: string): { commands: string[]; isAllOurs: boolean } {
  const { hooks, version: _, ...rest } = parseJsonObject(text, file);
  const handlers = Object.values(isRecord(hooks) ? hooks : {}).flat();
  const commands = handlers
    .map((each) => textAt(each, 'bash') ?? textAt(each, 'powershell') ?? '')
    .filter(isOurCommand);
  return {
    commands,
    isAllOurs: commands.length > 0 && commands.length === handlers.length && Object.keys(rest).length === 0,
  };
}

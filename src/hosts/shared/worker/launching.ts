import { existsSync, readdirSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Environment } from '../../../common/environment';
import { isInside } from '../../../common/files/paths';
import { writeTextFile } from '../../../common/files/write-file';
import { parseRule } from '../../../config/rule-syntax';
import type { AgentWork } from '../../../contract/agent-work';
import { RULE_TOOLS } from '../../../policy/rules';
import { pathBelow } from '../paths';
import type { AgentPlace } from './types';

/** The `orchestrator` commands that every agent may run, to delegate and to follow its child jobs. */
export const AGENT_COMMANDS = [
  'delegate',
  'jobs wait',
  'jobs show',
  'jobs logs',
  'jobs diff',
  'jobs tree',
  'jobs list',
  'jobs cancel',
];

/** `AGENT_COMMANDS` as allow rules. */
export const OWN_COMMAND_RULES = AGENT_COMMANDS.map((command) => `${RULE_TOOLS.shell}(orchestrator ${command}:*)`);

/** What an allow rule grants, in a form that is the same for all hosts. An empty prefix matches every command. */
export type Grant =
  | { type: 'command'; text: string; isPrefix: boolean }
  | { type: 'mcp'; server: string; tool?: string }
  | { type: 'fetch'; domain?: string };

/** An agent's grants. A rule that cannot be expressed exactly is dropped, so that it never grants more than it says. */
export function grantsOf({ allowedTools, isReadOnly }: AgentWork): Grant[] {
  const grants = [...OWN_COMMAND_RULES, ...allowedTools].flatMap((rule) => grantOf(rule) ?? []);
  return grants.filter(({ type }) => !isReadOnly || type === 'fetch');
}

function grantOf(rule: string): Grant | undefined {
  const { tool, pattern = '*' } = parseRule(rule);
  if (tool === RULE_TOOLS.shell) {
    const text = pattern.replace(/(?:^|[: ])\*$/, '');
    return /[*?]/.test(text) ? undefined : { type: 'command', text, isPrefix: text !== pattern };
  }
  const [, server, name] = /^mcp__([\w.-]+?)(?:__(?:\*|([\w.-]+)))?$/.exec(rule) ?? [];
  if (server) return { type: 'mcp', server, tool: name };
  const fetch = /^WebFetch(?:\(domain:([\w.-]+)\))?$/.exec(rule);
  return fetch ? { type: 'fetch', domain: fetch[1] } : undefined;
}

/** The briefing and the prompt as one text, for a host that takes no separate system prompt. */
export function briefedPrompt({ briefing, prompt }: AgentWork): string {
  return `${briefing}\n\n${prompt}`;
}

/** Writes a private file in the attempt's scratch folder, and returns its path. */
export function scratchFile({ scratch }: AgentPlace, name: string, text: string): string {
  writeTextFile(join(scratch, name), text, { isPrivate: true });
  return join(scratch, name);
}

/** Fills a worker's temporary home with links to what the person has in `from`, so that their sign-in still works. */
export function linkEntries(from: string, to: string, except: string[]): void {
  const names = existsSync(from) ? readdirSync(from).filter((name) => !except.includes(name)) : [];
  for (const name of names) symlinkSync(join(from, name), join(to, name));
}

/** The path of the worker's `orchestrator` command, which is in the first folder on its PATH. */
export function ownCommandFile({ env }: AgentPlace): string {
  return join(env.PATH?.split(delimiter)[0] ?? '/', 'orchestrator');
}

/** Whether an agent works in a copy, and not in the person's own folder. */
export function isWorkspace({ top, scratch }: AgentPlace): boolean {
  return isInside(top, scratch);
}

/** The flag that gives an agent access to the whole workspace, if it starts in a subfolder. */
export function wholeWorkspace(flag: string, { cwd, top }: AgentPlace): string[] {
  return cwd === top ? [] : [`${flag}=${top}`];
}

export function withoutVariables(env: Environment, names: RegExp): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !names.test(name)));
}

/** Whether the person's checkout is in a temporary folder. Hosts let an agent write there unless told otherwise. */
export function protectsTemporaryFolder({ protectedFolder, env }: AgentPlace): boolean {
  return ['/tmp', env.TMPDIR].some((folder) => folder && protectedFolder && pathBelow(folder, protectedFolder) !== '');
}

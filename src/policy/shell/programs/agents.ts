import type { Table } from '../model/program';
import { blocked, CHANGES_SYSTEM } from '../model/verdicts';
import { queriesWith } from './rows';

const STARTS_AGENT = blocked('starts another agent, outside the depth limit and the budget');

/** Coding assistants. Their first operand can be a prompt, so `help` and `version` start one too. */
export const AGENTS: Table = {
  'claude codex gemini opencode aider cursor-agent copilot goose amp qwen crush droid': {
    does: STARTS_AGENT,
    version: '-v -V',
    when: { '-p --print --prompt': STARTS_AGENT },
    sub: { 'mcp plugin config': queriesWith('list get', CHANGES_SYSTEM), 'help version': STARTS_AGENT },
  },
};

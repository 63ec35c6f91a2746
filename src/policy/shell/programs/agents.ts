import { HOST_FACTS } from '../../../config/hosts';
import type { Table } from '../model/program';
import { blocked, CHANGES_SYSTEM } from '../model/verdicts';
import { queriesWith } from './rows';

const HOST_PROGRAMS = Object.values(HOST_FACTS)
  .map(({ program }) => program)
  .join(' ');
const STARTS_AGENT = blocked('starts another agent, outside the depth limit and the budget');

/** Coding assistants. Their first operand can be a prompt, so `help` and `version` start one too. */
export const AGENTS: Table = {
  [`${HOST_PROGRAMS} aider cursor-agent goose amp qwen crush droid`]: {
    does: STARTS_AGENT,
    version: '-v -V',
    when: { '-p --print --prompt': STARTS_AGENT },
    sub: { 'mcp plugin config': queriesWith('list get', CHANGES_SYSTEM), 'help version': STARTS_AGENT },
  },
};

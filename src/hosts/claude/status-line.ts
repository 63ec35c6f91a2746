import * as z from 'zod/mini';
import { orElse } from '../shared/or-else';
import { looseText } from '../shared/payload';

const inputSchema = z.object({
  session_id: looseText,
  cwd: looseText,
  workspace: z.catch(z.object({ current_dir: looseText }), {}),
});

/** The folder and session that Claude Code wants a status line for. Malformed input gives neither. */
export function statusLineCaller(input: string): { cwd?: string; sessionId?: string } {
  const fields = orElse(() => inputSchema.parse(JSON.parse(input)), undefined);
  return { cwd: fields?.workspace.current_dir ?? fields?.cwd, sessionId: fields?.session_id };
}

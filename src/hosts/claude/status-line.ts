import * as z from 'zod/mini';
import { looseText } from '../shared/payload';

const inputSchema = z.object({
  session_id: looseText,
  cwd: looseText,
  workspace: z.catch(z.object({ current_dir: looseText }), {}),
});

/** The folder and session that Claude Code wants a status line for. Malformed input gives neither. */
export function statusLineCaller(input: string): { cwd?: string; sessionId?: string } {
  try {
    const { session_id, cwd, workspace } = inputSchema.parse(JSON.parse(input));
    return { cwd: workspace.current_dir ?? cwd, sessionId: session_id };
  } catch {
    return {};
  }
}

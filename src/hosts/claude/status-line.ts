import * as z from 'zod/mini';
import { looseText } from '../shared/payload';

const inputSchema = z.object({
  session_id: looseText,
  cwd: looseText,
  workspace: z.catch(z.object({ current_dir: looseText }), {}),
});

/** Whom Claude Code wants a status line for. Input that it would not send names nobody. */
export function statusLineCaller(input: string): { cwd?: string; sessionId?: string } {
  try {
    const { session_id, cwd, workspace } = inputSchema.parse(JSON.parse(input));
    return { cwd: workspace.current_dir ?? cwd, sessionId: session_id };
  } catch {
    return {};
  }
}

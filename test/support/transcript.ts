// Writes transcripts in the shape that Claude Code does. Benchmarks use it too.
import { randomUUID } from 'node:crypto';

export class Transcript {
  private lines: string[] = [];
  private time = Date.parse('2026-03-01T09:00:00Z');
  private readonly sessionId = randomUUID();

  constructor(private readonly cwd: string) {}

  wait(seconds: number) {
    this.time += seconds * 1000;
    return this;
  }

  prompt(content: string, fields: object = {}) {
    return this.line('user', { role: 'user', content }, fields);
  }

  /** A call and its result, five seconds after the last. */
  call(name: string, input: object, content: unknown = 'done', fields: object = {}) {
    const id = `toolu_${randomUUID().replaceAll('-', '')}`;
    const usage = { input_tokens: 100, cache_creation_input_tokens: 0, cache_read_input_tokens: 0, output_tokens: 77 };
    const said = { id: `msg_${id}`, role: 'assistant', content: [{ type: 'tool_use', id, name, input }], usage };
    const result = { role: 'user', content: [{ tool_use_id: id, type: 'tool_result', content }] };
    return this.wait(5)
      .line('assistant', said, fields)
      .line('user', result, { toolUseResult: { stdout: content }, ...fields });
  }

  /** The lines that were added since the last time. */
  take() {
    return this.lines.splice(0).join('');
  }

  private line(type: string, message: object, fields: object) {
    const { cwd, sessionId } = this;
    const ids = { parentUuid: randomUUID(), uuid: randomUUID(), sessionId };
    const place = { timestamp: new Date(this.time).toISOString(), userType: 'external', cwd, gitBranch: 'main' };
    this.lines.push(`${JSON.stringify({ isSidechain: false, type, message, ...ids, ...place, ...fields })}\n`);
    return this;
  }
}

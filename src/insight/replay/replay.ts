import type { Environment } from '../../common/environment';
import { findProject, type Project } from '../../config/project';
import type { Settings } from '../../config/schema';
import { type Moment, readTranscript, type TranscriptEntry } from '../../hosts/claude/transcript';
import { classify } from '../../policy/classify';
import { decide } from '../../policy/decide';
import { NEW_SESSION, startTurn } from '../../policy/session';
import type { Classification, Places, SessionState, ToolCall } from '../../policy/types';
import { cachedPlaces, newCache } from './places';
import { ReplayTally } from './tally';

interface Session {
  project: Project;
  state: SessionState;
  acceptsEdits: boolean;
}

const MAX_CACHED_COMMAND = 200;

/** Judges the calls in transcripts as the hook would have under `settings`, and records nothing. */
export class Replay {
  readonly tally = new ReplayTally();
  private readonly sessions = new Map<string, Session>();
  /** Each call's time by its id, to skip the calls that a forked session repeats. An id alone may have been reused. */
  private readonly seenCalls = new Map<string, number>();
  private readonly places = newCache<Places>();
  private readonly commands = newCache<Classification>();

  constructor(
    private readonly settings: Settings,
    private readonly env: Environment,
  ) {}

  /** Replays one transcript. Returns false if the file has lines but none can be read. */
  add(file: string): boolean {
    let [readable, unreadable] = [0, 0];
    for (const entry of readTranscript(file)) {
      this.take(entry, file);
      if (entry.type === 'skipped' && entry.why === 'unreadable') unreadable++;
      else readable++;
    }
    return readable > 0 || unreadable === 0;
  }

  get sessionCount(): number {
    return this.sessions.size;
  }

  private take(entry: TranscriptEntry, file: string): void {
    if (entry.type === 'skipped') {
      this.tally.skippedLines[entry.why]++;
    } else if (entry.type === 'result') {
      this.tally.addResult(entry.callId, entry.bytes);
    } else if (entry.type === 'prompt') {
      const session = this.sessionAt(entry.moment, file);
      session.state = startTurn(session.state, entry.typedSkill);
      session.acceptsEdits = entry.acceptsEdits ?? session.acceptsEdits;
    } else if (!entry.callId || this.seenCalls.get(entry.callId) !== entry.moment.at) {
      if (entry.callId) this.seenCalls.set(entry.callId, entry.moment.at);
      const session = this.sessionAt(entry.moment, file);
      const classification = this.classOf(entry.call, session, entry.moment.cwd ?? process.cwd());
      const decision = decide(classification, session.state, this.settings, entry.moment.at);
      session.state = decision.state;
      this.tally.addCall(entry.callId, classification, decision);
    }
  }

  private classOf(call: ToolCall, { project, acceptsEdits }: Session, cwd: string): Classification {
    const where = `${project.root}\0${cwd}`;
    const places = this.places(where, () => cachedPlaces(project, cwd, this.env));
    const compute = (): Classification => classify(call, { settings: this.settings, places, acceptsEdits });
    // Agents type the same short commands again and again.
    if (call.action.type !== 'shell' || call.action.command.length > MAX_CACHED_COMMAND) return compute();
    return this.commands(`${where}\0${acceptsEdits}\0${call.tool}\0${call.action.command}`, compute);
  }

  private sessionAt({ sessionId, cwd = '.' }: Moment, file: string): Session {
    const known = this.sessions.get(sessionId ?? file);
    if (known) return known;
    const session = { project: findProject(cwd, this.env), state: NEW_SESSION, acceptsEdits: false };
    this.sessions.set(sessionId ?? file, session);
    return session;
  }
}

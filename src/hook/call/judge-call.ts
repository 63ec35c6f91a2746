import type { HostName } from '../../config/hosts';
import { HOOK_ADAPTERS } from '../../hosts/hook-adapters';
import type { Answer } from '../../hosts/shared/types';
import { classify, reasonOf } from '../../policy/classify';
import { decide } from '../../policy/decide';
import { personsChoiceMessage, violationMessage } from '../../policy/messages';
import { NEW_SESSION } from '../../policy/session';
import { summarise } from '../../policy/summary';
import type { Classification, Decision, Finding, SessionState, ToolCall } from '../../policy/types';
import type { CallRecord, History } from '../history/history';
import type { HistoryAccess } from './history-access';
import type { Situation } from './situation';

export interface PendingCall {
  host: HostName;
  sessionId: string;
  callId?: string;
  call: ToolCall;
  /** The tool's input, as the host gave it. */
  input?: unknown;
  situation: Situation;
}

/** Judges a main agent's call and records it. Parallel calls take turns, so none overspends an allowance. */
export function judgeMainCall(pending: PendingCall, access: HistoryAccess): Answer {
  const classification = classify(pending.call, pending.situation);
  return (
    access.change((history) => judgeAndRecord(pending, classification, history)) ??
    judge(pending, classification, NEW_SESSION, Date.now()).answer
  );
}

/** A worker is free, but for those of our own commands that are the person's choice. */
export function judgeWorkerCall(pending: PendingCall, isJobWorker: boolean): Answer {
  const { findings } = classify(pending.call, pending.situation);
  const choice = findings.find(
    // The API holds a job's worker to its parent's permissions.
    (finding) => finding.personsChoice && !(isJobWorker && finding.isDelegation),
  );
  if (choice) return askPerson(pending, choice);
  return { outcome: 'pass', liftsTimeout: isJobWorker && findings.some((finding) => finding.waitsForJob) };
}

function judgeAndRecord(pending: PendingCall, classification: Classification, history: History): Answer {
  const { host, sessionId, callId = null, situation } = pending;
  const { decisive, choice = decisive } = classification;
  const identity = { session_id: sessionId, call_id: callId, class: decisive.verdict.class };
  const earlier = history
    .deliveries(identity)
    .find(({ summary }) => [decisive.summary, choice.summary].includes(summary));
  if (earlier) return { outcome: earlier.outcome, message: earlier.message ?? undefined };

  const now = Date.now();
  const before = history.session(sessionId)?.state ?? NEW_SESSION;
  const { decision, answer } = judge(pending, classification, before, now);
  history.saveSession({ id: sessionId, host, project: situation.project, state: decision.state, lastSeen: now });
  history.record({ ...identity, at: now, ...recordOf(pending.call, classification, decision, answer) });
  return answer;
}

function judge(
  pending: PendingCall,
  classification: Classification,
  state: SessionState,
  now: number,
): { decision: Decision; answer: Answer } {
  const { settings } = pending.situation;
  const decision = decide(classification, state, settings, now);
  const { choice } = classification;
  if (decision.outcome === 'ask' && choice) return { decision, answer: askPerson(pending, choice) };
  const message =
    decision.violation &&
    violationMessage(classification.decisive, decision, settings, HOOK_ADAPTERS[pending.host].suggest);
  return { decision, answer: { outcome: decision.outcome, message } };
}

function askPerson({ host, call: { action } }: PendingCall, choice: Finding): Answer {
  const { canAsk } = HOOK_ADAPTERS[host];
  const command = action.type === 'shell' ? summarise(action.command) : choice.summary;
  return { outcome: canAsk ? 'ask' : 'deny', message: personsChoiceMessage(choice, canAsk, command) };
}

function recordOf(
  call: ToolCall,
  { decisive, choice }: Classification,
  decision: Decision,
  answer: Answer,
): Omit<CallRecord, 'session_id' | 'call_id' | 'class' | 'at'> {
  const { verdict } = decisive;
  const deciding = (decision.outcome === 'ask' && choice) || decisive;
  return {
    summary: deciding.summary,
    tool: summarise(call.tool),
    kind: verdict.class === 'single-lookup' ? verdict.kind : null,
    reason: summarise(reasonOf(deciding)),
    outcome: answer.outcome,
    violation: decision.violation ?? null,
    count: decision.count,
    is_counted: Number(decision.isCounted),
    opened_breaker: Number(decision.openedBreaker),
    is_delegation: Number(decision.isDelegation),
    is_unknown: Number(decisive.isUnknown ?? false),
    allow_rule: (decision.violation && decisive.allowRule) || null,
    message: answer.message ?? null,
  };
}

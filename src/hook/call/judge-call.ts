import { HOOK_ADAPTERS } from '../../hosts/hook-adapters';
import type { Answer } from '../../hosts/shared/types';
import { classify, reasonOf } from '../../policy/classify';
import { decide } from '../../policy/decide';
import { personsChoiceMessage, violationMessage } from '../../policy/messages';
import { NEW_SESSION } from '../../policy/session';
import { summarise } from '../../policy/summary';
import type { Classification, Decision, Finding, ToolCall } from '../../policy/types';
import type { CallRecord, History } from '../history/history';
import type { HookCall } from './read-call';

/** Judges a main agent's call and records it in one transaction, so that parallel calls cannot exceed an allowance. */
export function judgeMainCall(call: HookCall, toolCall: ToolCall): Answer {
  const classification = classify(toolCall, call.situation);
  const recorded = call.history.change((history) => judgeOnce(call, toolCall, classification, history));
  if (recorded) return recorded;
  const decision = decide(classification, NEW_SESSION, call.situation.settings, Date.now());
  return answerFor(call, toolCall, classification, decision);
}

/** A subagent's or a job's agent's calls all pass, except `orchestrator` commands that are the person's choice. */
export function judgeDelegatedCall(call: HookCall, toolCall: ToolCall): Answer {
  if (toolCall.action.type !== 'shell') return { outcome: 'pass' };
  const isInJob = call.role === "job's agent";
  const { findings } = classify(toolCall, call.situation);
  // The API limits a job's agent to its parent's permissions, so the person need not be asked when it delegates.
  const choice = findings.find((finding) => finding.personsChoice && !(isInJob && finding.isDelegation));
  if (choice) return askPerson(call, toolCall, choice);
  return { outcome: 'pass', liftsTimeout: isInJob && findings.some((finding) => finding.waitsForJob) };
}

// A host may deliver a call twice, as when two settings files register the hook. The repeat gets the recorded answer.
function judgeOnce(call: HookCall, toolCall: ToolCall, classification: Classification, history: History): Answer {
  const { host, sessionId, callId, situation } = call;
  const { decisive, choice = decisive } = classification;
  const identity = { session_id: sessionId, call_id: callId, class: decisive.verdict.class };
  const earlier = history
    .deliveries(identity)
    .find(({ summary }) => [decisive.summary, choice.summary].includes(summary));
  if (earlier) return { outcome: earlier.outcome, message: earlier.message ?? undefined };

  const now = Date.now();
  const decision = decide(classification, history.session(sessionId)?.state ?? NEW_SESSION, situation.settings, now);
  const answer = answerFor(call, toolCall, classification, decision);
  history.saveSession({ id: sessionId, host, project: situation.project, state: decision.state, lastSeen: now });
  history.record({ ...identity, at: now, ...recordOf(toolCall, classification, decision, answer) });
  return answer;
}

function answerFor(
  call: HookCall,
  toolCall: ToolCall,
  { decisive, choice }: Classification,
  decision: Decision,
): Answer {
  if (decision.outcome === 'ask' && choice) return askPerson(call, toolCall, choice);
  const { suggest } = HOOK_ADAPTERS[call.host];
  const message = decision.violation && violationMessage(decisive, decision, call.situation.settings, suggest);
  return { outcome: decision.outcome, message };
}

function askPerson({ host }: HookCall, { action }: ToolCall, choice: Finding): Answer {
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

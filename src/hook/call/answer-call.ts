import { oneLine } from '../../common/text/plain';
import { MARKER_VARIABLE } from '../../contract/marker';
import { HOOK_ADAPTERS } from '../../hosts/hook-adapters';
import type { Answer } from '../../hosts/shared/types';
import { briefing } from '../../policy/messages';
import { startTurn } from '../../policy/session';
import type { ToolCall } from '../../policy/types';
import { afterCall, beforeCall } from './hidden-subagents';
import { judgeDelegatedCall, judgeMainCall } from './judge-call';
import { markMetered } from './metered';
import type { HookCall } from './read-call';
import { handoverOf, routeToJob } from './route';
import { updateSession } from './update-session';

const MAX_NOTICE = 1000;
const PASS: Answer = { outcome: 'pass' };

/** The hook's answer to a call. */
export async function answerCall(call: HookCall): Promise<Answer> {
  const { event, env, role, situation, history } = call;
  if (event.type === 'tool-call' && env[MARKER_VARIABLE]) {
    markMetered(env);
    const denial = await (await import('./tool-budget')).spendToolCall(call.callId, env);
    if (denial) return denial;
  }
  if (role !== 'main agent') {
    // A job's agent is checked even where the hook is not enabled, because it must not change the person's settings.
    const isWatched = situation.settings.enabled || role === "job's agent";
    return isWatched && event.type === 'tool-call' ? judgeDelegatedCall(call, event.call) : PASS;
  }
  const answer = situation.settings.enabled ? answerMainAgent(call) : PASS;
  const faults = [...situation.problems, ...(situation.settings.enabled && history.fault ? [history.fault] : [])];
  return { ...answer, notice: noticeOf(faults) ?? answer.notice };
}

/** Faults as one line for the person. */
export function noticeOf(faults: string[]): string | undefined {
  return faults.length > 0 ? oneLine(`orchestrator: ${faults.join('. ')}.`, MAX_NOTICE) : undefined;
}

function answerMainAgent(call: HookCall): Answer {
  const { host, event, situation, history } = call;
  switch (event.type) {
    case 'tool-call':
      return answerToolCall(call, event.call);
    case 'tool-done':
      return afterCall(call, event.call);
    case 'prompt':
      updateSession(call, (state) => startTurn(state, event.typedSkill));
      return PASS;
    case 'session-start':
      updateSession(call, (state) => state);
      history.change((stored) => stored.prune(Date.now()));
      return { ...PASS, message: briefing(situation, HOOK_ADAPTERS[host].suggest) };
  }
}

function answerToolCall(call: HookCall, toolCall: ToolCall): Answer {
  const judged = judgeMainCall(call, toolCall);
  const handover = judged.outcome === 'pass' ? handoverOf(call) : undefined;
  const answer = handover ? routeToJob(call, handover) : judged;
  return HOOK_ADAPTERS[call.host].hidesSubagents ? beforeCall(call, toolCall, answer) : answer;
}

import { truncate } from '../common/text/plain';
import type { Level, Settings } from '../config/schema';
import type { ClassifyContext } from './classify';
import { RULE_TOOLS } from './rules';
import type { SubagentRole } from './shell/model/types';
import type { Decision, Finding } from './types';

/** Words the delegation call that suits a role, with the host's own tool and subagent names. */
export type Suggest = (role: SubagentRole) => string;

const MAX_MESSAGE = 600;
const MAX_SKILL_NAME = 60;
const OPENING = 'Project policy, not an error:';
const DELEGATE_COMMAND = '`orchestrator delegate "TASK"`';

/** A delegation whose prompt contains this stays with the host's subagent, and never becomes a job. */
export const KEEP_NATIVE = '[native]';

export const LEVEL_EFFECTS: Record<Level, string> = {
  guidance: 'Nothing is denied: edits, tests, builds and repeated lookups by the main agent run, with advice.',
  moderate:
    'Edits, tests, builds and repeated lookups by the main agent run with a warning. Once the breaker opens, they and all lookups are denied.',
  strict:
    'Edits, tests, builds and repeated lookups by the main agent are denied. Once the breaker opens, all lookups are denied too.',
};

/** What the main agent is told about a violation, in at most 600 characters. */
export function violationMessage(finding: Finding, decision: Decision, settings: Settings, suggest: Suggest): string {
  const role = finding.verdict.class === 'blocked' ? finding.verdict.role : 'explorer';
  const isOpen = decision.violation === 'breaker' || decision.openedBreaker;
  const rest = [
    describeOutcome(decision, settings.thresholds.circuit_breaker_violations),
    `Delegate: ${suggest(role)}, or ${DELEGATE_COMMAND}; ask for a brief report.`,
    isOpen ? BREAKER_HINT : ruleHint(finding, decision),
  ]
    .filter(Boolean)
    .join(' ');
  // Only the description of the call is shortened to fit, so that the advice on what to do is never cut off.
  const room = MAX_MESSAGE - OPENING.length - rest.length - '  .'.length;
  return truncate(`${OPENING} ${truncate(describeCall(finding, decision), room)}. ${rest}`, MAX_MESSAGE);
}

/** Asks the person to approve a command. If the host cannot ask, tells the agent to have the person run it. */
export function personsChoiceMessage({ summary, personsChoice }: Finding, canAsk: boolean, command: string): string {
  const why = `${OPENING} \`${summary}\` ${personsChoice}, which is the person's choice.`;
  return truncate(canAsk ? why : `${why} Ask them to type it in their own terminal: ${command}`, MAX_MESSAGE);
}

/** What the main agent is told at the start of a session, in at most 150 words. */
export function briefing({ settings: { level, delegation }, places }: ClassifyContext, suggest: Suggest): string {
  const aboutJobs =
    delegation.route === 'jobs'
      ? `Delegations become jobs in a copy of the repository. To commit or push, put ${KEEP_NATIVE} in the prompt.`
      : `For work in a separate copy of the repository, run ${DELEGATE_COMMAND}.`;
  return [
    "This project's policy makes you the orchestrator: plan, delegate and review, and keep file dumps and logs out of your context.",
    `Delegate edits, tests, builds, commits, skills and MCP calls: ${suggest('coder')}.`,
    `Delegate exploration: ${suggest('explorer')}.`,
    'Give each worker a complete task and ask for a brief report. Workers are unrestricted.',
    "You may use read-only git, plan and memory files, workers' results, and one lookup at a time.",
    ...(places.isInRepository('') ? [aboutJobs] : []),
    LEVEL_EFFECTS[level],
  ].join(' ');
}

/** What the main agent is told when its delegation call has become a job. */
export function routedMessage(jobId: string): string {
  return `${OPENING} this delegation runs as job ${jobId} instead. Don't repeat the call. Wait for its result with: \`orchestrator jobs wait ${jobId}\`. Work that needs the real checkout, such as a commit or push, stays with your own subagent if its prompt holds ${KEEP_NATIVE}.`;
}

const BREAKER_HINT =
  'Or the person can run `orchestrator` with `reset-violations`, `set-level`, `disable` or `config set thresholds.circuit_breaker_violations N`.';

function describeCall({ summary, verdict }: Finding, { violation }: Decision): string {
  const call = summary ? `\`${summary}\`` : 'the command';
  if (violation === 'repeat' && verdict.class === 'single-lookup')
    return `${call} is a repeated ${verdict.kind} lookup`;
  if (violation === 'exploration') return `${call} continues a run of lookups`;
  return `${call} ${verdict.reason}`;
}

function describeOutcome({ outcome, violation, count, openedBreaker }: Decision, limit: number): string {
  if (outcome === 'advise') return 'It runs, but this is work for a worker.';
  if (violation === 'breaker') return `Denied: the circuit breaker is open (${count}/${limit}) until you delegate.`;
  const counted = `${outcome === 'deny' ? 'Denied' : 'It runs this time'}: violation ${count}/${limit}`;
  if (openedBreaker) return `${counted}, so the circuit breaker is open until you delegate.`;
  return count === limit - 1 ? `${counted}; the next one opens the circuit breaker.` : `${counted}.`;
}

function ruleHint({ isUnknown, allowRule, verdict }: Finding, { state }: Decision): string {
  const forProgram = isUnknown && verdict.class === 'blocked' ? allowRule : undefined;
  const rule = state.typedSkill ? `${RULE_TOOLS.skill}(${truncate(state.typedSkill, MAX_SKILL_NAME)})` : forProgram;
  return rule ? `The person can allow it: orchestrator config add rules.allow '${rule}'` : '';
}

import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import type { Settings } from '../config/schema';
import { movesSettings } from './moved-settings';
import { judgeOwnCommand } from './own-commands';
import { RULE_TOOLS, type RuleMatcher, type RuleSubject, ruleMatcher } from './rules';
import { analyseCommandLine, strictest } from './shell';
import type { LookupKind, ShellPart, Verdict } from './shell/model/types';
import { summarise, summarisePart } from './summary';
import type { Action, Classification, Finding, Places, ToolCall } from './types';

export interface ClassifyContext {
  /** Whether the session changes files without asking the person. */
  acceptsEdits: boolean;
  settings: Settings;
  places: Places;
}

type ToolAction = Exclude<Action, { type: 'shell' }>;

const LOOKUP_REASONS: Record<LookupKind, string> = {
  read: 'reads a file',
  search: 'searches the code',
  list: 'lists files',
  remote: 'queries a remote service',
};

const TOOL_VERDICTS: Record<Exclude<ToolAction['type'], 'lookup'>, Verdict> = {
  delegate: { class: 'allowed', reason: 'delegates' },
  coordinate: { class: 'allowed', reason: 'coordinates' },
  unknown: { class: 'allowed', reason: 'is an unknown tool, which may be a way to delegate' },
  edit: { class: 'blocked', reason: 'changes a file', role: 'coder' },
  skill: { class: 'blocked', reason: 'runs a skill', role: 'general' },
  mcp: { class: 'blocked', reason: 'calls an MCP tool', role: 'general' },
  'change-remote': { class: 'blocked', reason: 'can change a service', role: 'general' },
};

const EMPTY_LINE: Finding = { summary: '', verdict: { class: 'allowed', reason: 'runs nothing' } };

/** Builds its summary on first use: a long line or a replay has many findings, and few of them are shown. */
class LazyFinding implements Finding {
  private known?: string;

  constructor(
    public verdict: Verdict,
    private readonly describe: () => string,
  ) {}

  get summary(): string {
    this.known ??= this.describe();
    return this.known;
  }
}

/** Gives a call its class, with the findings that led to it. The session's earlier calls play no part. */
export function classify(call: ToolCall, context: ClassifyContext): Classification {
  const { tool, action } = call;
  const matchRule = ruleMatcher(context.settings.rules, context.places);
  const findings =
    action.type === 'shell'
      ? judgeLine(analyseCommandLine(action.command, action.dialect), tool, matchRule, context)
      : [judgeTool(call, action, matchRule, context.places)];
  const verdict = strictest(findings.map((finding) => finding.verdict));
  const choice = findings.find((finding) => finding.personsChoice);
  // In `cd app && orchestrator delegate …` every part is allowed, so report the delegation and not the `cd`.
  const notable = verdict.class === 'allowed' ? (choice ?? findings.find((each) => each.isDelegation)) : undefined;
  const decisive = notable ?? findings.find((finding) => finding.verdict === verdict) ?? EMPTY_LINE;
  return { decisive, choice, findings };
}

/** The reason to show for a finding: what it does, or why the person is asked about it. */
export function reasonOf({ verdict, personsChoice }: Finding): string {
  return personsChoice ? `${personsChoice}, which is the person's choice` : verdict.reason;
}

function judgeLine(parts: ShellPart[], tool: string, matchRule: RuleMatcher, context: ClassifyContext): Finding[] {
  const findings = parts.map((part) => judgePart(part, tool, matchRule, context));
  const delegations = findings.filter((finding) => finding.isDelegation);
  // Other settings may have higher limits. The order of parts is ignored, since loops and functions can change it.
  if (delegations.length > 0 && parts.some(movesSettings)) {
    for (const finding of delegations) finding.personsChoice = 'runs under other settings';
  }
  return findings;
}

function judgePart(part: ShellPart, tool: string, matchRule: RuleMatcher, context: ClassifyContext): Finding {
  const finding = new LazyFinding(part.verdict, () => summarisePart(part));
  // Rules never apply to our own commands, so that no policy can block delegating or changing the policy.
  if (part.ownArguments) {
    const hasWorkspaces = part.folder !== null && context.places.isInRepository(part.folder ?? '');
    return Object.assign(finding, judgeOwnCommand(part.ownArguments, { ...context, hasWorkspaces }));
  }
  const subject = {
    tools: part.spellings.length > 0 ? [tool, RULE_TOOLS.shell] : [],
    texts: part.spellings.map((words) => words.join(' ')),
    files: part.files,
    someFiles: part.someFiles,
  };
  return Object.assign(finding, {
    verdict: applyRules(part.verdict, subject, matchRule, context.places),
    allowRule: commandRule(part),
    isUnknown: part.unknownProgram !== undefined,
  });
}

function judgeTool(call: ToolCall, action: ToolAction, matchRule: RuleMatcher, places: Places): Finding {
  const { tool, ruleNames = [] } = call;
  const builtIn: Verdict =
    action.type === 'lookup'
      ? { class: 'single-lookup', kind: action.kind, reason: LOOKUP_REASONS[action.kind] }
      : TOOL_VERDICTS[action.type];
  const subject = toolSubject(tool, action);
  subject.tools.push(...ruleNames);
  const path = subject.files?.paths[0];
  const shownPath = path && relativeTo(places.root, places.resolve(path));
  // A wildcard rule must not block delegating, so only a rule that names the delegation tool applies to it.
  const guardedMatch: RuleMatcher = (candidate) => {
    const match = matchRule(candidate);
    return action.type === 'delegate' && !subject.tools.some((name) => match?.rule.startsWith(name))
      ? undefined
      : match;
  };
  const describe = (): string => summarise([tool, shownPath ?? subject.texts?.[0]].filter(Boolean).join(' '));
  return Object.assign(new LazyFinding(applyRules(builtIn, subject, guardedMatch, places), describe), {
    allowRule: toolRule(tool, action, shownPath, places),
    isUnknown: action.type === 'unknown',
    isDelegation: action.type === 'delegate',
  });
}

function toolSubject(tool: string, action: ToolAction): RuleSubject {
  switch (action.type) {
    case 'edit':
      return { tools: [tool, RULE_TOOLS.edit], files: { access: 'write', paths: action.paths } };
    case 'lookup':
      return {
        tools: action.kind === 'read' ? [tool, RULE_TOOLS.read] : [tool],
        texts: action.url && URL.canParse(action.url) ? [`domain:${new URL(action.url).hostname}`] : [],
        files: action.path ? { access: 'read', paths: [action.path] } : undefined,
      };
    case 'skill':
      return { tools: [tool, RULE_TOOLS.skill], texts: [action.name] };
    case 'delegate':
      return { tools: [tool], texts: action.agentType ? [action.agentType] : [] };
    default:
      return { tools: [tool] };
  }
}

/** A matching rule decides first. Next, plan, memory and result files are allowed. Otherwise `builtIn` stands. */
function applyRules(builtIn: Verdict, subject: RuleSubject, matchRule: RuleMatcher, places: Places): Verdict {
  const match = matchRule(subject);
  if (match) return ruleVerdict(match.list, `matches ${match.rule} in rules.${match.list}`, builtIn);
  const { files } = subject;
  if (builtIn.class === 'allowed' || !files?.paths.length) return builtIn;
  const isExempt = files.paths.every((path) => places.isOrchestratorFile(places.resolve(path), files.access));
  return isExempt ? { class: 'allowed', reason: 'uses a plan, memory or result file' } : builtIn;
}

function ruleVerdict(list: 'allow' | 'lookup' | 'block', reason: string, builtIn: Verdict): Verdict {
  if (list === 'allow') return { class: 'allowed', reason };
  if (list === 'block') return { class: 'blocked', reason, role: 'role' in builtIn ? builtIn.role : 'general' };
  return { class: 'single-lookup', reason, kind: 'kind' in builtIn ? builtIn.kind : 'read' };
}

function commandRule({ spellings, unknownProgram }: ShellPart): string | undefined {
  const [program, subcommand] = spellings.at(-1) ?? [];
  if (!program || !/^[\w./+-]{1,40}$/.test(program)) return undefined;
  const hasSubcommand = !unknownProgram && subcommand !== undefined && /^[a-z][a-z-]{0,20}$/.test(subcommand);
  return `${RULE_TOOLS.shell}(${hasSubcommand ? `${program} ${subcommand}` : program}:*)`;
}

function toolRule(tool: string, action: ToolAction, path: string | undefined, places: Places): string {
  if (action.type === 'skill') return summarise(`${RULE_TOOLS.skill}(${action.name})`);
  if (!path) return summarise(tool);
  return summarise(`${action.type === 'edit' ? RULE_TOOLS.edit : RULE_TOOLS.read}(${patternFor(path, places)})`);
}

/** The path pattern of a suggested rule: the file's whole folder or, at the top of a project, the file alone. */
function patternFor(shownPath: string, { root, innerRepository }: Places): string {
  // The rule may be added in the project or in its inner repository. Only an absolute path means the same in both.
  const path = innerRepository ? resolve(root, shownPath) : shownPath;
  const folder = dirname(path);
  if (folder === '.') return `./${path}`;
  if (folder === root || folder === innerRepository) return `/${path}`;
  return `${isAbsolute(folder) ? '/' : ''}${folder}/**`;
}

function relativeTo(root: string, path: string): string {
  if (path.startsWith(root + sep)) return path.slice(root.length + 1);
  const inside = relative(root, path);
  return inside.startsWith('..') ? path : inside;
}

import { resolve } from 'node:path';
import type { Environment } from '../common/environment';
import type { HostName } from '../config/hosts';
import type { Caller } from '../hosts/shared/types';
import { classify, reasonOf } from '../policy/classify';
import { RULE_TOOLS } from '../policy/rules';
import type { CallClass, LookupKind } from '../policy/shell/model/types';
import type { Finding, ToolCall } from '../policy/types';
import { readPayload, roleOf } from './call/read-call';
import { situationOf } from './call/situation';

interface Described {
  class: CallClass;
  kind?: LookupKind;
  reason: string;
}

/** A call's class and the reason for it, for the whole call and for each part. */
export interface Explanation extends Described {
  parts: (Described & { text: string; allow_rule?: string })[];
}

const MAIN_AGENT: Caller = { isSubagent: false, acceptsEdits: false };

/** Classifies a shell line as the hook would for a main agent in `cwd`. */
export function explainCommandLine(host: HostName, command: string, cwd: string, env: Environment): Explanation {
  return explain(
    host,
    MAIN_AGENT,
    { tool: RULE_TOOLS.shell, action: { type: 'shell', command, dialect: 'bash' } },
    cwd,
    env,
  );
}

/** Classifies a hook payload. Throws if it is malformed. */
export function explainPayload(named: HostName, payload: string, cwd: string, env: Environment): Explanation {
  const { host, event } = readPayload(named, Buffer.from(payload), env);
  if (event?.type !== 'tool-call') return { class: 'allowed', reason: 'is not a tool call of this host', parts: [] };
  return explain(host, event, event.call, resolve(cwd, event.cwd ?? '.'), env);
}

function explain(host: HostName, caller: Caller, call: ToolCall, cwd: string, env: Environment): Explanation {
  const situation = situationOf(host, caller, cwd, env);
  // Ignore the environment here: `explain` may itself be run by a worker, and only the payload's caller matters.
  if (roleOf(caller, situation.settings, {}) !== 'main agent')
    return { class: 'allowed', reason: "is a worker's call", parts: [] };
  const { decisive, findings } = classify(call, situation);
  const parts = findings.map((finding) => ({
    text: finding.summary,
    ...describe(finding),
    allow_rule: finding.verdict.class === 'blocked' ? finding.allowRule : undefined,
  }));
  const described = describe(decisive);
  return { ...described, reason: `${decisive.summary} ${described.reason}`.trim(), parts };
}

function describe(finding: Finding): Described {
  const { verdict } = finding;
  return { class: verdict.class, kind: 'kind' in verdict ? verdict.kind : undefined, reason: reasonOf(finding) };
}

import type { Environment } from '../common/environment';
import type { HostName } from '../config/hosts';

/**
 * The person's permission rules for one host, in a form that works in any copy of the checkout: a path that starts with
 * a single `/` is relative to the top of that copy.
 */
export interface HostRules {
  allow: string[];
  ask: string[];
  deny: string[];
  /** Other protective settings that a copy of the checkout would lack, in the host's own format. */
  guards?: Record<string, unknown>;
  /** The path of the person's checkout, for rules that mention it. */
  folder?: string;
}

/**
 * Local settings that a host reads in the person's folder but would not find in a workspace, such as the URL of a
 * project's gateway. They may hold keys, so they are read for each attempt and never stored.
 */
export interface LocalSetup {
  /** Settings, in the host's own format. */
  settings?: Record<string, unknown>;
  /** Variables that the host would set for itself. */
  env?: Environment;
  /** Hooks from the person's untracked settings files. `prefix` is each file's folder, relative to the checkout. */
  hooks?: { prefix: string; hooks: unknown }[];
  mcpServers?: Record<string, unknown>;
  /** Git-ignored files that the host uses, which a snapshot lacks. `path` is relative to the checkout. */
  ignoredFiles?: { original: string; path: string; isNeeded: boolean }[];
}

/** An agent's task, permissions and remaining budget. */
export interface AgentWork {
  host: HostName;
  model?: string;
  prompt: string;
  briefing: string;
  /** A JSON Schema for the answer. The prompt repeats it, for hosts that have no option for a schema. */
  outputSchema?: object;
  isReadOnly: boolean;
  bypassesPrompts: boolean;
  allowedTools: string[];
  rules?: HostRules;
  setup?: LocalSetup;
  costLeftUsd: number;
  secondsLeft: number;
}

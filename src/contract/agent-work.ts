import type { Environment } from '../common/environment';
import type { HostName } from '../config/hosts';

/**
 * The person's own permission rules for one host, in a form that can travel with a job: a path that starts with a
 * single `/` starts at the top of the checkout, wherever a copy of it lies.
 */
export interface HostRules {
  allow: string[];
  ask: string[];
  deny: string[];
  /** Other guards that a copy of the checkout would lose, in the host's own form. */
  guards?: Record<string, unknown>;
  /** Where the person's checkout lies, for rules that name it. */
  folder?: string;
}

/**
 * What a host reads in the person's folder and would miss in a workspace, such as the address of a project's gateway.
 * It may hold keys, so it is read for each attempt and never stored.
 */
export interface LocalSetup {
  /** Settings, in the host's own form. */
  settings?: Record<string, unknown>;
  /** Variables that the host would set for itself. */
  env?: Environment;
  /** The hooks of the person's untracked settings, by their folder in the checkout. */
  hooks?: { prefix: string; hooks: unknown }[];
  mcpServers?: Record<string, unknown>;
  /** Files that the host uses and a snapshot lacks, each with its place in the checkout. */
  ignoredFiles?: { original: string; path: string; isNeeded: boolean }[];
}

/** What an agent is to do, and may do. */
export interface AgentWork {
  host: HostName;
  model?: string;
  prompt: string;
  briefing: string;
  /** A JSON Schema for the answer. The prompt states it too, for hosts that take none. */
  outputSchema?: object;
  isReadOnly: boolean;
  bypassesPrompts: boolean;
  allowedTools: string[];
  rules?: HostRules;
  setup?: LocalSetup;
  costLeftUsd: number;
  secondsLeft: number;
}

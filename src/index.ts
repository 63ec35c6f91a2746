import { bundlePath } from './common/files/package-root';
import type { Explanation } from './hook/explain';

export { type CallOptions, type ClientOptions, RecursiveOrchestratorClient, type SubmitOptions } from './client/client';
export { OrchestratorError } from './client/errors';
export { RecursiveOrchestratorSyncClient } from './client/sync-client';
export type { Code } from './contract/codes';
export type { JobResults, JobStatus, JobUsage, TaskResult } from './contract/job-schemas';
export { type DepthCheck, detectCircularReference, validateDepth } from './contract/recursion';
export type { JobConfig, TaskInput } from './contract/submission';
export type { Explanation } from './hook/explain';

// Loaded on first use, so that a program that wants only the client doesn't pay for a shell parser.
const classifier = (): typeof import('./hook/explain') =>
  process.getBuiltinModule('node:module').createRequire(import.meta.url)(bundlePath('classifier.cjs'));

/** Classifies a shell line as the hook would for a main agent, under the rules of the project at `cwd`. */
export function classifyCommand(command: string, cwd: string = process.cwd()): Explanation {
  return classifier().explainCommandLine('claude', command, cwd, process.env);
}

/** Classifies the tool call in a Claude Code PreToolUse payload as the hook would. */
export function classifyToolCall(payload: object): Explanation {
  return classifier().explainPayload('claude', JSON.stringify(payload), process.cwd(), process.env);
}

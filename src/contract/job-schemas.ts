import * as z from 'zod';
import { CODES } from './codes';

const code = z.enum(CODES).nullable();
const status = z.enum(['pending', 'running', 'completed', 'failed']);
const time = z.iso.datetime();
const reportedNumber = z.number().nullable().describe('null when an agent did not report it');

const usage = z
  .object({
    wall_seconds: z.number(),
    tasks: z.number(),
    model_calls: reportedNumber,
    tool_calls: reportedNumber,
    output_bytes: z.number(),
    input_tokens: reportedNumber,
    output_tokens: reportedNumber,
    cost_usd: reportedNumber,
    metered_cost_usd: z.number().describe('what counted toward the budget, estimates included'),
  })
  .meta({ id: 'Usage' });

const job = z.object({
  job_id: z.string(),
  status,
  code,
  message: z.string().nullable(),
  title: z.string().describe('the start of the request'),
  depth: z.number(),
  parent_job_id: z.string().nullable(),
  cwd: z.string(),
  created_at: time,
  ended_at: time.nullable(),
  usage,
  changes: z
    .object({
      count: z.number(),
      files: z.array(z.string()).describe('the first 100'),
      applied: z.boolean(),
      discarded: z.boolean(),
      builds_on: z.array(z.string()).describe('earlier jobs whose unapplied changes applying this one brings too'),
      passed_over: z.array(z.string()).describe('earlier jobs whose changes it lacks, as they clashed with the tree'),
    })
    .nullable()
    .describe('null for a job that works in place'),
});

const taskResult = z.object({
  id: z.string(),
  success: z.boolean(),
  code,
  message: z.string().nullable(),
  output: z.string(),
  attempts: z.number(),
  child_job_ids: z.array(z.string()),
  refused: z
    .array(z.string())
    .describe('the calls that the host refused, as rules that would allow them; " [forbidden]" follows where none can'),
});
const results = z.object({ tasks: z.array(taskResult) }).meta({ id: 'Results' });

export const jobResultsSchema = job.extend({ results });

export const jobStatusSchema = job.extend({
  progress: z.object({ total: z.number(), running: z.number(), ended: z.number(), ok: z.number() }),
  revision: z.number().describe('changes whenever anything in the subtree does'),
  results: results.nullable().describe('null until the job has ended'),
});

export const jobListSchema = z.object({ jobs: z.array(job), next_cursor: z.string().nullable() });

const attempt = z.object({
  id: z.string(),
  number: z.number(),
  code,
  message: z.string().nullable(),
  started_at: time,
  ended_at: time.nullable(),
  has_changes: z.boolean(),
  usage,
});

const treeTask = z.object({
  id: z.string(),
  title: z.string(),
  kind: z.enum(['run', 'agent', 'delegate', 'planner']),
  status,
  code,
  message: z.string().nullable(),
  attempts: z.array(attempt),
  child_job_ids: z.array(z.string()),
});

export const jobTreeSchema = job
  .extend({
    level: z.string(),
    budget: z.record(z.string(), z.number()),
    tasks: z.array(treeTask),
    get children() {
      return z.array(jobTreeSchema);
    },
  })
  .meta({ id: 'JobTree' });

export const logsSchema = z.object({
  logs: z.array(z.object({ task_id: z.string(), attempt: z.number(), code, text: z.string() })),
});

export const changesSchema = z.object({
  changes: z.array(
    z.object({
      job_id: z.string(),
      task_id: z.string().nullable(),
      attempt: z.number().nullable(),
      code,
      kept_apart: z.boolean().describe('of work that did not succeed, and so not part of the result'),
      applied: z.boolean(),
      files: z.array(z.string()),
    }),
  ),
});

export const appliedSchema = z.object({
  job_id: z.string(),
  files: z.array(z.string()),
  folder: z.string().describe('the checkout that was written to'),
});
export const prunedSchema = z.object({ removed: z.array(z.string()), kept_unapplied: z.array(z.string()) });
export const errorSchema = z
  .object({ error: z.object({ code: z.string(), message: z.string() }) })
  .meta({ id: 'Error' });

export type JobSummary = z.infer<typeof job>;
export type JobUsage = z.infer<typeof usage>;
export type TaskResult = z.infer<typeof taskResult>;
export type JobResults = z.infer<typeof jobResultsSchema>;
export type JobStatus = z.infer<typeof jobStatusSchema>;
export type JobList = z.infer<typeof jobListSchema>;
export type TreeTask = z.infer<typeof treeTask>;
export type JobTree = z.infer<typeof jobTreeSchema>;
export type JobLogs = z.infer<typeof logsSchema>;
export type JobChanges = z.infer<typeof changesSchema>;
export type ApplyReply = z.infer<typeof appliedSchema>;
export type Pruned = z.infer<typeof prunedSchema>;

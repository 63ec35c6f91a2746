import { statSync } from 'node:fs';
import type { Environment } from '../../../common/environment';
import { messageOf } from '../../../common/errors';
import { realPath } from '../../../common/files/paths';
import { DEFAULT_HOST } from '../../../config/hosts';
import { loadSettings } from '../../../config/layers';
import { BUDGET_LIMITS, JOB_LIMITS, mapLimits } from '../../../config/limits';
import { findProject } from '../../../config/project';
import type { Checkout } from '../../../contract/changes';
import { Refusal } from '../../../contract/codes';
import type { Terms } from '../../../contract/records';
import { workersAt } from '../../../contract/recursion';
import type { JobConfig } from '../../../contract/submission';
import { readHostRules } from '../../../hosts/workers';
import { findCheckout, isIgnored } from '../../workspace/git/checkout';

/** A root job's limits and permissions: what the submission asks for, with the project's settings as defaults. */
export async function rootTerms(config: JobConfig, folder: string, env: Environment): Promise<Terms> {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Refusal('invalid_request', `config.cwd: there is no folder ${folder}`);
  }
  const cwd = realPath(folder);
  const project = findProject(cwd, env);
  const { settings, sources, problems } = loadSettings(project, env);
  // Ignoring an invalid setting could leave a higher limit in force than the person meant to set.
  const faults = problems.filter(({ affectsJobs }) => affectsJobs).map(({ cause }) => cause);
  if (faults.length > 0) throw new Refusal('invalid_request', faults.join('; '));
  const checkout = config.in_place ? undefined : await checkoutOf(cwd, env).catch(refuseFolder);
  const limits = mapLimits(JOB_LIMITS, (_, name) => config[name] ?? settings[name]);
  const personChoseWorkers = config.max_workers ?? sources.get('max_workers')?.some((layer) => layer !== 'team');
  const maxWorkers = checkout || personChoseWorkers ? limits.max_workers : 1;
  const usualAgent = settings.worker.agent ?? DEFAULT_HOST;
  const agent = config.agent ?? usualAgent;
  return {
    ...limits,
    max_workers: Math.min(maxWorkers, workersAt(config.current_depth ?? 0, settings.workers_by_depth)),
    workers_by_depth: settings.workers_by_depth,
    budget: mapLimits(BUDGET_LIMITS, (_, name) => config.budget?.[name] ?? settings.budget[name]),
    max_attempts: config.retry?.max_attempts ?? settings.retry.max_attempts,
    cwd,
    project: project.root,
    checkout,
    setup: settings.worker.setup,
    umask: config.umask,
    plan: config.enable_ai_analysis ?? false,
    agent,
    model: config.model ?? (agent === usualAgent ? settings.worker.model : undefined),
    isUnderAgent: false,
    permissions: {
      allowedTools: [...new Set([...settings.worker.allowed_tools, ...(config.allowed_tools ?? [])])],
      isReadOnly: config.read_only ?? false,
      bypassesPrompts: settings.worker.bypass_permissions,
      hostRules: readHostRules(cwd, checkout?.top, env),
    },
  };
}

/** A child job's limits and permissions: those of its parent, which the submission can only narrow. */
export function childTerms(parent: Terms, config: JobConfig, depth: number): Terms {
  refuseWidening(parent, config);
  const lower = (asked: number | undefined, inherited: number): number => Math.min(asked ?? inherited, inherited);
  const agent = config.agent ?? parent.agent;
  return {
    ...parent,
    ...mapLimits(JOB_LIMITS, (_, name) => lower(config[name], parent[name])),
    // A child may ask for more workers than its parent has, since the pool of its own depth limits it.
    max_workers: Math.min(config.max_workers ?? parent.max_workers, workersAt(depth, parent.workers_by_depth)),
    budget: mapLimits(BUDGET_LIMITS, (_, name) => lower(config.budget?.[name], parent.budget[name])),
    max_attempts: lower(config.retry?.max_attempts, parent.max_attempts),
    plan: config.enable_ai_analysis ?? false,
    agent,
    model: config.model ?? (agent === parent.agent ? parent.model : undefined),
    permissions: { ...parent.permissions, isReadOnly: parent.permissions.isReadOnly || config.read_only === true },
  };
}

function refuseWidening(parent: Terms, config: JobConfig): void {
  const refuse = (field: string, why: string): Refusal => new Refusal('permission_denied', `config.${field}: ${why}`);
  if (config.cwd !== undefined) throw refuse('cwd', "a child job works in its parent's folder");
  if (config.in_place && parent.checkout) throw refuse('in_place', 'its parent works in a workspace');
  const added = config.allowed_tools?.find((rule) => !parent.permissions.allowedTools.includes(rule));
  if (added) throw refuse('allowed_tools', `its parent does not have ${added}`);
}

async function checkoutOf(cwd: string, env: Environment): Promise<Checkout | undefined> {
  const checkout = await findCheckout(cwd, env);
  if (!checkout || !(await isIgnored(checkout, env))) return checkout;
  throw new Error(
    `the repository at ${checkout.top} ignores this folder, so a workspace would lack it. Use --in-place`,
  );
}

function refuseFolder(error: unknown): never {
  throw new Refusal('invalid_request', `config.cwd: ${messageOf(error)}`);
}

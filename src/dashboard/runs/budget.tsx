import type { JSX } from 'preact';
import prettyBytes from 'pretty-bytes';
import type { JobTree } from '../../contract/job-schemas';
import { dollars, duration, number } from '../shared/format';

interface BudgetUse {
  label: string;
  /** The used share of the limit, from 0 to 1. */
  share: number;
  used: string;
  limit: string;
}

const MEASURES = [
  ['wall_seconds', 'Time', duration],
  ['cost_usd', 'Cost', dollars],
  ['tasks', 'Tasks', number],
  ['model_calls', 'Model calls', number],
  ['tool_calls', 'Tool calls', number],
  ['output_bytes', 'Output', (bytes: number) => prettyBytes(bytes, { binary: true })],
] as const;
const HIGH_SHARE = 0.8;

function usesOf({ usage, budget }: JobTree): BudgetUse[] {
  return MEASURES.map(([name, label, format]) => {
    const known = usage[name];
    const metered = name === 'cost_usd' ? usage.metered_cost_usd : (known ?? 0);
    const limit = budget[name] ?? 0;
    const estimate = metered > 0 ? `~${format(metered)}` : 'unknown';
    const used = known === null ? estimate : format(known);
    return { label, share: metered && Math.min(1, metered / limit), used, limit: format(limit) };
  });
}

/** A meter for each limit of a job's budget. */
export function Budget({ job }: { job: JobTree }): JSX.Element {
  return (
    <dl class="budget">
      {usesOf(job).map((use) => (
        <div key={use.label}>
          <dt>{use.label}</dt>
          <dd>
            <b>{use.used}</b> / {use.limit}
            <Meter use={use} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** The meter of the limit that a job is nearest to. */
export function NearestLimit({ job }: { job: JobTree }): JSX.Element {
  const use = usesOf(job).reduce((most, each) => (each.share > most.share ? each : most));
  return (
    <span class="nearest">
      <Meter use={use} />
      {use.label} {use.used} / {use.limit}
    </span>
  );
}

function Meter({ use: { label, share, used, limit } }: { use: BudgetUse }): JSX.Element {
  const level = share >= HIGH_SHARE ? 'high' : '';
  return <meter class={share >= 1 ? 'full' : level} value={share} aria-label={label} title={`${used} of ${limit}`} />;
}

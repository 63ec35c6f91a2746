import type { JSX } from 'preact';
import type { JobSummary } from '../../contract/job-schemas';

export type State = Pick<JobSummary, 'status' | 'code'>;
export type Tone = JobSummary['status'] | 'stopped';

// Each state has its own shape, so that colour is never the only difference.
const SHAPES: Record<Tone, string> = {
  pending: 'M8 4.5V8l2.2 1.5',
  running: 'M8 1a7 7 0 0 1 7 7',
  completed: 'M5 8.2l2 2 4-4.4',
  failed: 'M5.5 5.5l5 5m0-5l-5 5',
  stopped: 'M5 8h6',
};

export function toneOf({ status, code }: State): Tone {
  // These two codes are consequences of another event, so they are muted to let the real failure stand out.
  return code === 'cancelled' || code === 'dependency_failed' ? 'stopped' : status;
}

/** A state in words, such as "Budget exhausted" for `budget_exhausted`. */
export function stateText({ status, code }: State): string {
  const name = status === 'failed' && code ? code : status;
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll('_', ' ');
}

export function StateIcon({ of }: { of: State }): JSX.Element {
  return (
    <svg class={`icon ${toneOf(of)}`} viewBox="0 0 16 16" aria-hidden="true">
      <circle cx="8" cy="8" r="7" />
      <path d={SHAPES[toneOf(of)]} />
    </svg>
  );
}

export function StateBadge({ of }: { of: State }): JSX.Element {
  return (
    <span class={`badge ${toneOf(of)}`}>
      <StateIcon of={of} />
      {stateText(of)}
    </span>
  );
}

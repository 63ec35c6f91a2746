import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { count } from '../shared/format';
import { useResource } from '../shared/live';
import { Empty, Scroller, Waiting } from '../shared/parts';
import { type PatchLine, readPatch } from './patch';

const PAGE_LINES = 2000;

/** A patch in colour, with line numbers. */
export function Diff({ path, version }: { path: string; version: unknown }): JSX.Element {
  const patch = useResource(path, () => version, readPatch);
  const [limit, setLimit] = useState(PAGE_LINES);
  const rows = useMemo(() => patch.data?.lines.slice(0, limit).map(row), [patch.data, limit]);
  if (!patch.data) return <Waiting on={patch} />;
  const { lines, isCut } = patch.data;
  if (lines.length === 0) return <Empty title="No changes" />;
  return (
    <Scroller class="diff" aria-label="Diff">
      {rows}
      {lines.length > limit && (
        <button type="button" class="more" onClick={() => setLimit(limit + PAGE_LINES)}>
          Show more ({count(lines.length - limit, 'line')} left)
        </button>
      )}
      {isCut && (
        <p>
          This is only the patch's start. <code>orchestrator jobs diff</code> prints all of it.
        </p>
      )}
    </Scroller>
  );
}

function row({ kind, text, before, after }: PatchLine, index: number): JSX.Element {
  if (kind === 'file') return <h3 key={index}>{text}</h3>;
  return (
    <div key={index} class={kind} data-before={before} data-after={after}>
      <code>{text}</code>
    </div>
  );
}

import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { plainText } from '../../common/text/plain';
import type { JobLogs } from '../../contract/job-schemas';
import { useResource } from '../shared/live';
import { Empty, Scroller, Waiting } from '../shared/parts';

// The log is split into blocks of lines, so that the browser can skip the layout of those off screen.
const BLOCK = /(?:[^\n]*\n|[^\n]+$){1,200}/g;
const NEAR_END_PIXELS = 40;

/** An attempt's log. It follows the end until the reader scrolls away. */
export function Log({ path, version }: { path: string; version: unknown }): JSX.Element {
  const log = useResource<JobLogs>(path, () => version);
  const text = log.data?.logs[0]?.text ?? '';
  const blocks = useMemo(() => plainText(text).match(BLOCK) ?? [], [text]);
  const scroller = useRef<HTMLElement | null>(null);
  const isFollowing = useRef(true);
  useLayoutEffect(() => {
    const view = scroller.current?.parentElement;
    if (isFollowing.current) view?.scrollTo(0, view.scrollHeight);
  }, [blocks]);
  const onScroll = (event: Event): void => {
    const { scrollHeight, scrollTop, clientHeight } = event.currentTarget as HTMLElement;
    isFollowing.current = scrollHeight - scrollTop - clientHeight < NEAR_END_PIXELS;
  };

  if (!log.data) return <Waiting on={log} />;
  if (blocks.length === 0) return <Empty title="No output" />;
  return (
    <Scroller class="log" aria-label="Log" onScroll={onScroll}>
      <samp ref={scroller}>
        {blocks.map((block, index) => (
          <span key={index}>{block}</span>
        ))}
      </samp>
    </Scroller>
  );
}

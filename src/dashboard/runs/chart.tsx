import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { JobTree, TreeTask } from '../../contract/job-schemas';
import { moveFocus } from '../shared/arrows';
import { duration, headline, number } from '../shared/format';
import { Facts } from '../shared/parts';
import { linkTo } from '../shared/place';
import { NearestLimit } from './budget';
import { type ChartNode, mostUrgent, pathTo } from './nodes';
import { StateBadge, StateIcon, stateText, toneOf } from './state';

const FIRST_SHOWN = 8;
const MORE_SHOWN = 100;

interface View {
  run: string;
  selected: string;
  /** The one box that Tab stops at. */
  tabStop: string;
  /** The boxes that must not be hidden behind "Show more". */
  pinned: Set<string>;
  onFocus(key: string): void;
}

export function tabStopOfChart(): HTMLElement | null {
  return document.querySelector('.chart [tabindex="0"]');
}

/** A run as an organisation chart. */
export function Chart({ root, selected }: { root: ChartNode; selected: string }): JSX.Element {
  const [focused, onFocus] = useState(selected);
  const chart = useRef<HTMLElement>(null);
  const toFocused = pathTo(root, focused);
  const pinned = new Set([...toFocused, ...pathTo(root, selected)].map(({ key }) => key));
  const view = { run: root.job.job_id, selected, tabStop: (toFocused.at(-1) ?? root).key, pinned, onFocus };
  useLayoutEffect(() => {
    const box = tabStopOfChart();
    box?.scrollIntoView({ block: 'nearest', inline: box.matches(':focus') ? 'nearest' : 'center' });
  }, [selected]);
  // A task's box is recreated when the task starts to delegate, which loses the focus. This restores it.
  const hadFocus = chart.current?.contains(document.activeElement);
  useLayoutEffect(() => {
    if (hadFocus && document.activeElement === document.body) tabStopOfChart()?.focus();
  });
  return (
    <section class="chart" aria-label="Organisation chart" ref={chart} onKeyDown={moveFocus}>
      <div class="branch">
        <Branch node={root} view={view} />
      </div>
    </section>
  );
}

/** A box and its descendants. Tasks without child jobs are stacked in one column, to keep the chart narrow. */
function Branch({ node, view }: { node: ChartNode; view: View }): JSX.Element {
  const [limit, setLimit] = useState(FIRST_SHOWN);
  const shown = mostUrgent(node.children, limit, view.pinned);
  const hidden = node.children.length - shown.length;
  const isLeaf = ({ task, children }: ChartNode): boolean => task !== undefined && children.length === 0;
  const leaves = shown.filter(isLeaf);
  const showMore = (event: MouseEvent): void => {
    // The button may disappear, so the focus moves to the box before it.
    const button = event.currentTarget as HTMLElement;
    const before = button.parentElement?.previousElementSibling ?? button.closest('.branch');
    before?.querySelector('a')?.focus();
    setLimit(limit + MORE_SHOWN);
  };
  const stack = (
    <ul class="stack">
      {leaves.map((leaf) => (
        <li key={leaf.key}>
          <Box node={leaf} view={view} />
        </li>
      ))}
      {hidden > 0 && (
        <li>
          <button type="button" class="more" data-stop onClick={showMore}>
            {hidden > MORE_SHOWN ? `Show ${MORE_SHOWN} of ${number(hidden)} more` : `Show ${hidden} more`}
          </button>
        </li>
      )}
    </ul>
  );
  const branches = shown.filter((child) => !isLeaf(child));
  return (
    <>
      <Box node={node} view={view} />
      {shown.length > 0 && (
        <ul class="row">
          {leaves.length + hidden > 0 && <li class="column">{stack}</li>}
          {branches.map((child) => (
            <li key={child.key} class="branch">
              <Branch node={child} view={view} />
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

function Box({ node: { key, job, task }, view }: { node: ChartNode; view: View }): JSX.Element {
  return (
    <a
      class={`box ${task ? 'task' : 'job'} ${toneOf(task ?? job)}`}
      href={linkTo({ run: view.run, job: job.job_id, task: task?.id })}
      title={(task ?? job).title}
      aria-current={key === view.selected}
      data-stop
      tabIndex={key === view.tabStop ? 0 : -1}
      onFocus={() => view.onFocus(key)}
    >
      {task ? <TaskFace task={task} /> : <JobFace job={job} />}
    </a>
  );
}

function JobFace({ job }: { job: JobTree }): JSX.Element {
  return (
    <>
      <span class="spread">
        <span class="level">{job.level}</span>
        <StateBadge of={job} />
      </span>
      <span class="title">{headline(job)}</span>
      <NearestLimit job={job} />
    </>
  );
}

function TaskFace({ task }: { task: TreeTask }): JSX.Element {
  const last = task.attempts.at(-1);
  const tries = task.attempts.length > 1 && `attempt ${task.attempts.length}`;
  return (
    <>
      <StateIcon of={task} />
      <span class={`title ${task.kind}`}>{headline(task)}</span>
      <Facts of={[stateText(task), tries, last && duration(last.usage.wall_seconds), `#${task.id}`]} />
    </>
  );
}

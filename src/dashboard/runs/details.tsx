import type { JSX } from 'preact';
import { useContext, useState } from 'preact/hooks';
import { plainText } from '../../common/text/plain';
import type { JobTree, TreeTask } from '../../contract/job-schemas';
import { path } from '../shared/api';
import { clockTime, count, dollars, duration, headline } from '../shared/format';
import { Tick } from '../shared/live';
import { Choice, Empty, Facts } from '../shared/parts';
import { Budget } from './budget';
import { Cancel } from './cancel';
import { Diff } from './diff';
import { Log } from './log';
import type { ChartNode } from './nodes';
import { type State, StateBadge } from './state';

type Attempt = TreeTask['attempts'][number];

/** The panel with the details of the selected job or task. */
export function Details({ node: { job, task }, onClose }: { node: ChartNode; onClose(): void }): JSX.Element {
  const { message } = task ?? job;
  const [isTall, setTall] = useState(false);
  return (
    <aside class={isTall ? 'details tall' : 'details'} aria-label="Details">
      <header>
        <span class="level">{task ? `Task ${task.id}` : job.level}</span>
        <h2>{headline(task ?? job)}</h2>
        <StateBadge of={task ?? job} />
        {!task && !job.code && job.parent_job_id && <Cancel job={job} />}
        <button type="button" onClick={() => setTall(!isTall)}>
          {isTall ? 'Shrink' : 'Enlarge'}
        </button>
        <button type="button" aria-keyshortcuts="Escape" onClick={onClose}>
          Close
        </button>
      </header>
      {message && <p class="message">{plainText(message)}</p>}
      {task ? <TaskDetails job={job} task={task} /> : <JobDetails job={job} />}
    </aside>
  );
}

function JobDetails({ job }: { job: JobTree }): JSX.Element {
  return (
    <>
      {job.parent_job_id && <Budget job={job} />}
      <Changes of={job} isEarly={!job.code}>
        <Diff path={path`/jobs/${job.job_id}/diff`} version={job.ended_at} />
      </Changes>
    </>
  );
}

function TaskDetails({ job, task }: { job: JobTree; task: TreeTask }): JSX.Element {
  const tick = useContext(Tick);
  const [tab, setTab] = useState<'Log' | 'Diff'>('Log');
  const [chosen, choose] = useState<number>();
  const attempt = task.attempts.find(({ number }) => number === chosen) ?? task.attempts.at(-1);
  if (!attempt) return <Empty title={task.code ? 'This task never started' : 'This task is waiting for its turn'} />;
  const query = path`?task=${task.id}&attempt=${attempt.number}`;
  const source = (part: string): string => path`/jobs/${job.job_id}/${part}` + query;
  return (
    <div class="attempt">
      <fieldset class="attempts" aria-label="Attempts">
        {task.attempts.map((each) => (
          <button key={each.id} type="button" aria-pressed={each === attempt} onClick={() => choose(each.number)}>
            <AttemptFace attempt={each} taskMessage={task.message} />
          </button>
        ))}
      </fieldset>
      <div class="output">
        <Choice<typeof tab> label="Show" options={['Log', 'Diff']} value={tab} onChoose={setTab} />
        {tab === 'Log' ? (
          <Log key={query} path={source('logs')} version={attempt.ended_at ?? tick} />
        ) : (
          <Changes of={job} isEarly={!attempt.code}>
            <Diff key={query} path={source('diff')} version={attempt.ended_at} />
          </Changes>
        )}
      </div>
    </div>
  );
}

function AttemptFace({ attempt, taskMessage }: { attempt: Attempt; taskMessage: string | null }): JSX.Element {
  const { number, code, message, started_at, usage } = attempt;
  const ended = code === 'ok' ? 'completed' : 'failed';
  const state: State = { code, status: code ? ended : 'running' };
  const { wall_seconds, tool_calls, cost_usd } = usage;
  const calls = !!tool_calls && count(tool_calls, 'tool call');
  const cost = cost_usd === null ? 'cost unknown' : cost_usd > 0 && dollars(cost_usd);
  return (
    <>
      <span class="spread">
        <b>Attempt {number}</b>
        <StateBadge of={state} />
      </span>
      <Facts of={[clockTime(started_at), duration(wall_seconds), calls, cost]} />
      {message && message !== taskMessage && <Facts of={[message]} />}
    </>
  );
}

/** Shows the diff that it wraps, or else why there is no diff. */
function Changes(props: { of: JobTree; isEarly: boolean; children: JSX.Element }): JSX.Element {
  if (!props.of.changes) return <Empty title="This job works in place, so it has no diff" />;
  return props.isEarly ? <Empty title="The diff comes when the work ends" /> : props.children;
}

import type { JSX } from 'preact';
import { useContext, useMemo, useState } from 'preact/hooks';
import { plainText } from '../../common/text/plain';
import type { JobSummary, JobTree } from '../../contract/job-schemas';
import { path } from '../shared/api';
import { clockTime, count, folderName, headline } from '../shared/format';
import { Tick, useResource } from '../shared/live';
import { Empty, Facts, Waiting } from '../shared/parts';
import { linkTo, type Place } from '../shared/place';
import { Budget } from './budget';
import { Cancel } from './cancel';
import { Chart } from './chart';
import { Details } from './details';
import { filtered, keyOf, nodeOf, pathTo } from './nodes';
import { StateBadge } from './state';

/** One run. An ended run is reloaded only when `listed`, its entry in the list, shows a retry, apply or discard. */
export function Run({ id, place, listed }: { id: string; place: Place; listed?: JobSummary }): JSX.Element {
  const tick = useContext(Tick);
  const tree = useResource<JobTree>(path`/jobs/${id}/tree`, (last) =>
    last?.code ? `${listed?.ended_at} ${listed?.changes?.applied} ${listed?.changes?.discarded}` : tick,
  );
  const [search, setSearch] = useState('');
  const root = useMemo(() => tree.data && nodeOf(tree.data), [tree.data]);
  const found = useMemo(() => (root && search.trim() ? filtered(root, search.trim()) : root), [root, search]);
  if (!root) {
    return (
      <main>
        <Waiting on={tree} />
      </main>
    );
  }
  const selected = pathTo(root, keyOf(place)).at(-1);
  const close = (): void => {
    document.querySelector<HTMLElement>('.chart [aria-current="true"]')?.focus();
    location.hash = linkTo({ run: id });
  };
  return (
    <main onKeyDown={({ key }) => key === 'Escape' && selected && close()}>
      <Heading job={root.job} onSearch={setSearch} />
      <Budget job={root.job} />
      {found ? <Chart root={found} selected={selected?.key ?? ''} /> : <Empty title="No task matches" />}
      {selected && <Details key={selected.key} node={selected} onClose={close} />}
    </main>
  );
}

function Heading({ job, onSearch }: { job: JobTree; onSearch(text: string): void }): JSX.Element {
  const { job_id, code, message, changes, cwd, created_at } = job;
  const changed = changes?.count ? `${count(changes.count, 'file')} changed` : '';
  const appliedOrDiscarded = changes?.applied ? 'applied' : changes?.discarded && 'discarded';
  const isUnapplied = code === 'ok' && changed !== '' && !appliedOrDiscarded;
  return (
    <header class="heading">
      <div>
        <h1>{headline(job)}</h1>
        <p>
          <StateBadge of={job} />
          <Facts of={[job_id, folderName(cwd), clockTime(created_at), changed, appliedOrDiscarded]} />
          {isUnapplied && <code class="command">orchestrator jobs apply {job_id}</code>}
        </p>
        {message && <p class="message">{plainText(message)}</p>}
      </div>
      <input
        type="search"
        aria-label="Find a task"
        placeholder="Find a task"
        onInput={({ currentTarget }) => onSearch(currentTarget.value)}
      />
      {!code && <Cancel job={job} />}
    </header>
  );
}

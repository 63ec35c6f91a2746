import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { plainText } from '../../common/text/plain';
import type { Decisions, SessionDecision } from '../../contract/session-schemas';
import { path } from '../shared/api';
import { clockTime, count, folderName } from '../shared/format';
import { usePaged } from '../shared/live';
import { Choice, Empty, Facts, Pager, Waiting } from '../shared/parts';
import { kindOf, Timeline } from './timeline';

const FILTERS = {
  All: () => true,
  Violations: ({ violation }: SessionDecision) => violation !== null,
  Delegations: ({ is_delegation }: SessionDecision) => is_delegation,
};
type Filter = keyof typeof FILTERS;

/** One session's decisions, a page at a time. */
export function Session({ id }: { id: string }): JSX.Element {
  const page = usePaged<Decisions>(path`/sessions/${id}/decisions`);
  const [filter, setFilter] = useState<Filter>('All');
  if (!page.data) {
    return (
      <main>
        <Waiting on={page} />
      </main>
    );
  }
  const { session, decisions } = page.data;
  const shown = decisions.filter(FILTERS[filter]);
  return (
    <main class="session">
      <header class="heading">
        <div>
          <h1>{plainText(folderName(session.project))}</h1>
          <p>
            <Facts of={[session.host, session.id, `last seen ${clockTime(session.last_seen)}`]} />
          </p>
        </div>
        <Choice<Filter> label="Show" options={Object.keys(FILTERS) as Filter[]} value={filter} onChoose={setFilter} />
      </header>
      {decisions.length > 0 && <Overview decisions={decisions} isPart={Boolean(page.older ?? page.newer)} />}
      {shown.length > 0 ? <Timeline decisions={shown} /> : <Empty title="No such decisions" />}
      <Pager of={page} />
    </main>
  );
}

/** A bar for each decision, which rises with the count of live violations. */
function Overview({ decisions, isPart }: { decisions: SessionDecision[]; isPart: boolean }): JSX.Element {
  const highest = Math.max(1, ...decisions.map((decision) => decision.count));
  const total = (test: (decision: SessionDecision) => unknown): number => decisions.filter(test).length;
  const breakers = total(({ breaker_causes }) => breaker_causes);
  const totals = [
    count(decisions.length, 'call') + (isPart ? ' on this page' : ''),
    count(total(FILTERS.Delegations), 'delegation'),
    `${total(({ outcome }) => outcome === 'deny')} denied`,
    `${count(breakers, 'breaker')} opened`,
  ];
  return (
    <figure class="overview">
      <div aria-hidden="true">
        {decisions.map((decision) => (
          <i
            key={decision.id}
            class={`${kindOf(decision)} ${decision.breaker_causes ? 'opener' : ''}`}
            style={{ '--share': decision.count / highest }}
            title={plainText(`${clockTime(decision.at, '2-digit')} ${decision.summary}`)}
          />
        ))}
      </div>
      <figcaption class="spread">
        <Facts of={totals} />
        <Facts of={['One bar a call, oldest first. Its height is the count of live violations.']} />
      </figcaption>
    </figure>
  );
}

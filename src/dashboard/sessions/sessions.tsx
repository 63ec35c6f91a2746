import type { JSX } from 'preact';
import { plainText } from '../../common/text/plain';
import type { SessionList, SessionSummary } from '../../contract/session-schemas';
import { clockTime, folderName } from '../shared/format';
import { usePolled } from '../shared/live';
import { Empty, Facts, Waiting } from '../shared/parts';
import { useRedirect } from '../shared/place';
import { type Entry, Sidebar } from '../shared/sidebar';
import { Session } from './session';

const SHORT_ID = 8;
const NO_SESSIONS = {
  title: 'No sessions yet',
  hint: 'Enable the guard in a project and start your assistant there. Each of its decisions appears here.',
  command: 'orchestrator enable',
};

/** The list of sessions and the selected session, by default the latest. */
export function Sessions({ id }: { id: string | undefined }): JSX.Element {
  const list = usePolled<SessionList>('/sessions');
  const sessions = list.data?.sessions ?? [];
  useRedirect(id ? undefined : sessions[0] && { session: sessions[0].id });
  if (!id)
    return <main>{list.data && sessions.length === 0 ? <Empty {...NO_SESSIONS} /> : <Waiting on={list} />}</main>;
  return (
    <>
      <Sidebar label="Sessions" entries={sessions.map(entryOf)} current={id} />
      <Session key={id} id={id} />
    </>
  );
}

function entryOf({ id, host, project, last_seen }: SessionSummary): Entry {
  const content = (
    <>
      <span class="title">{plainText(folderName(project))}</span>
      <Facts of={[host, id.slice(0, SHORT_ID), clockTime(last_seen)]} />
    </>
  );
  return { id, place: { session: id }, content };
}

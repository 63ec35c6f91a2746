import type { JSX } from 'preact';
import { Runs } from './runs/runs';
import { Sessions } from './sessions/sessions';
import { Tick, usePulse } from './shared/live';
import { Empty } from './shared/parts';
import { linkTo, usePlace } from './shared/place';

const CONNECTION_LABELS = { live: 'Live', lost: 'Offline', locked: 'Locked' };

export function App(): JSX.Element {
  const { link, tick } = usePulse();
  const place = usePlace();
  const isSessions = place.session !== undefined;
  const view = isSessions ? <Sessions id={place.session} /> : <Runs place={place} />;
  return (
    <Tick.Provider value={tick}>
      <header class="top">
        <img src="/dashboard/icon.svg" alt="" width="24" height="24" />
        <strong>orchestrator</strong>
        <nav aria-label="Views">
          <a href={linkTo({ run: '' })} aria-current={!isSessions}>
            Runs
          </a>
          <a href={linkTo({ session: '' })} aria-current={isSessions}>
            Sessions
          </a>
        </nav>
        <output class={`link ${link}`}>{CONNECTION_LABELS[link]}</output>
      </header>
      {link === 'lost' && (
        <p class="banner" role="alert">
          <strong>The coordinator does not answer.</strong> You see its last reply; the page keeps trying. If it has
          stopped, run <code>orchestrator dashboard</code> again.
        </p>
      )}
      <div class={`view ${link}`}>{link === 'locked' ? <Locked /> : view}</div>
    </Tick.Provider>
  );
}

function Locked(): JSX.Element {
  return (
    <main>
      <Empty
        title="This page needs a new link"
        hint="A link works once, in one tab, and only until the coordinator stops. Get another in a terminal:"
        command="orchestrator dashboard"
      />
    </main>
  );
}

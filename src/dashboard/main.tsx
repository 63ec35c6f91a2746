import { render } from 'preact';
import { App } from './app';
import { signIn } from './shared/api';
import { takeTicket } from './shared/place';

await signIn(takeTicket());
// A new link, pasted into this tab, changes only the fragment.
addEventListener('hashchange', () => location.hash.startsWith('#ticket=') && location.reload());
render(<App />, document.getElementById('app') as HTMLElement);

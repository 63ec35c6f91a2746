import { render } from 'preact';
import { signIn } from './api';
import { App } from './app';
import { takeTicket } from './place';

await signIn(takeTicket());
// A new link, pasted into this tab, changes only the fragment.
addEventListener('hashchange', () => location.hash.startsWith('#ticket=') && location.reload());
render(<App />, document.getElementById('app') as HTMLElement);

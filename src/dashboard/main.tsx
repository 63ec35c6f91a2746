import { render } from 'preact';
import { App } from './app';
import { signIn } from './shared/api';
import { takeTicket } from './shared/place';

await signIn(takeTicket());
// Pasting a new link into this tab changes only the fragment, so the page must reload itself to use the ticket.
addEventListener('hashchange', () => location.hash.startsWith('#ticket=') && location.reload());
render(<App />, document.getElementById('app') as HTMLElement);

import { render } from 'preact';

render(<h1>orchestrator</h1>, document.getElementById('app') as HTMLElement);

import { once } from 'node:events';
import type { Command } from 'commander';
import { messageOf } from '../../common/errors';
import type { Ticket } from '../../contract/session-schemas';
import { connectToCoordinator } from '../shared/api';
import { jsonOption } from '../shared/arguments';
import { print, printJson, printWarning } from '../terminal/output';

export function define(command: Command): void {
  command.option('--no-open', 'only print the link').addOption(jsonOption()).action(dashboard);
}

async function dashboard({ open, json }: { open: boolean; json?: boolean }): Promise<void> {
  using api = await connectToCoordinator();
  const { ticket, expires_in_seconds } = await api.post<Ticket>('/dashboard/tickets');
  // The ticket goes in the URL's fragment, which a browser never sends.
  const url = new URL(`/#ticket=${ticket}`, api.apiUrl).href;
  if (json) return printJson({ url, expires_in_seconds });
  print(url);
  process.stderr.write(`The link works once, within ${expires_in_seconds} seconds.\n`);
  if (open) await openBrowser(url).catch((error) => printWarning(`no browser opened: ${messageOf(error)}`));
}

async function openBrowser(url: string): Promise<void> {
  const { default: open }: typeof import('open') = require('open');
  const opener = await open(url);
  if (opener.pid === undefined) await once(opener, 'spawn');
}

// The key is kept in session storage, which is private to a tab and port. A cookie would go to every local port.
const KEY_ITEM = 'viewer-key';

/** The coordinator answered with an error status. */
export class Refused extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** Exchanges a ticket for this tab's key. A failure is ignored here: the page then shows that it needs a new link. */
export async function signIn(ticket: string | null): Promise<void> {
  if (!ticket) return;
  const headers = { 'X-Ticket': encodeURIComponent(ticket) };
  const response = await fetch('/dashboard/key', { method: 'POST', headers }).catch(() => undefined);
  if (response?.ok) sessionStorage.setItem(KEY_ITEM, (await response.json()).key);
}

export function hasKey(): boolean {
  return sessionStorage.getItem(KEY_ITEM) !== null;
}

export async function request(path: string, init?: RequestInit): Promise<Response> {
  const headers = { 'X-API-Key': sessionStorage.getItem(KEY_ITEM) ?? '' };
  const response = await fetch(`/api/v1${path}`, { ...init, headers });
  if (!response.ok) throw new Refused(response.status, (await response.json()).error.message);
  return response;
}

/** A template tag that URL-encodes the values in a path. */
export function path(parts: TemplateStringsArray, ...values: (string | number)[]): string {
  return String.raw(parts, ...values.map(encodeURIComponent));
}

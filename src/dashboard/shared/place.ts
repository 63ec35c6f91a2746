import { useEffect, useState } from 'preact/hooks';

/** What the page shows. It is kept in the URL's fragment, so that reloading and Back work. */
export type Place = Partial<Record<'run' | 'job' | 'task' | 'session', string>>;

export function linkTo(place: Place): string {
  return `#${new URLSearchParams(Object.entries(place).filter(([, value]) => value !== undefined))}`;
}

export function usePlace(): Place {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = (): void => setHash(location.hash);
    addEventListener('hashchange', follow);
    follow();
    return () => removeEventListener('hashchange', follow);
  }, []);
  return Object.fromEntries(new URLSearchParams(hash.slice(1)));
}

/** Navigates to `place` as soon as it is defined, without adding an entry to the browser's history. */
export function useRedirect(place: Place | undefined): void {
  const link = place && linkTo(place);
  useEffect(() => {
    if (link) location.replace(link);
  }, [link]);
}

/** Returns the ticket in the URL, and removes it from the address bar and the tab's history. */
export function takeTicket(): string | null {
  const ticket = new URLSearchParams(location.hash.slice(1)).get('ticket');
  if (ticket !== null) history.replaceState(null, '', location.pathname);
  return ticket;
}

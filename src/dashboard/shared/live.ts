import { createContext } from 'preact';
import { useContext, useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { hasKey, Refused, request } from './api';

export type ConnectionState = 'live' | 'lost' | 'locked';

export interface Resource<Data> {
  data?: Data;
  /** The coordinator's message, if it refused the request. */
  error?: string;
}

const PULSE_TIMEOUT_MS = 15_000;
const RETRY_MS = 1000;
const UNAUTHORISED = 401;

/** A counter that rises each second while the page is connected and visible. It drives all polling. */
export const Tick = createContext(0);

/** Keeps a pulse request open while the page is open. Returns the connection's state and the value for `Tick`. */
export function usePulse(): { link: ConnectionState; tick: number } {
  const [link, setLink] = useState<ConnectionState>(hasKey() ? 'live' : 'locked');
  const [tick, setTick] = useState(0);
  const beat = async (): Promise<void> => {
    const next = await pulse();
    setLink(next);
    if (next === 'live' && !document.hidden) setTick((count) => count + 1);
    if (next === 'live') void beat();
    else if (next === 'lost') setTimeout(beat, RETRY_MS);
  };
  useEffect(() => void (hasKey() && beat()), []);
  return { link, tick };
}

async function pulse(): Promise<ConnectionState> {
  try {
    await (await request('/dashboard/pulse', { signal: AbortSignal.timeout(PULSE_TIMEOUT_MS) })).json();
    return 'live';
  } catch (error) {
    return error instanceof Refused && error.status === UNAUTHORISED ? 'locked' : 'lost';
  }
}

/**
 * Loads a route's reply, and reloads it whenever `version` changes, one request at a time. A failed request is retried
 * on each tick. The last reply is kept while the connection is lost.
 */
export function useResource<Data>(
  path: string,
  version: (last: Data | undefined) => unknown,
  read: (response: Response) => Promise<Data> = (response) => response.json(),
): Resource<Data> {
  const tick = useContext(Tick);
  const [answer, setAnswer] = useState<Resource<Data> & { path?: string }>({});
  const loader = useMemo(() => ({ controller: new AbortController(), isBusy: false, isStale: false }), [path]);
  const current = answer.path === path ? answer : {};

  const load = async (): Promise<void> => {
    const { signal } = loader.controller;
    Object.assign(loader, { isBusy: true, isStale: false });
    try {
      const data = await read(await request(path, { signal }));
      if (!signal.aborted) setAnswer({ path, data });
    } catch (error) {
      if (error instanceof Refused) setAnswer({ path, error: error.message });
      loader.isStale = true;
    }
    loader.isBusy = false;
  };

  useEffect(() => () => loader.controller.abort(), [loader]);
  const wanted = version(current.data);
  useEffect(() => {
    loader.isStale = true;
  }, [loader, wanted]);
  useEffect(() => void (loader.isStale && !loader.isBusy && load()), [loader, wanted, tick]);
  return current;
}

/** Loads a route's reply, and reloads it on each tick. */
export function usePolled<Data>(path: string): Resource<Data> {
  const tick = useContext(Tick);
  return useResource<Data>(path, () => tick);
}

export interface Pages {
  /** Go to the neighbouring page. Each is undefined when there is no such page. */
  newer?: () => void;
  older?: () => void;
}

/** Polls a route that replies a page at a time, newest first. */
export function usePaged<Data extends { next_cursor: string | number | null }>(path: string): Resource<Data> & Pages {
  const [cursors, setCursors] = useState<(string | number)[]>([]);
  const cursor = cursors.at(-1);
  const page = usePolled<Data>(cursor ? `${path}?cursor=${cursor}` : path);
  // The previous page stays on screen while the next one loads, so that the focus is not lost.
  const last = useRef(page);
  if (page.data || page.error) last.current = page;
  const next = page.data?.next_cursor;
  return {
    ...last.current,
    newer: cursor ? () => setCursors(cursors.slice(0, -1)) : undefined,
    older: next ? () => setCursors([...cursors, next]) : undefined,
  };
}

import { createContext } from 'preact';
import { useContext, useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { hasKey, Refused, request } from './api';

export type Link = 'live' | 'lost' | 'locked';

export interface Resource<Data> {
  data?: Data;
  /** Why the coordinator refused. */
  error?: string;
}

const PULSE_TIMEOUT_MS = 15_000;
const RETRY_MS = 1000;
const UNAUTHORISED = 401;

/** Rises each second while the page is connected and visible. */
export const Tick = createContext(0);

/** Keeps one request open, for as long as the page is. */
export function usePulse(): { link: Link; tick: number } {
  const [link, setLink] = useState<Link>(hasKey() ? 'live' : 'locked');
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

async function pulse(): Promise<Link> {
  try {
    await (await request('/dashboard/pulse', { signal: AbortSignal.timeout(PULSE_TIMEOUT_MS) })).json();
    return 'live';
  } catch (error) {
    return error instanceof Refused && error.status === UNAUTHORISED ? 'locked' : 'lost';
  }
}

/**
 * What a route answers. It is asked again whenever `version` changes, one request at a time, and on each tick while
 * that fails. The last answer stays while the connection is lost.
 */
export function useResource<Data>(
  path: string,
  version: (last: Data | undefined) => unknown,
  read: (response: Response) => Promise<Data> = (response) => response.json(),
): Resource<Data> {
  const tick = useContext(Tick);
  const [answer, setAnswer] = useState<Resource<Data> & { path?: string }>({});
  const loader = useMemo(() => ({ left: new AbortController(), isBusy: false, isStale: false }), [path]);
  const current = answer.path === path ? answer : {};

  const load = async (): Promise<void> => {
    const { signal } = loader.left;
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

  useEffect(() => () => loader.left.abort(), [loader]);
  const wanted = version(current.data);
  useEffect(() => {
    loader.isStale = true;
  }, [loader, wanted]);
  useEffect(() => void (loader.isStale && !loader.isBusy && load()), [loader, wanted, tick]);
  return current;
}

/** What a route answers, asked again on each tick. */
export function usePolled<Data>(path: string): Resource<Data> {
  const tick = useContext(Tick);
  return useResource<Data>(path, () => tick);
}

export interface Pages {
  /** Each is missing at its end of the list. */
  newer?: () => void;
  older?: () => void;
}

/** A polled route that answers a page at a time, newest first. */
export function usePaged<Data extends { next_cursor: string | number | null }>(path: string): Resource<Data> & Pages {
  const [cursors, setCursors] = useState<(string | number)[]>([]);
  const cursor = cursors.at(-1);
  const page = usePolled<Data>(cursor ? `${path}?cursor=${cursor}` : path);
  // The last page stays while the next one loads, and the focus with it.
  const last = useRef(page);
  if (page.data || page.error) last.current = page;
  const next = page.data?.next_cursor;
  return {
    ...last.current,
    newer: cursor ? () => setCursors(cursors.slice(0, -1)) : undefined,
    older: next ? () => setCursors([...cursors, next]) : undefined,
  };
}

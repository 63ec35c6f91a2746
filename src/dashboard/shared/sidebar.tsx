import type { ComponentChildren, JSX } from 'preact';
import { moveFocus } from './arrows';
import { linkTo, type Place } from './place';

export interface Entry {
  id: string;
  place: Place;
  content: JSX.Element;
}

interface Props {
  label: string;
  entries: Entry[];
  current: string | undefined;
  children?: ComponentChildren;
}

/** A list of links. Tab stops at only one of them, and the arrow keys move between them. */
export function Sidebar({ label, entries, current, children }: Props): JSX.Element {
  const tabStop = entries.find(({ id }) => id === current) ?? entries[0];
  return (
    <nav class="sidebar" aria-label={label}>
      <ul onKeyDown={moveFocus}>
        {entries.map(({ id, place, content }) => (
          <li key={id}>
            <a href={linkTo(place)} data-stop tabIndex={id === tabStop?.id ? 0 : -1} aria-current={id === current}>
              {content}
            </a>
          </li>
        ))}
      </ul>
      {children}
    </nav>
  );
}

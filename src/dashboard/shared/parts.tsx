import type { ComponentChildren, JSX } from 'preact';
import { plainText } from '../../common/text/plain';
import type { Pages, Resource } from './live';

/** Stands in for content: says why there is none, and what to do. */
export function Empty({ title, children }: { title: string; children?: ComponentChildren }): JSX.Element {
  return (
    <div class="empty">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Command({ children }: { children: string }): JSX.Element {
  return <code class="command">{children}</code>;
}

/** Stands in for a resource that has no data. */
export function Waiting({ on: { error } }: { on: Resource<unknown> }): JSX.Element {
  if (error === undefined) return <output class="loading">Loading…</output>;
  return (
    <Empty title="This cannot be shown">
      <p>{plainText(error)}</p>
    </Empty>
  );
}

interface ChoiceProps<Value> {
  label: string;
  options: [value: Value, text: string][];
  value: Value;
  onChoose(value: Value): void;
}

/** A row of buttons, of which one is pressed. */
export function Choice<Value>({ label, options, value, onChoose }: ChoiceProps<Value>): JSX.Element {
  return (
    <fieldset class="choice" aria-label={label}>
      {options.map(([option, text]) => (
        <button key={text} type="button" aria-pressed={option === value} onClick={() => onChoose(option)}>
          {text}
        </button>
      ))}
    </fieldset>
  );
}

/** Short facts in a line. Those that are missing are left out. */
export function Facts({ of }: { of: (string | false | null | undefined)[] }): JSX.Element {
  return <span class="facts">{plainText(of.filter(Boolean).join(' · '))}</span>;
}

/** A part that scrolls, and so must be reachable by keyboard. */
export function Scroller(props: JSX.IntrinsicElements['section'] & { 'aria-label': string }): JSX.Element {
  // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys scroll only what has the focus
  return <section tabIndex={0} {...props} />;
}

export function Pager({ of: { newer, older } }: { of: Pages }): JSX.Element {
  return (
    <footer class="pager" hidden={!newer && !older}>
      <button type="button" aria-disabled={!newer} onClick={newer}>
        Newer
      </button>
      <button type="button" aria-disabled={!older} onClick={older}>
        Older
      </button>
    </footer>
  );
}

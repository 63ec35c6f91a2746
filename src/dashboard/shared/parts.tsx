import type { JSX } from 'preact';
import { plainText } from '../../common/text/plain';
import type { Pages, Resource } from './live';

/** Shown in place of content: `title` says why there is none, and `hint` and `command` what to do. */
export function Empty({ title, hint, command }: { title: string; hint?: string; command?: string }): JSX.Element {
  return (
    <div class="empty">
      <h2>{title}</h2>
      {hint && <p>{hint}</p>}
      {command && <code class="command">{command}</code>}
    </div>
  );
}

/** Shown while a resource loads, or when the coordinator has refused it. */
export function Waiting({ on: { error } }: { on: Resource<unknown> }): JSX.Element {
  if (error === undefined) return <output class="loading">Loading…</output>;
  return <Empty title="This cannot be shown" hint={plainText(error)} />;
}

interface ChoiceProps<Value> {
  label: string;
  options: Value[];
  value: Value;
  onChoose(value: Value): void;
}

/** A row of buttons, of which one is pressed. */
export function Choice<Value extends string>({ label, options, value, onChoose }: ChoiceProps<Value>): JSX.Element {
  return (
    <fieldset class="choice" aria-label={label}>
      {options.map((option) => (
        <button key={option} type="button" aria-pressed={option === value} onClick={() => onChoose(option)}>
          {option}
        </button>
      ))}
    </fieldset>
  );
}

/** Short facts in a line. Those that are missing are left out. */
export function Facts({ of }: { of: (string | false | null | undefined)[] }): JSX.Element {
  return <span class="facts">{plainText(of.filter(Boolean).join(' · '))}</span>;
}

/** A scrolling section, which must be focusable so that the keyboard can scroll it. */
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

import type { JSX } from 'preact';
import { plainText } from '../../common/text/plain';
import type { SessionDecision } from '../../contract/session-schemas';
import { reasonFor } from '../../policy/reason';
import { clockTime, count } from '../shared/format';
import { Facts, Scroller } from '../shared/parts';

const KINDS = {
  pass: 'Passed',
  delegate: 'Delegated',
  advise: 'Advised',
  warn: 'Warned',
  ask: 'Asked',
  deny: 'Denied',
};

export function kindOf({ outcome, is_delegation }: SessionDecision): keyof typeof KINDS {
  return is_delegation && outcome === 'pass' ? 'delegate' : outcome;
}

/** Decisions, newest first. */
export function Timeline({ decisions }: { decisions: SessionDecision[] }): JSX.Element {
  return (
    <Scroller class="timeline" aria-label="Decisions, newest first">
      <ol>
        {decisions.toReversed().map((decision) => (
          <Step key={decision.id} decision={decision} />
        ))}
      </ol>
    </Scroller>
  );
}

function Step({ decision }: { decision: SessionDecision }): JSX.Element {
  const { at, tool, summary, violation, allow_rule, breaker_causes } = decision;
  const live = violation && decision.count > 0 && count(decision.count, 'live violation');
  return (
    <li class={kindOf(decision)}>
      <time dateTime={at}>{clockTime(at, '2-digit')}</time>
      <div>
        <p>
          <span class="badge">{KINDS[kindOf(decision)]}</span> <code>{plainText(summary)}</code>
        </p>
        <Facts
          of={[
            !summary.startsWith(tool) && tool,
            reasonFor(decision),
            live,
            violation === 'blocked' && allow_rule && `the rule ${allow_rule} would allow it`,
          ]}
        />
        {breaker_causes && (
          <div class="breaker">
            <strong>This call opened the breaker</strong>, as the last of these violations:
            <ol>
              {breaker_causes.map((cause) => (
                <li key={cause.id}>
                  <code>{plainText(cause.summary)}</code>
                </li>
              ))}
            </ol>
          </div>
        )}
      </div>
    </li>
  );
}

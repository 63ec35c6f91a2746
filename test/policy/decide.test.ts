import { expect, test } from 'vitest';
import { settingsSchema } from '../../src/config/schema';
import { decide } from '../../src/policy/decide';
import { NEW_SESSION } from '../../src/policy/session';

const verdicts = {
  ok: { class: 'allowed', reason: '' },
  edit: { class: 'blocked', reason: '', role: 'coder' },
};

/** Runs steps such as `read@5`, a read at second 5, and gives each one's outcome and count. */
function play(steps: string, settings = {}) {
  let state = NEW_SESSION;
  return steps
    .split(' ')
    .map((step) => {
      const [name, seconds = '0'] = step.split('@');
      const isDelegation = name === 'delegate';
      const verdict = verdicts[isDelegation ? 'ok' : name] ?? { class: 'single-lookup', reason: '', kind: name };
      const finding = { summary: '', verdict, isDelegation };
      const decision = decide(
        { decisive: finding, findings: [finding] },
        state,
        settingsSchema.parse(settings),
        Number(seconds) * 1000,
      );
      state = decision.state;
      return `${decision.outcome}${decision.count || ''}`;
    })
    .join(' ');
}

test.each([
  ['a repeat within the last three calls', 'read ok ok read', 'pass pass pass deny1'],
  ['a repeat further back', 'read ok ok ok read', 'pass pass pass pass pass'],
  ['denied calls leave the window as it is', 'read edit edit ok read', 'pass deny1 deny2 pass2 deny3'],
  [
    'remote lookups repeat, up to five of seven',
    'remote remote remote remote remote remote',
    'pass pass pass pass pass deny1',
  ],
  ['five of the last seven', 'read search list remote ok ok read search', 'pass pass pass pass pass pass pass deny1'],
  ['a delegation clears the window', 'read delegate read', 'pass pass pass'],
  ['a parallel batch counts once', 'read read read@1 read@1.9 read@2', 'pass deny1 deny1 deny1 deny2'],
  [
    'an open breaker adds none, and ages out',
    'edit edit@10 edit@20 read@119 read@120',
    'deny1 deny2 deny3 deny3 pass2',
  ],
  ['a clock set back holds no breaker', 'edit@900 edit@900 edit@900 read@1', 'deny1 deny2 deny3 pass'],
])('%s', (_name, steps, outcomes) => {
  expect(play(steps)).toBe(outcomes);
});

test('the thresholds are settings', () => {
  const thresholds = { repeat_lookups: 2, circuit_breaker_violations: 2, rapid_sequence_window: 0 };
  expect(play('read read read read list', { thresholds })).toBe('pass pass deny1 deny2 deny2');
});

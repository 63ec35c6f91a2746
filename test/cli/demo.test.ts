import { execa } from 'execa';
import { expect, test } from 'vitest';
import { PACKAGE } from '../support/scratch';

test('the demo shows the breaker opening and a delegation closing it, then a two-level job', async () => {
  const { stdout } = await execa('npm', ['run', '--silent', 'demo'], { cwd: PACKAGE, env: { NO_COLOR: '1' } });
  const answers = [...stdout.matchAll(/^ {2}(pass|deny) /gm)].map(([, answer]) => answer);
  expect(answers.join(' ')).toBe('pass pass deny deny deny deny pass pass pass');
  expect(stdout).toContain('the circuit breaker is open');
  expect(stdout).toMatch(/✔ CTO.*└─ ✔ PM.*Applied 2 files/s);
});

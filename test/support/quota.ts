// How APIs answer once a quota is used up, and what a task must make of that.
import { expect } from 'vitest';

const THREE_HOURS = 3 * 3600;

export const RETRY_IN_THREE_HOURS = { status: 429, headers: { 'retry-after': String(THREE_HOURS) } };
export const OUT_OF_QUOTA = { code: 'quota_exhausted', attempts: 1 };

export const inThreeHours = () => Math.floor(Date.now() / 1000) + THREE_HOURS;
export const tooMany = (error: object) => ({ status: 429, body: { error } });

export function expectResetInThreeHours({ message }: { message: string }) {
  const [, time = ''] = /^the quota resets at (\S+Z)/.exec(message) ?? [];
  expect((Date.parse(time) - Date.now()) / 3_600_000, message).toBeCloseTo(3, 0);
}

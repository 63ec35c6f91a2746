import { resolve } from 'node:path';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // These need the assistants that `npm run test:hosts` installs.
    exclude: ['test/hosts/real-clis/**'],
    // Tests wait for events, never for time, so these only bound a hang on a busy machine.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000, interval: 20 } },
    maxWorkers: 2,
    env: process.argv.includes('--coverage') ? { PROCESS_COVERAGE: resolve('coverage/processes') } : {},
    coverage: { include: ['src/**/*.{ts,tsx}'], reporter: ['json'], reportsDirectory: 'coverage/unit' },
  },
});

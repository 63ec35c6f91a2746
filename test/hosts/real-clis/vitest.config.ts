import { defineConfig } from 'vitest/config';
import usual from '../../../vitest.config';

export default defineConfig({
  test: { ...usual.test, include: ['test/hosts/real-clis/*.test.ts'], exclude: [], testTimeout: 240_000 },
});

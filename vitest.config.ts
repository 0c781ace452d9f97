import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    setupFiles: ['test/support/setup.ts'],
    reporters: ['default', ...(process.env.CI ? ['./test/support/no-skips.ts'] : [])],
    testTimeout: 60_000,
    hookTimeout: 120_000,
  },
});

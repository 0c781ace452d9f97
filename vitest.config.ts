import { defineConfig } from 'vitest/config';

/** `npm run test:quick`. These need no program but Node, and together take under a minute. */
const QUICK = [
  'test/core/engine/!(browser).test.ts',
  'test/core/{crawlers,config,usage,page-usage,products}/*.test.ts',
  'test/core/{edit/edit,generate/generate,import/import,lint/rules,sets/cases}.test.ts',
  'test/jobs/{audit/audit,compare/count-flips,filter/rows,logs/logs,monitor/monitor,survey/survey}.test.ts',
  'test/contract/{verdicts,inputs,options}.test.ts',
  'test/{entries,stored-formats}.test.ts',
];

export default defineConfig(({ mode }) => ({
  test: {
    include: mode === 'quick' ? QUICK : ['test/**/*.test.ts'],
    exclude: process.env.SLOW ? [] : ['**/*.slow.test.ts'],
    // Loading the source again for each file would take half of the minute.
    isolate: mode !== 'quick',
    setupFiles: ['test/support/setup.ts'],
    reporters: ['default', ...(process.env.CI ? ['./test/support/no-skips.ts'] : [])],
    // Most of the time goes on waiting for servers and browsers.
    maxWorkers: '100%',
    testTimeout: 60_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 10_000 } },
  },
}));

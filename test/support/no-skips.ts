import type { Reporter, TestModule } from 'vitest/node';

/** Fails a run in which any test was skipped. */
export default class NoSkips implements Reporter {
  onTestRunEnd(modules: readonly TestModule[]) {
    for (const test of modules.flatMap((module) => [...module.children.allTests('skipped')])) {
      console.error(`Skipped, which CI does not allow: ${test.fullName}`);
      process.exitCode = 1;
    }
  }
}

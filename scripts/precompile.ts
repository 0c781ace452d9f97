// Runs the everyday commands once, and saves what V8 compiled for them: see src/cli/main.ts.
import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';

const FILE = 'examples/robots.txt';
const SAVING = `process.on('exit', require(process.argv[1]).saveCompiled)`;

/** Each run adds to what the earlier ones saved. */
const RUNS = [
  ['check', '--robots', FILE, '/includes/home/homeBodyContent'],
  ['lint', FILE],
  ['diff', FILE, FILE],
];

for (const args of RUNS) {
  execFileSync(process.execPath, ['-e', SAVING, resolve('dist/cli/main.js'), ...args], {
    stdio: 'pipe',
    // V8 refuses code that was compiled under other flags.
    env: { ...process.env, NODE_OPTIONS: '' },
  });
}

// Runs the everyday commands once, and saves what V8 compiled for them: see src/cli/main.ts.
// Each run adds to what the earlier ones saved.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const SAVING = `process.on('exit', require(process.argv[1]).saveCompiled)`;
const folder = mkdtempSync(join(tmpdir(), 'robotwise-'));

function run(...args: string[]): Buffer {
  return execFileSync(process.execPath, ['-e', SAVING, resolve('dist/cli/main.js'), ...args], {
    cwd: folder,
    stdio: 'pipe',
    // V8 refuses code that was compiled under other flags.
    env: { ...process.env, NODE_OPTIONS: '' },
  });
}

try {
  copyFileSync('examples/robots.txt', join(folder, 'robots.txt'));
  run('check', '--robots', 'robots.txt', '/includes/home/homeBodyContent');
  run('diff', 'robots.txt', 'robots.txt');
  writeFileSync(join(folder, 'robotwise.yaml'), run('import', 'robots.txt'));
  run('lint', 'robots.txt');
  run('test');
} finally {
  rmSync(folder, { recursive: true });
}

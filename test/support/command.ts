import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const COMMAND = join(ROOT, 'dist/cli/main.js');

export interface RunOptions {
  cwd?: string;
  input?: string | Uint8Array;
  env?: Record<string, string | undefined>;
}

export interface Result {
  status: number | null;
  stdout: string;
  stderr: string;
}

/** Runs a program without blocking, so that a server in the test can answer it. */
export function runProgram(
  program: string,
  args: string[],
  { cwd = ROOT, input, env }: RunOptions = {},
) {
  return new Promise<Result>((resolve, reject) => {
    const child = spawn(program, args, { cwd, env: { ...process.env, ...env } });
    const result: Result = { status: null, stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'] as const) {
      child[name].setEncoding('utf8').on('data', (text) => {
        result[name] += text;
      });
    }
    child.on('error', reject).on('close', (status) => resolve({ ...result, status }));
    // A program may rightly exit before it has read its input.
    child.stdin.on('error', () => {}).end(input);
  });
}

/** Runs the built command. */
export function robotwise(args: string[], options?: RunOptions) {
  return runProgram(process.execPath, [COMMAND, ...args], options);
}

/** A folder with these files, removed when the test ends. */
export function scratch(files: Record<string, string | Uint8Array> = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'robotwise-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

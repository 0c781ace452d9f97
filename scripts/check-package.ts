// npm run check-package -- [--git]
// Installs the packed package, or with --git the last commit by its URL, in an empty folder, and uses it.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const folder = mkdtempSync(join(tmpdir(), 'robotwise-install-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
const robotwise = join(folder, 'node_modules/.bin/robotwise');
const tool = (name: string): string => join(ROOT, 'node_modules/.bin', name);

/** Throws, with the output, unless the program succeeds. */
function run(program: string, args: string[], cwd = folder): string {
  return execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe' });
}

function pack(): string {
  run('npm', ['pack', '--pack-destination', folder], ROOT);
  const tarball = join(folder, readdirSync(folder)[0] as string);
  run(tool('publint'), ['run', '--strict', tarball]);
  run(tool('attw'), [tarball, '--profile', 'esm-only']);
  console.log('publint and attw pass.');
  return tarball;
}

const USES_EVERY_ENTRY = `
  import { parse } from 'robotwise';
  import { diff } from 'robotwise/analysis';
  import { findCrawler } from 'robotwise/crawlers';
  import { createGate } from 'robotwise/gate';
  import { generate } from 'robotwise/generate';
  import robotsParser from 'robotwise/robots-parser';

  const { text } = generate({ preset: 'block-ai-training' });
  const answers: [boolean, boolean | 'undecided', string | undefined, string, boolean | undefined] = [
    parse(text).isAllowed('/', 'GPTBot'),
    diff(parse(text), parse(text)).equivalent,
    findCrawler('GPTBot')?.operator,
    typeof createGate({ agent: 'KestrelBot' }).check,
    robotsParser('https://a.example/robots.txt', text).isAllowed('https://a.example/', 'bingbot'),
  ];
  console.log(answers.join());`;

function checkEntries(): void {
  writeFileSync(join(folder, 'use.mts'), USES_EVERY_ENTRY);
  const nodeTypes = ['--types', 'node', '--typeRoots', join(ROOT, 'node_modules/@types')];
  run(tool('tsc'), ['use.mts', '--strict', '--module', 'nodenext', ...nodeTypes]);
  assert.equal(run(process.execPath, ['use.mjs']), 'false,true,OpenAI,function,true\n');
  const required = run(process.execPath, ['-p', 'typeof require("robotwise/robots-parser")']);
  assert.equal(required, 'function\n');
  console.log('Every entry imports, with its types.');
}

async function checkCommand(): Promise<void> {
  const file = join(ROOT, 'examples/robots.txt');
  const answer = run(robotwise, ['check', '--robots', file, '/includes/home/homeBodyContent']);
  assert.match(answer, /^ALLOWED/);

  const server = spawn(robotwise, ['ui', '--port', '0'], { stdio: ['ignore', 'pipe', 'ignore'] });
  try {
    const [address] = await once(createInterface(server.stdout), 'line', {
      signal: AbortSignal.timeout(30_000),
    });
    const [, script] = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(address)).text()) ?? [];
    assert.ok(script && (await fetch(new URL(script, address))).ok, 'The page has no script.');
  } finally {
    server.kill();
  }
  console.log('The command checks a URL and serves the workbench.');
}

function megabytes(path: string): string {
  const names = readdirSync(path, { recursive: true, encoding: 'utf8' });
  const files = names.map((name) => statSync(join(path, name))).filter((entry) => entry.isFile());
  return `${(files.reduce((sum, { size }) => sum + size, 0) / 1e6).toFixed(1)} MB`;
}

const { git } = parseArgs({ options: { git: { type: 'boolean' } } }).values;
const source = git ? `git+${pathToFileURL(ROOT)}` : pack();
writeFileSync(join(folder, 'package.json'), '{ "private": true }');
run('npm', ['install', '--no-audit', '--no-fund', source]);
checkEntries();
await checkCommand();

const { packages } = JSON.parse(readFileSync(join(folder, 'package-lock.json'), 'utf8'));
console.log(
  `Installed: ${megabytes(join(folder, 'node_modules'))} in ${Object.keys(packages).length - 1} packages, of which robotwise is ${megabytes(join(folder, 'node_modules/robotwise'))}.`,
);

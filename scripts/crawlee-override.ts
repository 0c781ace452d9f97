// npx tsx scripts/crawlee-override.ts
// Installs the real @crawlee/utils with the shim in robots-parser's place, and shows whose verdicts
// it then gives. It needs the npm registry, and a built dist/.
import { deepStrictEqual } from 'node:assert';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('..', import.meta.url));

// robots-parser gets each of these wrong.
const PROBE = `
const { RobotsTxtFile } = require('@crawlee/utils');
const site = 'https://shop.example';
console.log(JSON.stringify([
  ['User-agent: *\\nDisallow: /cart?', '/cart?'],
  ['User-agent: *\\nDisallow: /*f[size]', '/x?f[size]=9'],
  ['User-agent: *\\nCrawl-delay: 4\\n\\nUser-agent: MothBot\\nDisallow: /', '/news'],
].map(([text, path]) => RobotsTxtFile.from(site + '/robots.txt', text).isAllowed(site + path))));`;

const folder = mkdtempSync(join(tmpdir(), 'robotwise-override-'));
const run = (program: string, args: string[], cwd: string): string =>
  execFileSync(program, args, { cwd, encoding: 'utf8' }).trim();

function pack(source: string): string {
  const output = run(
    'npm',
    ['pack', '--ignore-scripts', '--pack-destination', folder, '-s'],
    source,
  );
  return `file:${join(folder, output.split('\n').at(-1) as string)}`;
}

function verdicts(extra: Record<string, string>, overrides: Record<string, string>): boolean[] {
  const project = mkdtempSync(join(folder, 'project-'));
  const dependencies = { '@crawlee/utils': '^3.18', ...extra };
  writeFileSync(join(project, 'package.json'), JSON.stringify({ dependencies, overrides }));
  run('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund'], project);
  console.log(run('npm', ['ls', 'robots-parser'], project));
  const allowed = JSON.parse(run(process.execPath, ['-e', PROBE], project));
  console.log(`allowed: ${allowed.join(', ')}\n`);
  return allowed;
}

try {
  deepStrictEqual(verdicts({}, {}), [true, true, true]);
  const overrides = { 'robots-parser': pack(join(ROOT, 'shim')) };
  deepStrictEqual(verdicts({ robotwise: pack(ROOT) }, overrides), [false, false, false]);
} finally {
  rmSync(folder, { recursive: true, force: true });
}

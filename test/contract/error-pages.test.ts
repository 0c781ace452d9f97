// A saved error page shows no rules, so no job may answer as if it allowed everything.
import { expect, test } from 'vitest';
import { robotwise, scratch } from '../support/command.ts';
import { jsonLines } from '../support/warc.ts';

const PAGE =
  '<html><head><title>502 Bad Gateway</title></head><body><h1>502 Bad Gateway</h1></body></html>';
// It has no title or heading, so only its vendor's mark shows what it is.
const FIREWALL =
  '<html><body><iframe src="/frame">Request unsuccessful. Incapsula incident ID: 1-2</iframe></body></html>';
const URL = 'https://shop.example/a';
const FILES = {
  'page.txt': PAGE,
  'plain.txt': 'upstream connect error or disconnect/reset before headers\n',
  'open.txt': 'User-agent: *\nAllow: /\n',
  'saved/shop.example.txt': PAGE,
  'access.log':
    '192.0.2.1 - - [02/Jan/2026:10:00:00 +0000] "GET /a HTTP/1.1" 200 5 "-" "GPTBot/1.0"\n',
  'robotwise.yaml': JSON.stringify({
    version: 1,
    environments: {
      live: { file: 'page.txt', expect: [{ agents: ['Googlebot'], allow: ['/a'] }] },
    },
  }),
};

test.each([
  'check /a --robots page.txt',
  'check /a --robots plain.txt',
  `check ${URL} --robots saved`,
  'diff open.txt page.txt',
  'diff plain.txt open.txt',
  'test',
  'logs access.log --robots page.txt',
  'overlaps page.txt',
  'import page.txt',
])('%s has no answer', async (command) => {
  const { status, stdout, stderr } = await robotwise(command.split(' '), { cwd: scratch(FILES) });
  expect(stdout + stderr).toMatch(/error page \(HTTP 502\)|unknown.*error page/is);
  expect(status).toBe(2);
});

test("a firewall's page that was saved as a file has no answer", async () => {
  const cwd = scratch({ 'page.txt': FIREWALL });
  const { status, stderr } = await robotwise(['check', '/a', '--robots', 'page.txt'], { cwd });
  expect(stderr).toContain('bot challenge');
  expect(status).toBe(2);
});

const TEXTS: [name: string, text: string, isKnown: boolean][] = [
  ['down', '<html><title>503 Service Unavailable</title></html>', false],
  ['worded', '<html><h1>We are down for maintenance</h1></html>', false],
  ['plain', 'Error 429: too many requests', false],
  ['challenge', '<html><title>Just a moment...</title></html>', false],
  ['firewall', FIREWALL, false],
  ['pointer', 'version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 5\n', false],
  // Sent with that status or with 200, these mean that there are no rules.
  ['gone', '<html><title>404 Not Found</title></html>', true],
  ['home', '<html><title>Top 500 Teas</title></html>', true],
];
const ARCHIVES = {
  'rows.jsonl': jsonLines(...TEXTS.map(([name, text]) => ({ url: `${name}.example`, text }))),
  ...Object.fromEntries(TEXTS.map(([name, text]) => [`saved/${name}.example`, text])),
};

test.each(['rows.jsonl', 'rows.jsonl --index index', 'saved'])(
  'check, filter and survey agree on the error pages in %s, and make up no status',
  async (archive) => {
    const urls = TEXTS.map(([name]) => `https://${name}.example/a`);
    const cwd = scratch({ ...ARCHIVES, 'list.txt': urls.join('\n') });
    const run = async (line: string) => {
      const { stdout, stderr } = await robotwise(line.split(' '), { cwd });
      expect(stdout + stderr).not.toMatch(/\b(?:503|429|404)\b/);
      return stdout.split('\n').filter(Boolean);
    };
    const rows = async (line: string) =>
      (await run(`${line} --format jsonl`)).map((row) => JSON.parse(row));
    const checked = await rows(`check --urls list.txt --robots ${archive}`);
    const kept = await run(`filter list.txt --robots ${archive} --agent CCBot`);
    const surveyed = await rows(`survey ${archive}`);
    const known = urls.filter((_, at) => TEXTS[at]?.[2]);
    expect(checked.filter(({ allowed }) => allowed).map(({ url }) => url)).toEqual(known);
    expect(kept).toEqual(known);
    expect(surveyed).toHaveLength(TEXTS.length);
    const found = JSON.stringify(surveyed.filter(({ status }) => status === 'found'));
    expect(urls.filter((url) => found.includes(url.slice(8, -2)))).toEqual(known);
  },
);

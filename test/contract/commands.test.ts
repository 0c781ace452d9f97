// The commands that report on a whole site agree on what is blocked, and show none of its secrets.
import { describe, expect, test } from 'vitest';
import { robotwise, scratch } from '../support/command.ts';
import { forAll } from '../support/files.ts';
import { serve } from '../support/server.ts';
import { jsonLines } from '../support/warc.ts';

const [TOKEN, EMAIL] = ['9f86d081884c7d659a2feaa0c55ad015', 'ann.lee@mail.example'];
const FILE = `${forAll('Disallow: /tea')}\nUser-agent: GPTBot\nDisallow: /\n\nUser-agent: Googlebot\nDisallow: /*.pdf$\nDisallow: /in\nAllow: /in/stock\n`;
const BLOCKED = ['/a.pdf', `/invite/${TOKEN}`, `/inbox/${EMAIL}`];
const PATHS = [...BLOCKED, '/a.pdf?page=2', '/in/stock', '/IN', '/'];
const request = (path: string) =>
  `192.0.2.1 - - [02/Jan/2026:10:00:00 +0000] "GET ${path} HTTP/1.1" 200 5 "-" "Googlebot/2.1"\n`;

async function shop(more: Record<string, string> = {}) {
  const { origin, routes } = await serve({ '/robots.txt': FILE, '*': '<title>Tea</title>' });
  const urls = PATHS.map((path) => `${origin}${path}\n`).join('');
  routes['/sitemap.xml'] = urls;
  const cwd = scratch({
    'open.txt': forAll(),
    'robots.txt': FILE,
    'list.txt': urls,
    'origins.txt': origin,
    'access.log': PATHS.map(request).join(''),
    'sites.jsonl': jsonLines({ url: origin, text: FILE }),
    ...more,
  });
  const env = { NO_PROXY: '*', no_proxy: '*' };
  return (line: string) => robotwise(line.replaceAll('SITE', origin).split(' '), { cwd, env });
}

const AUDIT = 'audit SITE --sitemap SITE/sitemap.xml --agent Googlebot';
const DIFF = 'diff open.txt robots.txt --urls list.txt --agent Googlebot';
const LOGS = 'logs access.log --robots robots.txt';

test.each([
  [DIFF, ({ urls }) => urls.flipped],
  [LOGS, ({ crawlers }) => crawlers[0].disallowed],
  [
    AUDIT,
    ({ findings }) =>
      findings
        .filter(({ code }) => code === 'sitemap-url-blocked')
        .reduce((sum, { count }) => sum + count, 0),
  ],
])('%s counts the blocked URLs', async (line, blockedIn) => {
  const { stdout } = await (await shop())(`${line} --format json`);
  expect(blockedIn(JSON.parse(stdout)), stdout).toBe(BLOCKED.length);
});

test.each(['origins.txt', 'sites.jsonl'])('survey %s names who is shut out', async (source) => {
  const { stdout } = await (await shop())(`survey ${source} --format jsonl`);
  const blocked = Object.values(JSON.parse(stdout).blocked).flat();
  expect([blocked.includes('GPTBot'), blocked.includes('Googlebot')]).toEqual([true, false]);
});

// `check` and `diff` answer for the user's own list, so they show its URLs as they were given.
describe.each([AUDIT, LOGS, 'traps access.log --robots robots.txt'])('%s', (line) => {
  test.each(['text', 'json', 'csv', 'markdown', 'html'])(
    'shows no secret as %s',
    async (format) => {
      const { stdout, stderr, status } = await (await shop())(`${line} --format ${format}`);
      expect([status === 2, stdout === ''], stderr).toEqual([false, false]);
      expect(stdout + stderr).not.toMatch(new RegExp(`${TOKEN}|ann\\.lee`));
    },
  );
});

test.each([
  'check --robots robots.txt --urls two.csv',
  'diff open.txt robots.txt --urls two.csv',
  'filter two.csv --robots sites.jsonl --agent Googlebot',
  'survey two.csv',
  'monitor two.csv --archive answers',
  'traps --urls two.csv --robots robots.txt',
])('%s does not guess between two columns of URLs', async (line) => {
  const run = await shop({ 'two.csv': 'From,To\nhttp://127.0.0.1:1/a,http://127.0.0.1:1/b\n' });
  const { status, stderr } = await run(line);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/From and To.*--column/s)]);
});

test.each([
  'check https://shop.example/a --robots crawl',
  'filter rows.txt --robots crawl --agent Googlebot',
  'survey crawl',
])("%s names the file of an archive's folder that it skips", async (line) => {
  const run = await shop({
    'rows.txt': 'https://shop.example/a\n',
    'crawl/1.jsonl': jsonLines({ url: 'shop.example', text: FILE }),
    'crawl/2.jsonl': jsonLines({ page: 'other.example', rules: FILE }),
  });
  const { stdout, stderr } = await run(line);
  expect(stdout + stderr).toContain('2.jsonl');
});

test.each([
  'check https://shop.example/a --robots saved',
  'lint saved',
  'diff open.txt saved',
  'history shop.example --archive saved',
  'logs access.log --robots saved',
  'survey saved',
  'filter list.txt --robots saved --agent CCBot',
])('%s names the data that it skips in an archive', async (line) => {
  const row = jsonLines({ url: 'shop.example', text: FILE });
  const run = await shop({ 'saved/old.jsonl': row, 'saved/_new/new.jsonl': row });
  const { stdout, stderr } = await run(line);
  expect(stdout + stderr).toContain('_new');
});

test('survey counts no README as a site', async () => {
  const run = await shop({ 'saved/shop.example.txt': FILE, 'saved/README.md': 'Our files' });
  const { stdout, stderr } = await run('survey saved');
  expect([stdout, stderr]).toEqual([
    expect.stringMatching(/^1 site/),
    expect.stringMatching(/README/),
  ]);
});

test('JSON is not complete where a row of a list could not be used', async () => {
  const { origin } = await serve({ '/robots.txt': FILE, '*': '<title>Tea</title>' });
  const run = await shop({ 'bad.txt': `${origin}/\nnot a site\n` });
  const json = async (line: string) => JSON.parse((await run(`${line} --format json`)).stdout);
  expect(await json(`audit ${origin} --urls bad.txt`)).toMatchObject({ complete: false });
  expect(await json('monitor bad.txt --archive saved')).toMatchObject({ status: 'no-answer' });
});

test("history hides a token in a sitemap's address", async () => {
  const versions = [FILE, `${FILE}Sitemap: https://shop.example/s.xml?token=${TOKEN}\n`];
  const rows = versions.map((text, at) => ({ url: 'shop.example', time: `202${at}-01-01`, text }));
  const run = await shop({ 'versions.jsonl': jsonLines(...rows) });
  const { stdout } = await run('history shop.example --archive versions.jsonl');
  expect(stdout).toContain('s.xml?token=…');
  expect(stdout).not.toContain(TOKEN);
});

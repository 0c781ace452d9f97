import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { robotwise, scratch } from '../support/command.ts';
import { forAll } from '../support/files.ts';
import { searchConsoleZip } from '../support/workbook.ts';

const SHOP = 'https://shop.example';
const PAGES = [
  'Top pages,Clicks,Impressions,CTR,Position',
  ...[1, 2, 3, 4, 5].map((n) => `${SHOP}/c/${n}?brand=x,0,9,0%,40`),
  `${SHOP}/,"26,000",52000,50%,1`,
  `${SHOP}/c/tea?brand=acme,"14,000",28000,50%,2`,
].join('\n');
const request = (path) =>
  `192.0.2.1 - - [02/Jan/2026:10:00:00 +0000] "GET ${path} HTTP/1.1" 200 5 "-" "Googlebot/2.1"\n`;
const LOG = request('/').repeat(2) + request('/c?brand=a&mail=jo@x.example').repeat(3);

const run = (line: string) =>
  robotwise(line.split(' '), {
    cwd: scratch({
      'old.txt': forAll('Disallow:'),
      'new.txt': forAll('Disallow: /*?brand='),
      'no-ai.txt': 'User-agent: GPTBot\nDisallow: /\n',
      'export.zip': searchConsoleZip(PAGES),
      'access.log': LOG,
      'empty.csv': 'URL\n/a\n',
      'robotwise.yaml': `version: 1
environments:
  old: { file: old.txt, clicks: export.zip }
  new: { file: new.txt, site: 'https://preview.example', clicks: export.zip }
  empty: { file: old.txt, clicks: empty.csv }
`,
      'access.log.gz': gzipSync(LOG),
    }),
  });

test('diff says what a change costs in clicks, and lists the costliest URL first', async () => {
  const { stdout } = await run('diff old.txt new.txt --urls export.zip');
  expect(stdout).toMatch(/^The change blocks 14,000 of 40,000 clicks for Googlebot\./);
  expect(stdout.match(/The change blocks/g)).toHaveLength(1);
  expect(stdout).toMatch(/6 URLs with 14,000 clicks .*\n.*brand=acme {2}14,000 clicks/);
  const [head, first] = (
    await run('diff old.txt new.txt --urls export.zip --format csv')
  ).stdout.split('\n');
  expect([head, first]).toEqual([
    expect.stringMatching(/,clicks$/),
    expect.stringMatching(/acme.*,14000$/),
  ]);
});

test('closing the site to another crawler costs no clicks', async () => {
  const { stdout } = await run('diff old.txt no-ai.txt --urls export.zip --format json');
  expect(JSON.parse(stdout).urls).toMatchObject({
    flipped: 7,
    weight: { total: 40000, blocked: 0 },
  });
});

test.each(['access.log', 'access.log.gz'])(
  'diff weighs %s by requests, and hides its values',
  async (log) => {
    const { stdout, stderr, status } = await run(`diff old.txt new.txt --urls ${log}`);
    expect([status, stderr]).toEqual([1, expect.not.stringContaining('error')]);
    expect(stdout).toContain('blocks URLs that got 3 of 5 requests from all clients');
    expect(stdout).toContain('/c?brand=…  3 requests');
  },
);

test('check ranks by clicks or a named column, and its CSV keeps the column', async () => {
  const text = await run('check --robots new.txt --urls export.zip');
  expect(text.stderr).toContain('That blocks 14,000 of 40,000 clicks for Googlebot.');
  const { stdout } = await run(
    'check --robots new.txt --urls export.zip --weight position --format csv',
  );
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => line.split(',').at(-1)),
  ).toEqual(['Position', '40', '40', '40', '40', '40', '2', '1']);
});

test.each([
  ['old', 0, 'Googlebot may fetch the 2 pages with clicks'],
  ['new', 1, 'The file blocks 14,000 of 40,000 clicks.'],
  ['empty', 2, 'empty.csv has no page with clicks'],
])('test expects that no page with clicks is blocked: %s', async (environment, exit, words) => {
  const { status, stdout, stderr } = await run(`test ${environment}`);
  expect([status, stdout + stderr]).toEqual([exit, expect.stringContaining(words)]);
});

test.each(['markdown', 'html'])(
  'a report in %s has its date, and what stderr was told',
  async (format) => {
    const { stdout } = await run(`diff old.txt new.txt --urls access.log --format ${format}`);
    expect(stdout).toMatch(/\b20\d\d-\d\d-\d\d\b/);
    expect(stdout).toContain('Each request counts for its URL');
  },
);

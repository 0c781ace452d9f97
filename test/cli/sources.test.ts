import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { robotwise, scratch } from '../support/command.ts';

const CLOSED = 'User-agent: *\nDisallow: /\n';
const OPEN = 'User-agent: *\nDisallow:\n';

function record(site, date, body, status = '200 OK') {
  const http = `HTTP/1.1 ${status}\r\nContent-Type: text/plain\r\n\r\n${body}`;
  const fields = `WARC-Type: response\r\nWARC-Target-URI: ${site}/robots.txt\r\nWARC-Date: ${date}T12:00:00Z`;
  return `WARC/1.0\r\n${fields}\r\nContent-Length: ${http.length}\r\n\r\n${http}\r\n\r\n`;
}

const WARC =
  record('https://a.example', '2026-01-01', OPEN) +
  record('https://a.example', '2026-02-01', CLOSED) +
  record('https://b.example', '2026-01-01', '', '503 Busy');
const FILES = {
  'a.warc': WARC,
  'robots.gz': gzipSync(CLOSED),
  'a.xz': Buffer.from('\xfd7zXZ\0\0\x04\xe6\xd6', 'latin1'),
  'mustard.txt': `${'#'.padEnd(256)}mustard\n${CLOSED}`,
  'a.bz2': Buffer.from('BZh91AY&SY\x8a\x03', 'latin1'),
  'a.tgz': gzipSync(`${`${'robots.txt'.padEnd(257, '\0')}ustar`.padEnd(512, '\0')}${CLOSED}`),
  'a.zst': Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0]),
};

const run = (line, input?) => robotwise(line.split(' '), { cwd: scratch(FILES), input });

test.each([
  ['--robots robots.gz /a', 1, 'BLOCKED'],
  ['--robots a.zst /a', 2, 'packed with zstd'],
  ['--robots a.xz /a', 2, 'packed with xz'],
  ['--robots a.bz2 /a', 2, 'packed with bzip2'],
  ['--robots a.tgz /a', 2, 'packed with tar'],
  ['--robots mustard.txt /a', 1, 'BLOCKED'],
  ['--robots a.warc https://a.example/a', 1, 'BLOCKED'],
  ['--robots a.warc --at 2026-01-31 https://a.example/a', 0, 'ALLOWED'],
  ['--robots a.warc --at 2026-02-01 https://a.example/a', 1, 'BLOCKED'],
  ['--robots a.warc --at 2026-02-01T11:00Z https://a.example/a', 0, 'ALLOWED'],
  ['--robots a.warc --at 2025-12-31 https://a.example/a', 2, 'the archive has no answer'],
  ['--robots a.warc https://b.example/a', 2, 'HTTP 503'],
  ['--robots a.warc https://c.example/a', 2, 'the archive has no answer'],
  ['--robots a.warc /a', 2, 'Name it with --site'],
  ['--robots a.warc --site a.example /a', 1, 'Archived on 2026-02-01'],
  ['--robots robots.gz --at 2026-01-01 /a', 2, 'is no archive'],
  ['--robots a.warc --at 01/02/2026 /a', 2, 'Give a date such as'],
])('check %s', async (args, status, says) => {
  const result = await run(`check ${args}`);
  expect([result.status, result.stdout + result.stderr]).toEqual([
    status,
    expect.stringContaining(says),
  ]);
});

test.each([WARC, JSON.stringify({ url: 'https://a.example/robots.txt', text: CLOSED })])(
  'an archive on standard input is not taken for a file with no rules',
  async (input) => {
    const { status, stderr } = await run('check --robots - /a', input);
    expect([status, stderr]).toEqual([2, expect.stringContaining('not a robots.txt file')]);
  },
);

test('a packed file is not overwritten with text', async () => {
  const cwd = scratch(FILES);
  expect(
    (await robotwise(['edit', 'robots.gz', '--allow', '/a/', '--write'], { cwd })).status,
  ).toBe(2);
  expect(readFileSync(join(cwd, 'robots.gz'))).toEqual(FILES['robots.gz']);
});

test('where a site gave no answer, JSON says so', async () => {
  const { status, stdout } = await run('check --robots a.warc --site b.example /a --format json');
  expect(status).toBe(2);
  expect(JSON.parse(stdout).error).toMatchObject({
    code: 'unreachable',
    data: { report: { status: 503 } },
  });
});

describe('preferences', () => {
  const file = 'User-agent: *\nContent-Usage: train-ai=n\nContent-Signal: search=yes\nAllow: /\n';

  test.each([
    [
      '--purpose ai-training',
      1,
      /__usage_ai-training .* blocked .*line 2, Content-Usage: train-ai=n/,
    ],
    ['--use ai-train', 1, /ALLOWED.*AI training: refused \(line 2/s],
    ['--use search', 0, /Search: permitted/],
    ['--use ai-input', 0, /AI answers: unstated/],
    ['--use ai-train --format csv', 1, /,use,useEvidence\n.*,no,Content-Usage: train-ai=n\n/],
  ])('check %s', async (args, status, says) => {
    expect(await run(`check --robots - /a ${args}`, file)).toMatchObject({
      status,
      stdout: expect.stringMatching(says),
    });
  });
});

test.each([
  ['--format jsno', 'Did you mean json?'],
  ['--purpose search,ai-trainig', 'Did you mean ai-training?'],
  ['--robts a', 'Did you mean --robots?'],
])('a typo in %s gets the nearest word', async (args, says) => {
  expect(await run(`check ${args}`)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(says),
  });
});

test('an empty file is named as the cause', async () => {
  expect((await run('check --robots - /a', '')).stderr).toContain(
    'is empty, so it allows everything',
  );
});

test('a file in Brotli is read, and every report names other binary data', async () => {
  const packed = brotliCompressSync(CLOSED + '# and so on\n'.repeat(99));
  const cwd = scratch({ 'a.txt': packed, 'sites/shop.example.txt': packed.subarray(0, -9) });
  expect((await robotwise(['check', '/a', '--robots', 'a.txt'], { cwd })).status).toBe(1);
  const file = 'sites/shop.example.txt';
  for (const args of [
    ['check', '/a', '--robots', file],
    ['lint', file],
    ['diff', 'a.txt', file],
    ['import', file],
    ['survey', 'sites'],
    ['history', 'shop.example', '--archive', 'sites'],
  ]) {
    const { stdout, stderr } = await robotwise(args, { cwd });
    expect(stdout + stderr, args[0]).toContain('binary data');
  }
});

test('a gzipped file with text after it is read, as it is from a site', async () => {
  const cwd = scratch({
    'a.gz': Buffer.concat([gzipSync(CLOSED), Buffer.from('<!-- cached -->')]),
  });
  expect((await robotwise(['check', '/a', '--robots', 'a.gz'], { cwd })).status).toBe(1);
});

test('a sitemap that loses its password is not called both added and removed', async () => {
  const line = (login: string) => `${OPEN}Sitemap: https://${login}shop.example/map.xml\n`;
  const cwd = scratch({ 'a.txt': line('kim:hunter2@'), 'b.txt': line('') });
  const { stdout } = await robotwise(['diff', 'a.txt', 'b.txt'], { cwd });
  expect(stdout).toContain(
    'changed in its user name or password, or in a token: https://shop.example/map.xml',
  );
  expect(stdout).not.toMatch(/hunter2|added|removed/);
});

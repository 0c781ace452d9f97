import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { readLogs } from '../../../src/entries/logs.ts';
import { robotwise, scratch } from '../../support/command.ts';
import { serve } from '../../support/server.ts';
import { GOOGLE_ADDRESS, HEADERS, ROBOTS, STRANGER, vhostCombined } from './log-lines.ts';
import { LOG, logOf, logs, read } from './support.ts';

const { google, gpt } = HEADERS;
const DELAYED = 'User-agent: *\nCrawl-delay: 10\nDisallow: /cart';

const at = (second: number, more = {}) => ({
  agent: gpt,
  path: '/',
  time: new Date(Date.UTC(2026, 9, 1, 23, 59, second)).toISOString().slice(0, 19),
  ...more,
});

describe('readLogs', () => {
  test.each([
    { robots: undefined },
    { robots: [] },
    { robots: './robots.txt' },
    { robots: [{ from: '2026-01-01', robots: '' }] },
    { dialect: 'Google' },
    { agents: [] },
    { since: '01/02/2026' },
    { hosts: 'shop.example' },
    { fields: { path: 'p' } },
    { proxies: ['10.0.0.0/33'] },
    { ranges: { date: 'soon', services: [] } },
    { threads: 0 },
    { host: ['shop.example'] },
  ])('throws on %j', async (bad) => {
    const options = { robots: ROBOTS, ...bad } as never;
    await expect(readLogs([{ name: 'log', content: LOG }], options)).rejects.toMatchObject({
      code: 'bad-option',
    });
  });

  test('reports progress, and stops at a signal', async () => {
    const content = LOG.repeat(500);
    const path = join(scratch({ log: content }), 'log');
    const seen: { lines: number; bytes: number }[] = [];
    await readLogs([path, path], { robots: ROBOTS, onProgress: (progress) => seen.push(progress) });
    expect(seen[0]?.lines).toBeLessThan(4000);
    expect(seen.at(-1)).toMatchObject({ lines: 4000, bytes: content.length });
    const stop = new AbortController();
    const stopped = readLogs([path], {
      robots: ROBOTS,
      signal: stop.signal,
      onProgress: () => stop.abort(),
    });
    await expect(stopped).rejects.toMatchObject({ name: 'AbortError' });
  });

  test('threads give what one thread gives', async () => {
    const part = (start: number) =>
      LOG +
      logOf(
        [0, 12, 24].flatMap((second) => [
          at(start + second),
          at(second, {
            agent: google,
            path: `/cart/${start}?a=1`,
            visitor: start ? STRANGER : GOOGLE_ADDRESS,
          }),
        ]),
      );
    const cwd = scratch({
      a: part(0),
      b: gzipSync(part(4)),
      c: part(8),
      d: 'junk',
      robots: DELAYED,
    });
    const run = (threads: string) =>
      robotwise(`logs a b c d --robots robots --format json --threads ${threads}`.split(' '), {
        cwd,
      });
    const [one, two] = await Promise.all([run('1'), run('2')]);
    expect(JSON.parse(one.stdout).crawlers).toHaveLength(3);
    expect(two).toEqual(one);
  });

  test.each([
    ['lines that stand alone', 'junk\r\n\n'],
    ['a header far down', '#Fields: date time cs-uri-stem cs(User-Agent)\n'],
  ])('one file of %s reads the same in several threads', async (_, middle) => {
    const rows = '2026-10-01 10:00:00 /cart GPTBot/1.2\n';
    const log = `${LOG.repeat(60)}${middle}${LOG.repeat(100)}${rows}${LOG.repeat(40)}junk`;
    const run = (threads: string) => logs({ log }, '--format', 'json', '--threads', threads);
    const [one, three] = await Promise.all([run('1'), run('3')]);
    expect(JSON.parse(one.stdout).files[0].unreadableLines.at(-1)).toBeGreaterThan(1600);
    expect(three).toEqual(one);
  });

  const inThreads = async (log: string) => {
    const run = (threads: string) => logs({ log }, '--format', 'json', '--threads', threads);
    const [one, three] = await Promise.all([run('1'), run('3')]);
    expect(three).toEqual(one);
    return JSON.parse(one.stdout);
  };

  test.each([
    ['one header', '#Fields: date time cs-uri-stem cs(User-Agent)\n', '/cart GPTBot/1.2'],
    ['a second header', '#Fields: date time cs(User-Agent) cs-uri-stem\n', 'GPTBot/1.2 /cart'],
  ])('a W3C log with %s reads the same in several threads', async (_, header, later) => {
    const rows = (fields: string) => `2026-10-01 10:00:00 ${fields}\n`.repeat(6000);
    const log = `#Fields: date time cs-uri-stem cs(User-Agent)\n${rows('/cart GPTBot/1.2')}`;
    const { crawlers } = await inThreads(log + header + rows(later).repeat(2));
    expect(crawlers).toMatchObject([{ requests: 18_000 }]);
  });

  test('a request that Vercel repeats counts once, wherever the file is cut', async () => {
    const line = (id: number) =>
      `{"deploymentId":"d","requestId":"r${id}","proxy":{"timestamp":1790812800000,"path":"/","userAgent":["GPTBot/1.2"]}}\n`;
    const log = Array.from({ length: 25_000 }, (_, id) => line(id) + line(Math.max(id - 4000, 0)));
    const { crawlers } = await inThreads(log.join(''));
    expect(crawlers).toMatchObject([{ requests: 25_000 }]);
  });

  test('a robots.txt at 503 is no answer, and JSON says so', async () => {
    const { origin } = await serve({ '/robots.txt': 503 });
    const { status, stdout } = await robotwise(
      ['logs', '-', '--robots', origin, '--format', 'json'],
      { input: LOG },
    );
    expect(JSON.stringify(JSON.parse(stdout))).toContain('503');
    expect(status).toBe(2);
  });
});

describe('Crawl-delay', () => {
  const delayOf = async (log: string, robots = DELAYED) =>
    (await read([log], { robots })).crawlers[0]?.crawlDelay;

  test.each([
    [[0, 10, 21, 5000], 0, true],
    [[0, 20, 40, 9, 29], 2, false],
    [[7, 7, 7], 2, false],
    [[7], 0, null],
  ])('requests at %j have %i gaps too short', async (seconds, tooSoon, kept) => {
    expect(await delayOf(logOf(seconds.map((second) => at(second))))).toEqual({
      seconds: 10,
      gaps: seconds.length - 1,
      tooSoon,
      kept,
    });
  });

  test('fetches of the file, other hosts and forgers do not count against a crawler', async () => {
    const hits = [
      at(0),
      at(1, { path: '/robots.txt' }),
      at(2, { host: 'blog.example' }),
      at(3, { visitor: STRANGER }),
      at(10),
    ];
    expect(await delayOf(hits.map(vhostCombined).join('\n'))).toMatchObject({
      gaps: 1,
      kept: true,
    });
  });

  test('times that are too coarse give no verdict', async () => {
    expect(
      await delayOf(logOf([0, 0, 60, 120, 180, 240].map((second) => at(second)))),
    ).toMatchObject({ kept: null });
    expect(await delayOf(logOf([at(1), at(1)]), 'User-agent: *\nCrawl-delay: 0.5')).toMatchObject({
      kept: null,
    });
  });
});

test('requests are counted by section and parameter, with errors and redirects', async () => {
  const hits = Object.entries({
    '/shop/a?sort=1&size=2&size=3': 200,
    '/shop/b/c?sort=2': 301,
    '/shop/': 304,
    '/search?q=a/b': 503,
    '/about-us': 404,
    '/': 200,
  });
  const log = logOf(hits.map(([path, status]) => ({ agent: google, path, status })));
  const rows = async (by: string) =>
    (await logs({ log }, '--by', by, '--format', 'csv')).stdout.trim().split('\n');
  expect(await rows('section')).toEqual([
    'agent,section,requests,disallowed,redirects,clientErrors,serverErrors,refused,throttled',
    'Googlebot,/shop/,3,2,1,0,0,0,0',
    'Googlebot,(top-level pages),1,0,0,1,0,0,0',
    'Googlebot,/,1,0,0,0,0,0,0',
    'Googlebot,/search,1,0,0,0,1,0,0',
  ]);
  expect((await rows('parameter')).slice(1)).toEqual([
    'Googlebot,sort,2,2,1,0,0,0,0',
    'Googlebot,q,1,0,0,0,1,0,0',
    'Googlebot,size,1,1,0,0,0,0,0',
  ]);
});

describe('with an archive', () => {
  const row = (host: string, day: string, text: string, status = 200) =>
    `${JSON.stringify({ url: `https://${host}/robots.txt`, time: `2026-${day}T00:00:00Z`, status, text })}\n`;
  const archive =
    row('shop.example', '09-10', 'User-agent: *\nDisallow: /old') +
    row('shop.example', '10-02', 'User-agent: *\nDisallow: /new') +
    row('shop.example', '10-04', '', 503);
  const run = (stored: string, times: string[], ...args: string[]) => {
    const log = logOf(
      times.flatMap((time) =>
        ['/old', '/new'].map((path) => ({ agent: gpt, path, time: `2026-${time}` })),
      ),
    );
    const cwd = scratch({ log, 'archive.jsonl': stored });
    return robotwise(['logs', 'log', '--robots', 'archive.jsonl', '--format', 'json', ...args], {
      cwd,
    });
  };

  test('each request is judged by the file in force at its time', async () => {
    const { stdout, status } = await run(archive, [
      '09-01T12:00',
      '10-01T23:59',
      '10-02T00:00',
      '10-05T12:00',
    ]);
    expect(JSON.parse(stdout)).toMatchObject({
      skipped: { noFile: 2 },
      crawlers: [
        {
          requests: 6,
          withinCacheTime: 1,
          rules: [
            { pattern: '/new', requests: 2 },
            { pattern: '/old', requests: 1 },
          ],
        },
      ],
    });
    expect(status).toBe(1);
  });

  test('a log from before the archive gets no answer', async () => {
    const { stdout, status } = await run(archive, ['09-01T12:00']);
    expect([status, JSON.parse(stdout).notes[0].code]).toEqual([2, 'before-first-version']);
  });

  test('one of several sites must be chosen', async () => {
    const both = archive + row('blog.example', '09-01', '');
    expect(await run(both, ['10-01T12:00'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('--site'),
    });
    expect((await run(both, ['10-01T12:00'], '--host', 'blog.example')).status).toBe(0);
    expect((await run(both, ['10-01T12:00'], '--site', 'absent.example')).status).toBe(2);
  });
});

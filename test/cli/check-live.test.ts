import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { robotwise, scratch } from '../support/command.ts';
import { hang, redirect, reset, serve } from '../support/server.ts';

const RULES = 'User-agent: *\nDisallow: /till/\n';
const NO_PROXY = { http_proxy: '', https_proxy: '' };

const check = (args, options = {}) => robotwise(['check', ...args], { ...options, env: NO_PROXY });
const rowsOf = ({ stdout }) => JSON.parse(stdout);
const urlset = (urls) =>
  `<urlset>${urls.map((url) => `<url><loc>${url}</loc></url>`).join('')}</urlset>`;

test('one URL needs no option, and its report gives status, redirects and size', async () => {
  const { origin, requests } = await serve({ '/robots.txt': redirect('/r', 301), '/r': RULES });
  const { status, stdout } = await check([`${origin}/till/1`]);
  expect(stdout).toContain(`${origin}/robots.txt → 301 ${origin}/r: HTTP 200, 31 bytes.`);
  expect([status, stdout]).toEqual([1, expect.stringContaining('BLOCKED')]);
  expect(requests[0].headers['user-agent']).toMatch(/^robotwise\//);
});

test('many sites are each fetched once, and an unreachable one spares the rest', async () => {
  const sites = await Promise.all([RULES, 404, 503, reset].map((r) => serve({ '/robots.txt': r })));
  const urls = ['/till/', '/news'].flatMap((path) => sites.map(({ origin }) => origin + path));
  const result = await check(['--format', 'json'], { input: urls.join('\n') });
  const unknown = [null, 'unreachable'];
  expect(rowsOf(result).map(({ allowed, reason }) => [allowed, reason])).toEqual([
    ...[[false, 'disallow-rule'], [true, 'no-file'], unknown, unknown],
    ...[[true, 'no-matching-rule'], [true, 'no-file'], unknown, unknown],
  ]);
  expect(rowsOf(result)[2]).toMatchObject({ url: urls[2], file: { status: 503 } });
  expect([result.status, sites.map(({ requests }) => requests.length)]).toEqual([2, [1, 1, 1, 1]]);
});

test('sites are fetched at the same time', async () => {
  const waiting = [];
  const whenAllAsk = (_request, response) => {
    if (waiting.push(response) === 5) for (const each of waiting) each.end(RULES);
  };
  const sites = await Promise.all([1, 2, 3, 4, 5].map(() => serve({ '*': whenAllAsk })));
  expect((await check(sites.map(({ origin }) => origin))).status).toBe(0);
});

test.each([
  ['Googlebot', 'stop crawling the site for 12 hours', 'RFC 9309'],
  ['GPTBot', 'must fetch nothing', 'Google'],
])('says what a 503 means for %s', async (agent, meaning, other) => {
  const { origin } = await serve({ '*': 503 });
  const { status, stdout } = await check([origin, '--agent', agent]);
  expect([status, stdout]).toEqual([2, expect.stringContaining(meaning)]);
  expect(stdout).toContain('UNKNOWN');
  expect(stdout).not.toContain(other);
});

test('takes --user-agent and --timeout', async () => {
  const { origin, requests } = await serve({ '*': hang });
  const { stdout } = await check([origin, '--user-agent', 'KestrelBot/2', '--timeout', '2']);
  expect(stdout).toContain('no full answer came in 2 s');
  expect(requests[0].headers['user-agent']).toBe('KestrelBot/2');
});

describe('--use', () => {
  const html = (body, headers = {}) => ({
    headers: { 'content-type': 'text/html', ...headers },
    body,
  });

  test.each([
    ['a tag', { '/a': html('<meta name="robots" content="noai">') }, 1, 'no'],
    ['a header', { '/a': html('', { 'content-usage': 'train-ai=n' }) }, 1, 'no'],
    [
      'TDMRep',
      { '/a': html(''), '/.well-known/tdmrep.json': '[{"location":"/","tdm-reservation":1}]' },
      1,
      'no',
    ],
    [
      'a redirect',
      {
        '/a': { status: 302, headers: { location: '/b' } },
        '/b': html(''),
        '/robots.txt': 'User-agent: *\nContent-Signal: /b ai-train=no',
      },
      1,
      'no',
    ],
    ['silence', { '/a': html('') }, 0, 'unstated'],
    ['a page at 500', { '/a': 500, '/robots.txt': 'Content-Signal: ai-train=yes' }, 2, 'unknown'],
  ])('reads the live page: %s', async (_, routes, status, verdict) => {
    const { origin } = await serve(routes);
    const result = await check([`${origin}/a`, '--use', 'ai-train', '--format', 'json']);
    expect([result.status, JSON.parse(result.stdout)[0].usage.verdict]).toEqual([status, verdict]);
  });

  test('fetches no blocked page', async () => {
    const { origin, paths } = await serve({ '/robots.txt': 'User-agent: *\nDisallow: /a' });
    expect((await check([`${origin}/a`, '--use', 'search'])).status).toBe(1);
    expect(paths()).toEqual(['/robots.txt']);
  });
});

test('a blocked sitemap is not fetched, and the others keep the Crawl-delay', async () => {
  const times = [];
  const { origin, routes, paths } = await serve();
  const lines = ['hidden', 'a', 'b'].map((name) => `Sitemap: ${origin}/${name}.txt\n`).join('');
  routes['/robots.txt'] = `User-agent: *\nCrawl-delay: 0.5\nDisallow: /hidden\n${lines}`;
  routes['*'] = (_, response) => response.end(`${origin}/page${times.push(Date.now())}`);
  const { status, stderr } = await check(['--sitemap', origin]);
  expect([status, stderr]).toEqual([2, expect.stringContaining('hidden.txt')]);
  expect(paths()).toEqual(['/robots.txt', '/a.txt', '/b.txt']);
  expect(times[1] - times[0]).toBeGreaterThanOrEqual(490);
});

test('a path needs --robots', async () => {
  const { status, stderr } = await check(['/till/']);
  expect([status, stderr]).toEqual([2, expect.stringContaining('the file with --robots')]);
});

describe('a site as the SOURCE', () => {
  test.each([
    [RULES, 1],
    [404, 0],
    [500, 2],
  ])('case %#', async (route, status) => {
    const { port } = await serve({ '/robots.txt': route });
    const result = await check(['/till/', '--robots', `127.0.0.1:${port}`]);
    expect([result.status, result.stderr]).toEqual([status, expect.stringContaining(': HTTP ')]);
  });

  test('a missing robots.live is a missing file, not a host', async () => {
    const { stderr } = await check(['/', '--robots', 'robots.live']);
    expect(stderr).toContain('Cannot read robots.live');
  });
});

describe('--sitemap', () => {
  async function shop() {
    const server = await serve();
    const { origin, routes } = server;
    routes['/robots.txt'] = `${RULES}Sitemap: ${origin}/index.xml\n`;
    routes['/index.xml'] = urlset([`${origin}/a.xml.gz`, `${origin}/b.txt`])
      .replaceAll('urlset', 'sitemapindex')
      .replaceAll('url>', 'sitemap>');
    routes['/a.xml.gz'] = gzipSync(urlset([`${origin}/news`]));
    routes['/b.txt'] = `${origin}/till/1\n`;
    return server;
  }

  test.each([
    ['a site', (origin) => ['--sitemap', origin]],
    ['a URL', (origin) => ['--sitemap', `${origin}/index.xml`]],
    ['nothing, with --robots', (origin) => ['--robots', origin, '--sitemap']],
    ['each of two', (at) => ['--sitemap', `${at}/a.xml.gz`, '--sitemap', `${at}/b.txt`]],
  ])('takes %s', async (_kind, args) => {
    const { origin, paths } = await shop();
    const result = await check([...args(origin), '--format', 'json']);
    expect(rowsOf(result)).toMatchObject([
      { url: `${origin}/news`, allowed: true },
      { url: `${origin}/till/1`, allowed: false },
    ]);
    expect([result.status, paths().filter((path) => path === '/robots.txt').length]).toEqual([
      1, 1,
    ]);
  });

  test('alone after a URL, adds the sitemaps of its site', async () => {
    const { origin } = await shop();
    const { stderr } = await check([`${origin}/about`, '--sitemap']);
    expect(stderr).toContain('1 of 3 URLs blocked.');
  });

  test('one that fails is named, exits 2, and loses no other', async () => {
    const { origin, routes } = await shop();
    routes['/a.xml.gz'] = '<html>';
    const { status, stdout, stderr } = await check(['--sitemap', origin]);
    expect(stderr).toContain(`${origin}/a.xml.gz: it is a web page`);
    expect([status, stdout]).toEqual([2, expect.stringContaining('/till/1')]);
  });

  test('checks a build before it ships, with no network', async () => {
    const cwd = scratch({ 'robots.txt': RULES, 'map.xml': urlset(['https://shop.example/till/']) });
    const run = (file) => check(['--robots', 'robots.txt', '--sitemap', file], { cwd });
    expect((await run('map.xml')).stdout).toMatch(/^blocked .*shop.example\/till\//);
    expect(await run('gone.xml')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('Cannot read gone.xml: no such file'),
    });
  });
});

test("a URL's password is neither printed nor sent", async () => {
  const { origin, requests } = await serve({ '/robots.txt': RULES });
  const site = origin.replace('//', '//kim:hunter2@');
  const args = [`${site}/till/1`, '-', '--sitemap', `${site}/map.xml`];
  const { stdout, stderr } = await check(args, { input: `${site}/news` });
  expect(stdout).toMatch(new RegExp(`blocked.*${origin}/till/1.*\\nallowed.*${origin}/news`));
  expect(stderr).toContain(`${origin}/map.xml`);
  expect(stdout + stderr).not.toContain('hunter2');
  expect(requests.map(({ headers }) => headers.authorization)).toEqual([undefined, undefined]);
});

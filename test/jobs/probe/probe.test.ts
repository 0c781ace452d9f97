import { expect, onTestFinished, test } from 'vitest';
import { auditSite } from '../../../src/entries/audit.ts';
import { probeSite } from '../../../src/jobs/probe/index.ts';
import { startWebServer } from '../../core/enforce/servers.ts';
import { robotwise } from '../../support/command.ts';
import { serve } from '../../support/server.ts';

const OPEN = 'User-agent: *\nAllow: /\n';
const http = { userAgent: 'robotwise', allowPrivate: true, proxy: false } as const;

const probe = (origin, hasRoom = (_requests) => true) =>
  probeSite({ origin, pages: [`${origin}/`], http, signal: undefined, hasRoom });
const told = ({ findings }) =>
  findings.map(({ code, data }) => `${code} ${data.status} ${data.agents}`);

/** `answer` gets the User-Agent, and gives a status, a body and headers. */
const by = (answer) => (request, response) => {
  const [status, body = 'A page.', headers = {}] = answer(request.headers['user-agent']);
  response.writeHead(status, headers).end(body);
};

test("finds each of nginx's User-Agent rules, and none for a crawler that the file blocks", async () => {
  const nginx = await startWebServer(
    'nginx',
    `set $who "$uri $http_user_agent";
    if ($who ~* "^/ .*(bingbot|GPTBot|OAI-SearchBot)") { return 403; }
    if ($who ~* "^/ .*PerplexityBot") { return 444; }
    if ($who ~* "^/ .*ClaudeBot") { return 402; }
    if ($who ~* "^/robots.txt .*Googlebot") { return 200 "User-agent: *\\nDisallow: /shop\\n"; }
    location = /robots.txt { return 200 "# $msec $request_id\\nUser-agent: GPTBot\\nDisallow: /\\n"; }`,
  );
  onTestFinished(nginx.stop);
  const result = await probe(nginx.origin);
  expect(told(result)).toEqual([
    'probe-file-differs 200 Googlebot',
    'probe-refused 403 bingbot,OAI-SearchBot',
    'probe-payment 402 ClaudeBot',
    'probe-refused null PerplexityBot',
  ]);
  expect(result.findings[0].message).toContain('it blocks /shop');
  expect(result.findings[1].data.products).toEqual(['Bing', 'ChatGPT', 'Copilot']);
  expect(result.complete).toBe(true);
});

test('a timestamp, a new order of rules and a passing error are no difference', async () => {
  let asked = 0;
  const rules = ['Disallow: /a\n', 'Disallow: /b\n'];
  const file = () =>
    `# ${++asked}\nUser-agent: *\n${rules.reverse().join('')}Sitemap: http://127.0.0.1/s.xml?t=${asked}\n`;
  let visits = 0;
  const { origin } = await serve({
    '/robots.txt': by(() => [200, file()]),
    '/': by(() => [++visits === 3 ? 502 : 200]),
  });
  expect(await probe(origin)).toMatchObject({ findings: [], complete: true });
});

test('rules that change with each request are not blamed on the User-Agent', async () => {
  let asked = 0;
  const { origin } = await serve({
    '/robots.txt': by(() => [200, `User-agent: *\nDisallow: /trap-${++asked}/\n`]),
    '/': 'A page.',
  });
  expect(told(await probe(origin))).toEqual(['probe-inconclusive 200 ']);
});

test('a site that refuses everyone blames no crawler, and is asked no further', async () => {
  const { origin } = await serve({ '/robots.txt': by(() => [403]), '/': by(() => [403]) });
  const result = await probe(origin);
  expect([told(result), result.complete, result.requests]).toEqual([
    ['probe-inconclusive 403 '],
    false,
    2,
  ]);
  const { products, complete } = await auditSite(origin, { probe: true, http });
  expect([products[0].search.status, complete]).toEqual(['unknown', false]);
});

test('a rate limit blames no crawler', async () => {
  let visits = 0;
  const { origin } = await serve({
    '/robots.txt': OPEN,
    '/': by(() => [++visits > 4 ? 429 : 200]),
  });
  expect(told(await probe(origin))).toEqual(['probe-inconclusive 429 ']);
});

test('finds a challenge, a price, a refusal with status 200 and a redirect to another site', async () => {
  const home = (header) => {
    if (/Applebot/.test(header)) return [403, '', { 'cf-mitigated': 'challenge' }];
    if (/GPTBot/.test(header)) return [402, '', { 'crawler-price': 'USD 0.01' }];
    if (/Amazonbot/.test(header)) return [200, '<html><title>Access denied</title></html>'];
    return /Claude-User/.test(header) ? [302, '', { location: 'http://localhost:1/pay' }] : [200];
  };
  const { origin } = await serve({ '/robots.txt': OPEN, '/': by(home) });
  const messages = (await probe(origin)).findings.map(({ message }) => message).join('\n');
  for (const words of [
    'USD 0.01',
    'a redirect to localhost:1',
    'challenge from Cloudflare',
    'HTTP 200 with an error page',
  ])
    expect(messages).toContain(words);
});

test('stops at its budget, and is then not complete', async () => {
  const { origin } = await serve({ '/robots.txt': OPEN, '/': 'A page.' });
  expect(await probe(origin, (requests) => requests < 5)).toMatchObject({
    requests: 3,
    complete: false,
  });
});

test('audit --probe reports a suspicion beside the table of products, and probes only when told to', async () => {
  const home = (header) =>
    /OAI-SearchBot/.test(header)
      ? [403]
      : [200, '<title>Home</title>', { 'x-robots-tag': 'nosnippet' }];
  const { origin } = await serve({ '/robots.txt': OPEN, '/': by(home) });
  const audit = (...flags) => robotwise(['audit', origin, ...flags], { env: { NO_PROXY: '*' } });
  const { stdout } = await audit('--probe');
  expect(stdout).toContain('The server may treat OAI-SearchBot differently from a browser.');
  expect(stdout).toContain('1. Check how the firewall treats OAI-SearchBot');
  expect(stdout).toContain('The server may overrule this for ChatGPT');
  expect(stdout).toContain('says nosnippet, so it is limited for Google Search and Apple');
  const { probe, products } = JSON.parse((await audit('--format', 'json')).stdout);
  expect([probe, products.length]).toEqual([null, 10]);
});

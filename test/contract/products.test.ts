// A product's name means the same to every job: it is blocked where it cannot show the page.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { checkExpectations, diff, overlaps } from '../../src/entries/analysis.ts';
import { auditSite } from '../../src/entries/audit.ts';
import { checkUrls } from '../../src/entries/check.ts';
import { filterRows } from '../../src/entries/filter.ts';
import { generate } from '../../src/entries/generate.ts';
import { lint, lintSource } from '../../src/entries/lint.ts';
import { parse } from '../../src/entries/robotwise.ts';
import { survey } from '../../src/entries/survey.ts';
import { preferencesFor, productAccess } from '../../src/entries/usage.ts';
import { robotwise, scratch } from '../support/command.ts';
import { serve } from '../support/server.ts';
import { jsonLines } from '../support/warc.ts';

const PAGE = 'https://shop.example/a';
const http = { allowPrivate: true, proxy: false } as const;
const closedTo = (token) => `User-agent: ${token}\nDisallow: /\n`;

async function firstAnswer(url, options) {
  for await (const [answer] of checkUrls([url], options)) if (answer) return answer;
}

const CASES: [product: string, closedTo: string, isBlocked: boolean][] = [
  ['ChatGPT', 'OAI-SearchBot', true],
  ['ChatGPT', 'GPTBot', false],
  ['ChatGPT', 'ChatGPT', false],
  ['Claude', 'Claude-SearchBot', true],
  ['Claude', 'ClaudeBot', false],
  ['Perplexity', 'PerplexityBot', true],
  ['Gemini', 'Google-Extended', true],
  ['Gemini', 'Googlebot', true],
  ['Gemini', 'bingbot', false],
  ['Copilot', 'bingbot', true],
];

const rowOf = (products, name) => products.find(({ product }) => product === name);
const holds = (text, name, claim) =>
  checkExpectations(parse(text), [{ agents: [name], ...claim }]).every(
    ({ status }) => status === 'passed',
  );

const IS_BLOCKED: Record<string, (text: string, name: string) => Promise<boolean> | boolean> = {
  productAccess: (text, name) =>
    rowOf(productAccess(parse(text)), name).search.status === 'blocked',
  checkUrls: async (text, name) =>
    !(await firstAnswer(PAGE, { robots: parse(text), agents: [name.toLowerCase()] })).allowed,
  lintSource: async (text, name) => {
    const { products } = await lintSource(join(scratch({ 'robots.txt': text }), 'robots.txt'));
    return rowOf(products, name).search.status === 'blocked';
  },
  'an expectation to allow': (text, name) => !holds(text, name, { allow: ['/a'] }),
  'an expectation to block': (text, name) => holds(text, name, { blockUnder: ['/a'] }),
  diff: (text, name) => diff(parse(''), parse(text), { agents: [name] }).changes.length > 0,
  async filterRows(text, name) {
    const cwd = scratch({
      'list.txt': `${PAGE}\n`,
      'sites.jsonl': jsonLines({ url: 'shop.example', text }),
    });
    const { kept } = await filterRows(join(cwd, 'list.txt'), {
      robots: join(cwd, 'sites.jsonl'),
      agents: [name],
    });
    return kept === 0;
  },
  async auditSite(text, name) {
    const { origin } = await serve({ '/robots.txt': text });
    return (await auditSite(origin, { agents: [name], http })).shutOut.length > 0;
  },
};

test.each(Object.entries(IS_BLOCKED))('%s knows the products', async (_job, isBlocked) => {
  for (const [name, token, expected] of CASES)
    expect(await isBlocked(closedTo(token), name), `${name}, ${token}`).toBe(expected);
});

test("a job about one crawler reads a product's search crawler's groups", async () => {
  const text = 'User-agent: OAI-SearchBot\nContent-Signal: search=no\nDisallow: /a\nAllow: /a/b\n';
  const folder = scratch({ 'shop.example.txt': text });
  expect(overlaps(parse(text), 'ChatGPT')).toHaveLength(1);
  expect(preferencesFor(parse(text), 'ChatGPT').verdict('search', '/')).toBe('no');
  expect(await survey(folder, { agent: 'ChatGPT' })).toEqual(
    await survey(folder, { agent: 'OAI-SearchBot' }),
  );
});

test('robotwise.yaml can expect a verdict for a product', async () => {
  const cwd = scratch({
    'robots.txt': 'User-agent: OAI-SearchBot\nDisallow: /cart\n',
    'robotwise.yaml':
      'environments:\n  live:\n    file: robots.txt\n    expect:\n      - {agents: ChatGPT, block: /cart}\n      - {agents: [Claude, Gemini], allow: /cart}\n',
  });
  expect((await robotwise(['test'], { cwd })).status).toBe(0);
  const input = 'User-agent: GPTBot\nDisallow: /cart\n';
  expect((await robotwise(['test', '--robots', '-'], { cwd, input })).status).toBe(1);
});

test('no message offers the training crawler in place of a product', () => {
  const [finding] = lint(parse(closedTo('ChatGPT')));
  expect(finding.message).toContain('OAI-SearchBot for search and answers');
  expect(finding.fix).toBeUndefined();
  expect(() => generate({ agents: { Claude: 'block' } })).toThrow('Claude-SearchBot for search');
});

describe('a live page', () => {
  test('is blocked by a tag that the product obeys, and unknown if it cannot be read', async () => {
    const { origin } = await serve({
      '/a': (_request, response) => response.setHeader('x-robots-tag', 'noarchive').end('text'),
      '/broken': (request) => request.socket.destroy(),
    });
    const ask = (path, name) => firstAnswer(origin + path, { agents: [name], http });
    expect(await ask('/a', 'Bing')).toMatchObject({ allowed: true, page: { read: true } });
    expect((await ask('/a', 'Amazon')).product.training.status).toBe('blocked');
    expect(await ask('/broken', 'Gemini')).toMatchObject({ allowed: null, reason: 'page-unread' });
    expect(await ask('/broken', 'ChatGPT')).toMatchObject({ allowed: true });
  });

  test('opens `check --purpose ai` with the table, and JSON has the same rows and status', async () => {
    const { origin } = await serve({
      '/robots.txt': closedTo('GPTBot'),
      '/a': (_request, response) =>
        response
          .setHeader('content-type', 'text/html')
          .end('<meta name="robots" content="noindex">'),
    });
    const run = (...flags) =>
      robotwise(['check', `${origin}/a`, ...flags], { env: { NO_PROXY: '*' } });
    const text = await run('--purpose', 'ai');
    expect(text.stdout).toMatch(/Google Search +blocked \(noindex\)/);
    expect(text.stdout.split('\n').length).toBeLessThan(30);
    const json = await run('--purpose', 'ai', '--format', 'json');
    const gptBot = JSON.parse(json.stdout).find(({ agent }) => agent === 'GPTBot');
    expect(gptBot.products).toMatchObject([
      { product: 'ChatGPT', training: { status: 'blocked' } },
    ]);
    expect([text.status, json.status]).toEqual([1, 1]);
    const copilot = await run('--agent', 'Copilot');
    expect([copilot.status, copilot.stdout]).toEqual([
      1,
      expect.stringContaining('the page says noindex'),
    ]);
  });
});

test('the note on crawlers that ignore * speaks of ads only for an ad crawler', () => {
  const noteOf = (policy) =>
    generate(policy).notes.find(({ code }) => code === 'ignores-wildcard').message;
  expect(noteOf({ agents: { '*': 'block' } })).toContain('blocked for AdsBot-Google');
  const others = noteOf({ agents: { '*': 'block' }, purposes: { ads: 'block' } });
  expect(others).toMatch(/YandexMetrika.*To block one, name it\.$/);
});

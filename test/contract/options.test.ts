// What an option means does not depend on the job that it is given to.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { checkExpectations, diff } from '../../src/entries/analysis.ts';
import { auditSite } from '../../src/entries/audit.ts';
import { checkUrls, readSource, readUrlFile } from '../../src/entries/check.ts';
import { loadConfig, testRelease } from '../../src/entries/config.ts';
import { resolveAgent } from '../../src/entries/crawlers.ts';
import { filterRows } from '../../src/entries/filter.ts';
import { createGate } from '../../src/entries/gate.ts';
import { lintSource } from '../../src/entries/lint.ts';
import { monitor } from '../../src/entries/monitor.ts';
import { parse } from '../../src/entries/robotwise.ts';
import { sitemapUrls } from '../../src/entries/sitemap.ts';
import { survey } from '../../src/entries/survey.ts';
import { robotwise, scratch } from '../support/command.ts';
import { forAll } from '../support/files.ts';
import { serve } from '../support/server.ts';
import { jsonLines } from '../support/warc.ts';

const CLOSED = forAll('Disallow: /');
const PAGE = 'https://shop.example/a';

async function all<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const found: Item[] = [];
  for await (const item of items) found.push(item);
  return found;
}

const folderWith = (text: string) =>
  scratch({
    'robots.txt': text,
    'list.txt': `${PAGE}\n`,
    'sites.jsonl': jsonLines({ url: 'shop.example', text }),
  });

describe('a list of crawlers', () => {
  const HEADER =
    'Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; GPTBot/1.1; +https://bot.example/a,b)';
  const LISTS = [
    'CCBot,GPTBot',
    'CCBot/2.0,GPTBot',
    ' ccbot/2.0 , GPTBot/1.1, ',
    `CCBot,${HEADER}`,
    `CCBot/2.0 (+https://bot.example/, daily),GPTBot`,
  ];

  const READERS: Record<string, (list: string) => Promise<string[]> | string[]> = {
    checkUrls: async (list) =>
      (await all(checkUrls(['/'], { robots: parse(CLOSED), agents: [list] })))
        .flat()
        .map(({ agent }) => agent),
    checkExpectations: (list) =>
      checkExpectations(parse(CLOSED), [{ agents: [list], block: ['/'] }]).flatMap(
        ({ agents }) => agents,
      ),
    diff: (list) =>
      diff(parse(''), parse(CLOSED), { agents: [list] }).changes.flatMap(({ agents }) => agents),
    async filterRows(list) {
      const cwd = folderWith(CLOSED);
      const { crawlers } = await filterRows(join(cwd, 'list.txt'), {
        robots: join(cwd, 'sites.jsonl'),
        agents: [list],
      });
      return crawlers.map(({ agent }) => agent);
    },
    async auditSite(list) {
      const { origin } = await serve();
      return (
        await auditSite(origin, { agents: [list], http: { allowPrivate: true, proxy: false } })
      ).agents;
    },
    async 'the command'(list) {
      const args = ['check', '/', '--robots', '-', '--agent', list, '--format', 'jsonl'];
      const { stdout } = await robotwise(args, { input: CLOSED });
      return stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line).agent);
    },
  };

  test.each(Object.entries(READERS))('is read whole by %s', async (_name, read) => {
    for (const list of LISTS) expect(await read(list), list).toEqual(['CCBot', 'GPTBot']);
  });

  test('is refused where there is room for one crawler', () => {
    for (const agent of LISTS)
      expect(() => createGate({ agent })).toThrow('names several crawlers');
    expect(resolveAgent(HEADER).name).toBe('GPTBot');
    expect(resolveAgent('KestrelBot/1.0, write to bots@kestrel.example').name).toBe('KestrelBot');
  });
});

test('the purpose ai-training obeys Content-Signal in check, filter and test', async () => {
  const run = async (value: string) => {
    const cwd = folderWith(forAll(`Content-Signal: ai-train=${value}`));
    const expectations = [{ purposes: ['ai-training'], allow: ['/a'] }];
    const settings = scratch({
      'robotwise.yaml': JSON.stringify({
        version: 1,
        environments: { live: { file: join(cwd, 'robots.txt'), expect: expectations } },
      }),
    });
    const [checked, filtered, tested] = await Promise.all([
      robotwise(['check', PAGE, '--robots', 'robots.txt', '--purpose', 'ai-training'], { cwd }),
      robotwise(['filter', 'list.txt', '--robots', 'sites.jsonl', '--purpose', 'ai-training'], {
        cwd,
      }),
      robotwise(['test'], { cwd: settings }),
    ]);
    return [checked.status, filtered.stdout, tested.status];
  };
  expect(await run('no')).toEqual([1, '', 1]);
  expect(await run('yes')).toEqual([0, `${PAGE}\n`, 0]);
});

describe('a private address', () => {
  type Http = { allowPrivate?: boolean; proxy: false };
  const FETCHERS: Record<string, (origin: string, http: Http) => Promise<unknown>> = {
    checkUrls: (origin, http) => all(checkUrls([`${origin}/`], { agents: ['GPTBot'], http })),
    'checkUrls, for a sitemap': (origin, http) =>
      all(
        checkUrls([], {
          agents: ['GPTBot'],
          robots: parse(''),
          sitemaps: [`${origin}/sitemap.xml`],
          http,
        }),
      ),
    readSource: (origin, http) => readSource(origin, { http }),
    lintSource: (origin, http) => lintSource(origin, { http }),
    auditSite: (origin, http) => auditSite(origin, { http }),
    survey: (origin, http) => survey([origin], { http }),
    monitor: (origin, http) => monitor([origin], { archive: scratch(), recheckAfter: 0, http }),
    sitemapUrls: (origin, http) => all(sitemapUrls(origin, http)),
    createGate: (origin, http) => createGate({ agent: 'GPTBot', ...http }).check(`${origin}/`),
    async testRelease(site, http) {
      const text = JSON.stringify({
        version: 1,
        environments: { preview: { site, closed: true } },
      });
      return testRelease(
        await loadConfig(join(scratch({ 'robotwise.yaml': text }), 'robotwise.yaml')),
        { http },
      );
    },
  };

  test.each(Object.entries(FETCHERS))('%s refuses a misspelt option', async (_name, run) => {
    const { origin } = await serve({});
    const misspelt = async () => run(origin, { proxy: false, allowprivate: true } as Http);
    await expect(misspelt()).rejects.toMatchObject({ code: 'bad-option' });
  });

  test.each(Object.entries(FETCHERS))(
    'is fetched by %s only with allowPrivate',
    async (_name, run) => {
      const server = await serve({ '/robots.txt': forAll('Allow: /') });
      const requestsWith = async (http: Http) => {
        await run(server.origin, http).catch(() => {});
        return server.requests.length;
      };
      expect(await requestsWith({ proxy: false })).toBe(0);
      expect(await requestsWith({ proxy: false, allowPrivate: true })).toBeGreaterThan(0);
    },
  );
});

test.each(['CCBot/2.0;GPTBot/1.0', 'CCBot/2.0\nGPTBot', 'CCBot | GPTBot'])(
  'the crawlers of %j are both judged, or refused where there is room for one',
  (names) => {
    expect(diff(parse(''), parse(''), { agents: [names] }).agents).toEqual(['CCBot', 'GPTBot']);
    expect(() => resolveAgent(names)).toThrow('several crawlers');
  },
);

test('diff for the training token alone sees a Content-Signal come and go', () => {
  const [open, refusing] = [forAll('Allow: /'), forAll('Content-Signal: ai-train=no', 'Allow: /')];
  const options = { agents: ['__usage_ai-training'] };
  for (const [before, after, now] of [
    [open, refusing, 'no'],
    [refusing, open, 'unstated'],
  ]) {
    expect(diff(parse(before), parse(after), options)).toMatchObject({
      status: 'different',
      preferences: [{ ...options, key: 'ai-train', after: now }],
    });
  }
});

test('gate.seed takes no path for content', async () => {
  const gate = createGate({ agent: 'KestrelBot' });
  await expect(gate.seed('https://shop.example', './robots.txt')).rejects.toMatchObject({
    code: 'bad-option',
  });
});

test.each([
  ['proxy', () => createGate({ agent: 'KestrelBot', proxy: '::' })],
  ['userAgent', () => createGate({ agent: 'KestrelBot', userAgent: 'a\nb' })],
  ['chunks', () => readUrlFile('./list.txt').next()],
])('a bad %s is an error with a code and data', async (option, call) => {
  await expect(async () => call()).rejects.toMatchObject({ code: 'bad-option', data: { option } });
});

test('an output under a file is an error with a code and data', async () => {
  const folder = scratch({ 'list.txt': 'https://a.example/', 'r/a.example': '' });
  const [list, robots] = [join(folder, 'list.txt'), join(folder, 'r')];
  await expect(
    filterRows(list, { robots, agents: ['CCBot'], output: join(list, 'x') }),
  ).rejects.toMatchObject({ code: 'cannot-write', data: { reason: 'not a directory' } });
});

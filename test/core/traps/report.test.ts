import { describe, expect, test } from 'vitest';
import { applyTraps, findTrapsIn, type TrapOptions } from '../../../src/core/traps/index.ts';
import { parse } from '../../../src/entries/robotwise.ts';
import { trapsReport } from '../../../src/wording/traps/index.ts';
import { dice, logLine, makeSite, ROBOTS } from './sites.ts';

const d = dice(3);
const PAGES = d.words(40).map((name) => `/shop/${name}`);
const SESSIONS = Array.from({ length: 200 }, () => `${d.pick(PAGES)}?gim=${d.hex(32)}`);
const lines = (who: Parameters<typeof logLine>[0], paths: string[], options = {}) =>
  paths.map((path) => logLine(who, path, options)).join('');
const LANDINGS = lines('visitor', PAGES, { referrer: 'https://www.google.de/' });
const find = (content: string, options: Partial<TrapOptions> = {}) =>
  findTrapsIn([{ name: 'log', content }], { robots: ROBOTS, ...options });

describe('a report on traps', () => {
  test('puts rules only in the groups that are caught, and shows no session id', async () => {
    const report = await find(LANDINGS + lines('Googlebot', SESSIONS) + lines('KestrelBot', PAGES));
    expect(report.traps.map(({ groups }) => groups)).toEqual([['Googlebot']]);
    expect(report.corrected.lines).toEqual([
      { change: 'added', line: 6, text: 'Disallow: /shop/*?gim=' },
    ]);
    expect(JSON.stringify(report)).not.toMatch(/[\da-f]{12}/);
  });

  test('offers no rule against a forger', async () => {
    const { traps, savings } = await find(
      LANDINGS + lines('forger', SESSIONS) + lines('Googlebot', PAGES),
    );
    expect(traps).toMatchObject([
      { safe: false, obstacle: 'not-obeyed', crawlers: [{ unstoppable: 'forged' }] },
    ]);
    expect(savings.requests).toBe(0);
  });

  test("takes nobody for a forger in a log that shows only a proxy's addresses", async () => {
    const { savings } = await find(LANDINGS + lines('forger', SESSIONS));
    expect(savings.requests).toBe(200);
  });

  test('keeps hosts apart, and says when it cannot', async () => {
    const on = (host: string, paths: string[]) =>
      lines(
        'Googlebot',
        paths.map((path) => `https://${host}${path}`),
      );
    const log = on('a.example', [...PAGES, ...SESSIONS]) + on('b.example', PAGES);
    expect((await find(log, { hosts: ['b.example'] })).traps).toEqual([]);
    expect((await find(log, { hosts: ['a.example'] })).savings.requests).toBe(200);
    expect((await find(log)).notes.map(({ code }) => code)).toContain('several-hosts');
    expect((await find(log, { hosts: ['c.example'] })).complete).toBe(false);
  });

  test('lists existing rules that block value or stop nothing', async () => {
    const robots = `User-agent: *\nDisallow: ${PAGES[0]}$\nDisallow: /gone/\nDisallow: /gone/too\nDisallow: /admin/\n`;
    const clicks = [{ url: `https://site.example${PAGES[0]}#top`, clicks: 14_000 }];
    const { existingRules } = await find(lines('Googlebot', PAGES), { robots, clicks });
    expect(existingRules.map(({ line, code, cost }) => [line, code, cost.clicks])).toEqual([
      [2, 'blocks-value', 14_000],
      [3, 'matches-nothing', 0],
      [4, 'no-effect', 0],
    ]);
  });

  test('names a rule that no URL matches once, however many groups have it', async () => {
    const robots = ['*', 'Googlebot']
      .map((name) => `User-agent: ${name}\nDisallow: /gone/\n`)
      .join('');
    const { blocks } = trapsReport(await find(lines('Googlebot', PAGES), { robots }));
    expect(JSON.stringify(blocks)).toContain('that was read matches /gone/ (lines 2 and 4).');
  });

  test("names the page with a loop's broken link", async () => {
    const loop = PAGES.flatMap((_, index) => `/docs/start/${'img/'.repeat(index + 2)}`);
    const { traps } = await find(lines('Googlebot', ['/docs/start/', ...loop]));
    expect(traps).toMatchObject([{ kind: 'loop', evidence: { brokenLinkOn: '/docs/start/' } }]);
  });

  test('applies a chosen subset of the traps', async () => {
    const { traps } = await find(makeSite('shop', 1).log(4000));
    const chosen = traps.filter(({ kind }) => kind === 'session');
    const { text, lines: changed } = applyTraps(ROBOTS, chosen);
    expect(traps.length).toBeGreaterThan(1);
    expect(new Set(changed.map((line) => line.text.replace('Disallow: ', '')))).toEqual(
      new Set(chosen[0]?.rules),
    );
    expect(parse(text).lines.length).toBe(parse(ROBOTS).lines.length + changed.length);
  });

  test('estimates requests past what it can keep, and still counts the cost exactly', async () => {
    const many = (count: number, path: (index: number) => string) =>
      Array.from({ length: count }, (_, index) => path(index));
    const content =
      lines('Googlebot', [
        ...PAGES,
        ...many(110_000, (index) => `${PAGES[index % 40]}?gim=a1b2c3d4${index}`),
      ]) +
      lines(
        'visitor',
        many(160_000, (index) => `/old/${index}`),
        { referrer: 'https://www.google.com/' },
      );
    const robots = 'User-agent: *\nDisallow: /old/7\n';
    const { savings, existingRules } = await find(content, { robots });
    expect(savings).toMatchObject({ requests: 110_000, estimated: true });
    expect(savings.urls / 110_000).toBeCloseTo(1, 1);
    expect(existingRules[0]?.cost.landings).toBe(11_111);
    const once = await findTrapsIn([{ name: 'log', content: new Blob([content]).stream() }], {
      robots,
    });
    expect([once.complete, once.traps[0]?.obstacle]).toEqual([false, 'cost-unknown']);
  }, 60_000);
});

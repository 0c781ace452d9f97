import { describe, expect, it } from 'vitest';
import { diff } from '../../src/entries/analysis.ts';
import { parse } from '../../src/entries/robotwise.ts';
import { INTRICATE_FILES } from '../core/sets/small-world.ts';
import { robotwise, scratch } from '../support/command.ts';
import { forAll } from '../support/files.ts';
import { serve } from '../support/server.ts';
import { packed, response } from '../support/warc.ts';

const SHOP = `${forAll('Disallow: /a/', 'Allow: /a/open', 'Disallow: /*?sort=')}User-agent: GPTBot\nDisallow: /\n`;

describe('overlaps', () => {
  it('lists carve-outs, and crossing pairs only when asked', async () => {
    const brief = await robotwise(['overlaps', '-'], { input: SHOP });
    expect(brief).toMatchObject({
      status: 0,
      stderr: expect.stringContaining('Answering for Googlebot'),
    });
    expect(brief.stdout).toMatch(/3 +\/a\/open \(7\) +2 +\/a\/ \(3\) +allow +\/a\/open/);
    expect(brief.stdout).not.toContain('/a/open?sort=1');
    expect((await robotwise(['overlaps', '-', '--crossing'], { input: SHOP })).stdout).toContain(
      '/a/open?sort=1',
    );
  });

  it('counts more crossing pairs than it could list, and still lists the carve-outs', async () => {
    const rules = Array.from({ length: 1010 }, (_, id) => [
      `Allow: /open-page/${id}/`,
      `Disallow: /*?p${id}=`,
    ]);
    const input = forAll('Disallow: /open-page/7', ...rules.flat());
    const { status, stdout } = await robotwise(['overlaps', '-'], { input });
    expect(status).toBe(0);
    expect(stdout).toContain('(111 carve-outs and 1,020,100 crossing pairs)');
    expect(stdout).toMatch(/\/open-page\/7\/ \(13\) +2 +\/open-page\/7 \(12\)/);
  });

  it('shows a tie that the author wrote apart from one between crossing rules', async () => {
    const input = forAll('Disallow: /a', 'Allow: /a', 'Disallow: /*x', 'Allow: /bb');
    const { stdout } = await robotwise(['overlaps', '-'], { input });
    expect(stdout).toMatch(/\nTies:.* \/a \(2\).*\nCrossing ties:.* \/bb \(3\)/s);
  });

  it('only counts the Disallow rules that beat "Allow: /", and still lists a tie with it', async () => {
    const input = forAll('Allow: /', 'Disallow: /cart/', 'Disallow: /api/', 'Disallow: /');
    const { stdout } = await robotwise(['overlaps', '-'], { input });
    expect(stdout).toMatch(/3 overlaps.*\nTies:.*In 2 nested pairs, a Disallow beats an Allow/s);
    expect(stdout).not.toContain('/cart/');
    const all = await robotwise(['overlaps', '-', '--all'], { input });
    expect(all.stdout).toMatch(/\/cart\/ \(6\).*\/api\/ \(5\)/s);
  });

  it('shows both counts for --all-groups', async () => {
    const { stdout } = await robotwise(['overlaps', '-', '--all-groups'], { input: SHOP });
    expect(stdout).toMatch(/^Across all groups: 3 overlaps.*\nFor Googlebot: 2 overlaps/);
    expect(stdout).toContain('Obeyed together by some crawler: 2 overlaps');
  });

  it('gives every pair for each crawler as data', async () => {
    const args = ['overlaps', '-', '--agent', 'bingbot,GPTBot', '--format'];
    expect(JSON.parse((await robotwise([...args, 'json'], { input: SHOP })).stdout)).toMatchObject([
      { agent: 'bingbot', carveOut: true, allow: { length: 7 } },
      { agent: 'bingbot', relation: 'crossing', winner: 'disallow' },
    ]);
    expect((await robotwise([...args, 'csv'], { input: SHOP })).stdout).toContain(
      'bingbot,3,/a/open,7,2,/a/,3,allow,nested,true,/a/open',
    );
  });
});

describe('diff', () => {
  it('lists crawlers that were each shut out by a group of their own in one table', async () => {
    const names = ['GPTBot', 'ClaudeBot', 'CCBot', 'Bytespider', 'KestrelBot'];
    const groups = names.map((name) => `User-agent: ${name}\nDisallow: /\n`).join('');
    const cwd = scratch({ old: forAll('Disallow: /a'), new: groups + forAll('Disallow: /a') });
    const { stdout } = await robotwise(['diff', 'old', 'new'], { cwd });
    expect(stdout.match(/Because/g)).toHaveLength(1);
    for (const [at, name] of names.entries())
      expect(stdout).toMatch(
        new RegExp(`${name} +blocked +/ +Disallow: / \\(line ${2 * at + 2}\\)`),
      );
  });

  const run = (after: string, args: string[] = [], before = SHOP) =>
    robotwise(['diff', 'old', 'new', ...args], {
      cwd: scratch({ old: before, new: after, urls: 'https://a.example/a/1\n/a/open\n/b\n/c\n' }),
    });
  const MOVED = SHOP.replace('Disallow: /a/', 'Disallow: /b');

  it('exits 0 for equivalent files, 1 for any difference, and 2 for no answer', async () => {
    expect(await run(`# new\n${SHOP}`)).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^Equivalent/),
    });
    expect(await run(`${SHOP}Sitemap: https://a.example/s.xml`)).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('Sitemap added'),
    });
    expect(await run(INTRICATE_FILES[1], ['--agent', '*'], INTRICATE_FILES[0])).toMatchObject({
      status: 2,
      stdout: expect.stringMatching(/^Undecided/),
    });
    expect(await robotwise(['diff', 'examples/robots.txt', 'missing.txt'])).toMatchObject({
      status: 2,
      stdout: '',
    });
  });

  it('shows an escaped URL once for both dialects, as the rule spells it', async () => {
    const { stdout } = await run(forAll('Disallow: /c?r=a%3Ab$'), [], '');
    expect(stdout).toContain('1 change blocks URLs');
    expect(stdout.match(/^ +blocked +\S+/gm)).toEqual(['  blocked  /c?r=a%3Ab']);
  });

  it('names the crawlers, the lines and an example, and counts the URLs that flip', async () => {
    const { status, stdout } = await run(MOVED, ['--urls', 'urls']);
    expect(status).toBe(1);
    expect(stdout).toMatch(
      /For every crawler but GPTBot and the few that do not obey \* \(such as AdsBot-Google\):/,
    );
    expect(stdout).toContain('Only URLs that match the rules above become allowed or blocked');
    expect(stdout).toMatch(/blocked +\/b +Disallow: \/b \(line 2\) now applies/);
    expect(stdout).toMatch(/opened +\/a\/ +Disallow: \/a\/ \(old line 2\) no longer applies/);
    expect(stdout).toContain('2 of your 4 URLs get another verdict.');
  });

  it('gives the changes, or the URLs that flip, as data', async () => {
    const json = JSON.parse((await run(MOVED, ['--urls', 'urls', '--format', 'json'])).stdout);
    expect(json).toMatchObject({ equivalent: false, urls: { checked: 4, flipped: 2 } });
    const csv = await run(MOVED, ['--urls', 'urls', '--agent', 'bingbot', '--format', 'csv']);
    expect(csv.stdout.trim().split(/\r?\n/)).toEqual([
      'url,change,oldLine,oldRule,newLine,newRule,agents',
      'https://a.example/a/1,opened,2,Disallow: /a/,,,bingbot',
      '/b,blocked,,,2,Disallow: /b,bingbot',
    ]);
  });

  it('shows what a CDN did to the built file, and counts no URL of another site', async () => {
    const { origin } = await serve({ '/robots.txt': 'User-agent: GPTBot\nDisallow: /\n' });
    const cwd = scratch({ built: SHOP, urls: `${origin}/a/1\nhttps://other.example/a/1\n` });
    const { stdout, stderr } = await robotwise(['diff', 'built', origin, '--urls', 'urls'], {
      cwd,
    });
    expect(stdout).toMatch(/opened +\/a\/ /);
    expect(stdout).toContain('1 of your 1 URL gets another verdict.');
    expect(stderr).toMatch(/row 2: .*does not govern/);
  });

  it('never calls a change of preference equivalent', async () => {
    const signal = (value: string) => forAll(`Content-Signal: ai-train=${value}`, 'Allow: /');
    const { status, stdout } = await run(signal('yes'), [], signal('no'));
    expect(status).toBe(1);
    expect(stdout).toMatch(/^Not equivalent.*ai-train in Content-Signal goes from no to yes/s);
    expect(stdout).not.toContain('/robots.txt');
  });

  it("keeps a file's text as text in Markdown and HTML", async () => {
    const after = `${SHOP}Disallow: /x\nSitemap: <script>@team\nUser-agent: A\nDisallow: /<img>|x`;
    const markdown = (await run(after, ['--format', 'markdown'])).stdout;
    expect(markdown).toMatch(/\| *Now *\| *Example *\|/);
    const html = (await run(after, ['--format', 'html'])).stdout;
    expect(html).toContain('From old to new');
    expect(html).not.toMatch(/<script|<img/);
  });

  it('compares two dates of an archive, or a date with the latest', async () => {
    const versions = ['/a', '/b', '/c'].map((path, month) =>
      response('a.example', { body: forAll(`Disallow: ${path}`), date: `2026-0${month + 1}-10` }),
    );
    const cwd = scratch({ 'site.warc.gz': packed(...versions), draft: forAll('Disallow: /d') });
    const between = (...args: string[]) =>
      robotwise(['diff', 'site.warc.gz', ...args, '--format', 'json'], { cwd });
    const examples = async (...args: string[]) =>
      JSON.parse((await between(...args)).stdout).changes.map(({ example }) => example);
    expect(await examples('--at', '2026-01-10', '--at', '2026-02-20')).toEqual(['/b', '/a']);
    expect(await examples('--at', '2026-01-10')).toEqual(['/c', '/a']);
    expect(await examples('draft', '--at', '2026-02-20')).toEqual(['/d', '/b']);
    const early = await between('--at', '2025-01-01');
    expect([early.status, JSON.parse(early.stdout).error.code]).toEqual([2, 'absent']);
    expect(
      (await robotwise(['diff', 'draft', 'draft', '--at', '2026-01-10'], { cwd })).status,
    ).toBe(2);
  });

  it('and overlaps say in JSON that a site at 503 gave no answer', async () => {
    const { origin } = await serve({ '/robots.txt': 503 });
    for (const args of [['diff', 'examples/robots.txt'], ['overlaps']]) {
      const { status, stdout } = await robotwise([...args, origin, '--format', 'json']);
      expect([status, JSON.parse(stdout).error.code]).toEqual([2, 'unreachable']);
    }
  });

  it("keeps a file's control characters out of the terminal", async () => {
    const { stdout } = await run(
      `${SHOP}Sitemap: https://a.example/\x1b[2J\nUser-agent: A\x1b[2J\nDisallow: /x`,
    );
    expect(stdout).toContain('\\x1B[2J');
    expect(stdout).not.toContain('\x1b');
  });
});

it('a diff of thousands of changes is whole, and is the JSON that the library gives', async () => {
  const rules = Array.from({ length: 8000 }, (_, n) => `Disallow: /${n}/\n`).join('');
  const files = { a: 'User-agent: *\n', b: `User-agent: *\n${rules}Sitemap: https://a.example/s` };
  const { stdout } = await robotwise(['diff', 'a', 'b', '--format', 'json'], {
    cwd: scratch(files),
  });
  const result = diff(parse(files.a), parse(files.b));
  expect([result.changes.length, result.undecided]).toEqual([8000, []]);
  expect(stdout === `${JSON.stringify(result, null, 2)}\n`).toBe(true);
});

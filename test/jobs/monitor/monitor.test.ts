import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { history, monitor } from '../../../src/entries/monitor.ts';
import { COMMAND, robotwise, runProgram, scratch } from '../../support/command.ts';
import { type Handler, redirect, reset, serve } from '../../support/server.ts';
import { codes, receiver, watch } from './watch.ts';

const HOUR = 3_600_000;
const OPEN = 'User-agent: *\nDisallow: /cart/\n';
const CLOSED = 'User-agent: *\nDisallow: /\n';
const NO_SALE = `${OPEN}Disallow: /sale/\n`;
const CHALLENGE = { status: 403, headers: { 'cf-mitigated': 'challenge' } };

function travel(milliseconds: number) {
  vi.setSystemTime(Date.now() + milliseconds);
  onTestFinished(() => void vi.useRealTimers());
}

describe('what is reported', () => {
  test('the statuses, and each change once', async () => {
    const site = await watch(OPEN);
    const statuses = [];
    for (const route of [
      OPEN,
      `# Tidied\n${OPEN}Disallow: /cart/x\n`,
      NO_SALE,
      NO_SALE,
      503,
      503,
    ]) {
      site.serve(route);
      statuses.push((await site.command()).status);
    }
    expect(statuses).toEqual([0, 0, 1, 0, 2, 2]);
    expect(site.files()).toHaveLength(4);
  });

  test('most harmful first, each with an example', async () => {
    const site = await watch(OPEN, OPEN, OPEN, OPEN, OPEN, OPEN);
    const config = {
      environments: {
        production: {
          site: site.origins[2],
          expect: [{ agents: ['Googlebot'], allowUnder: ['/sale/'] }],
        },
      },
    };
    await site.run({ config });
    site.serve(NO_SALE, '<!doctype html><p>Hi', NO_SALE, 404, 500, CLOSED);
    const result = await site.run({ config, urls: [`${site.origins[0]}/sale/a`] });
    expect(
      result.changes.map(({ site: origin, events }) => [
        site.origins.indexOf(origin),
        events[0].code,
      ]),
    ).toEqual([
      [5, 'search-shut-out'],
      [4, 'outage'],
      [0, 'urls-blocked'],
      [2, 'urls-blocked'],
      [3, 'file-gone'],
      [1, 'lint-error'],
    ]);
    expect(result.changes[2].events[0].data).toMatchObject({ example: `${site.origins[0]}/sale/` });
    expect(result.changes[3].events[1].code).toBe('expectation-failed');
    const again = await site.run({ config });
    expect(again.changes).toEqual([]);
    expect(again.sites.map(({ standing }) => standing[0]?.code)).toEqual([
      undefined,
      undefined,
      'expectation-failed',
      'file-gone',
      'outage',
      'search-shut-out',
    ]);
  });

  test.each([
    [OPEN, `${OPEN}\nUser-agent: GPTBot\nDisallow: /\n`, ['shut-out'], 'changed'],
    [OPEN, `${CLOSED}Allow: /about\n`, ['home-blocked', 'urls-blocked'], 'changed'],
    [
      `${OPEN}Content-Signal: ai-train=no\n`,
      `${OPEN}Content-Signal: ai-train=yes\n`,
      ['preference-changed'],
      'changed',
    ],
    [OPEN, `${OPEN}Crawl-delay: 5\n`, ['settings-changed'], 'changed'],
    [OPEN, `${OPEN}Sitemap: https://a.example/s.xml\n`, ['no-effect'], 'unchanged'],
    ['<html><p>One', '<html><p>Two', ['no-effect'], 'unchanged'],
    [OPEN, '<!doctype html><p>Welcome', ['lint-error', 'urls-opened'], 'changed'],
    [OPEN, CHALLENGE, ['no-answer'], 'no-answer'],
    [404, OPEN, ['urls-blocked'], 'changed'],
    [404, 410, ['no-effect'], 'unchanged'],
    [503, OPEN, ['recovered', 'first-seen'], 'changed'],
  ])('%j to %j', async (before, after, expected, status) => {
    const site = await watch(before);
    await site.run();
    site.serve(after);
    const result = await site.run();
    expect([codes(result), result.status]).toEqual([expected, status]);
    expect(codes(await site.run())).toEqual([]);
  });

  test("an outage is told once at each of Google's stages, and the file then compared with the last good one", async () => {
    const site = await watch(OPEN);
    await site.run();
    const stages = [];
    for (const [hours, route] of [
      [1, 503],
      [5, reset],
      [8, 503],
      [24, 503],
      [720, 503],
    ] as const) {
      travel(hours * HOUR);
      site.serve(route);
      const { changes, status } = await site.run();
      expect(status).toBe('no-answer');
      stages.push(changes[0]?.events[0].message);
    }
    expect(stages).toEqual([
      expect.stringContaining('first 12 hours'),
      undefined,
      expect.stringMatching(/13 hours ago. After 12 hours/),
      undefined,
      expect.stringMatching(/31 days ago. After 30 days/),
    ]);
    site.serve(NO_SALE);
    expect(codes(await site.run())).toEqual(['urls-blocked', 'recovered']);
  });

  test.each([503, 404, reset, CLOSED])(
    'a blip of %s is neither told nor recorded',
    async (blip) => {
      const site = await watch(OPEN);
      await site.run();
      const answers = [blip, OPEN];
      const routes = site.servers[0].routes;
      Object.defineProperty(routes, '/robots.txt', { get: () => answers.shift() });
      expect(await site.run()).toMatchObject({ status: 'unchanged', changes: [] });
      expect([answers, site.files().length]).toEqual([[], 1]);
    },
  );

  test('counts the URLs that flip, site by site', async () => {
    const site = await watch(OPEN, OPEN);
    const urls = [
      '/sale/a',
      `${site.origins[0]}/sale/b`,
      `${site.origins[0]}/new`,
      `${site.origins[1]}/sale/c`,
      'https://other.example/sale/',
    ];
    writeFileSync(join(site.cwd, 'urls'), urls.join('\n'));
    await site.run();
    site.serve(NO_SALE);
    const { stdout, stderr } = await site.command('--urls', 'urls');
    expect(stdout).toContain('2 of your 3 URLs get another verdict.');
    expect(stderr).toContain('1 URL of --urls');
  });

  test('the command reads robotwise.yaml, and says whose expectations it could not check', async () => {
    const site = await watch(CLOSED);
    writeFileSync(
      join(site.cwd, 'robotwise.yaml'),
      `environments:\n  staging:\n    site: ${site.origins[0]}\n    closed: true\n  preview:\n    site: https://preview.example\n    closed: true\n`,
    );
    expect(await site.command()).toMatchObject({
      status: 0,
      stderr: expect.stringContaining('preview'),
    });
    site.serve(OPEN);
    expect(await site.command()).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('staging expects'),
    });
  });
});

describe('conditional requests', () => {
  const tagged =
    (body: string, etag: string): Handler =>
    (request, response) =>
      request.headers['if-none-match'] === etag
        ? response.writeHead(304).end()
        : response.writeHead(200, { etag }).end(body);

  test('use the newest tag, though the same file is not recorded again', async () => {
    const site = await watch(tagged(OPEN, '"1"'));
    for (const tag of ['"1"', '"1"', '"2"', '"2"']) {
      site.serve(tagged(OPEN, tag));
      expect((await site.run({ homePage: false })).status).toBe('unchanged');
    }
    expect(site.servers[0].requests.map(({ headers }) => headers['if-none-match'])).toEqual([
      undefined,
      '"1"',
      '"1"',
      '"2"',
    ]);
    expect(site.files()).toHaveLength(1);
  });

  test('do not believe a 304 from another file', async () => {
    const site = await watch(tagged(OPEN, '"1"'));
    await site.run();
    site.servers[0].routes['/other'] = tagged(CLOSED, '"1"');
    site.serve(redirect('/other'));
    expect(codes(await site.run())[0]).toBe('search-shut-out');
  });

  test('find within a day a file that was rolled back to an older date', async () => {
    const dated =
      (body: string, date: string): Handler =>
      (request, response) =>
        Date.parse(request.headers['if-modified-since'] ?? '') >= Date.parse(date)
          ? response.writeHead(304).end()
          : response.writeHead(200, { 'last-modified': new Date(date).toUTCString() }).end(body);
    const site = await watch(dated(OPEN, '2020-02-01'));
    await site.run({ homePage: false });
    await site.run({ homePage: false });
    expect(site.servers[0].requests[1].headers['if-modified-since']).toBeDefined();
    site.serve(dated(CLOSED, '2020-01-01'));
    travel(24 * HOUR);
    expect((await site.run()).status).toBe('changed');
  });
});

describe('no alert is lost', () => {
  test.each([500, 302])(
    'a post that gets %i is tried again, and the URL is neither shown nor stored',
    async (failure) => {
      const [site, hook] = [await watch(OPEN), await receiver()];
      await site.run({ webhook: hook.url });
      site.serve(NO_SALE);
      hook.status = failure;
      const failed = await site.command('--webhook', hook.url, '--format', 'json');
      expect(failed.status).toBe(2);
      expect(
        failed.stdout + failed.stderr + readFileSync(join(site.archive, '.monitor.json')),
      ).not.toContain('SECRET');
      hook.status = 200;
      expect(
        (await robotwise(site.args, { cwd: site.cwd, env: { ROBOTWISE_WEBHOOK: hook.url } }))
          .status,
      ).toBe(0);
      await site.run({ webhook: hook.url });
      expect(hook.accepted).toMatchObject([
        { text: expect.stringContaining('/sale/'), events: [{ code: 'urls-blocked' }] },
      ]);
    },
  );

  test("a site's text mentions nobody", async () => {
    const [site, hook] = [await watch(OPEN), await receiver()];
    await site.run();
    site.serve(`${OPEN}Disallow: /<!channel>@everyone<https://x.example|y>\n`);
    await site.run({ webhook: hook.url });
    expect(hook.accepted[0].text).toContain('channel');
    expect(hook.accepted[0].text).not.toMatch(/[<>]|@everyone/);
  });

  test('after a failure between recording and reporting, even if the site has changed back', async () => {
    const site = await watch(OPEN);
    await site.run();
    // As where the archive came from a survey.
    rmSync(join(site.archive, '.monitor.json'));
    site.serve(CLOSED);
    await expect(
      site.run({ onFindings: () => Promise.reject(new Error('Killed.')) }),
    ).rejects.toThrow('Killed.');
    expect(site.files()).toHaveLength(2);
    site.serve(OPEN);
    expect(codes(await site.run())).toEqual(
      expect.arrayContaining(['search-shut-out', 'urls-opened']),
    );
    expect(codes(await site.run())).toEqual([]);
  });

  test('after a kill during the post', async () => {
    const [site, hook, silent] = [
      await watch(OPEN),
      await receiver(),
      await serve({ '*': () => {} }),
    ];
    await site.run();
    site.serve(CLOSED);
    const child = spawn(process.execPath, [COMMAND, ...site.args, '--webhook', silent.origin], {
      cwd: site.cwd,
    });
    await vi.waitFor(() => expect(silent.requests).toHaveLength(1), { timeout: 20_000 });
    child.kill('SIGKILL');
    await once(child, 'exit');
    // The lock would take ten seconds to go stale.
    rmSync(join(site.archive, '.monitor.json.lock'), { recursive: true });
    expect((await site.run({ webhook: hook.url })).webhook).toEqual({
      posted: 1,
      waiting: 0,
      failure: null,
    });
    expect(hook.accepted[0].events[0].code).toBe('search-shut-out');
  });

  test('a disk that takes no more still alerts, fails the run and leaves the archive whole', async () => {
    const [site, hook] = [await watch(OPEN), await receiver()];
    await site.run();
    site.serve(NO_SALE);
    const script = ['-c', 'trap "" XFSZ; ulimit -f 0; exec "$@"', 'sh', process.execPath, COMMAND];
    const full = await runProgram('bash', [...script, ...site.args, '--webhook', hook.url], {
      cwd: site.cwd,
    });
    expect(full).toMatchObject({ status: 2, stderr: expect.stringContaining('Cannot write') });
    expect(hook.accepted).toHaveLength(1);
    expect(await history(site.origins[0], { archive: site.archive })).toMatchObject({
      damaged: 0,
      versions: [{}],
    });
    expect(codes(await site.run())).toEqual(['urls-blocked']);
  });

  test('nor does a report that cannot be written', async () => {
    const [site, hook] = [await watch(OPEN), await receiver()];
    await site.run();
    site.serve(NO_SALE);
    const script = ['-c', 'exec "$@" > /dev/full', 'sh', process.execPath, COMMAND];
    const full = await runProgram('bash', [...script, ...site.args, '--webhook', hook.url], {
      cwd: site.cwd,
    });
    expect(full).toMatchObject({ status: 2, stderr: expect.stringContaining('Cannot write') });
    expect(hook.accepted).toHaveLength(1);
    expect(codes(await site.run())).toEqual(['urls-blocked']);
  });

  test('two runs at once report and record a change once', async () => {
    const site = await watch(OPEN);
    await site.run();
    site.serve(NO_SALE);
    const runs = await Promise.all([site.command(), site.command()]);
    expect(runs.map(({ status }) => status).sort()).toEqual([0, 1]);
    expect(site.files()).toHaveLength(2);
  });
});

test.each([{ webhook: 'ftp://SECRET' }, { urls: '/a' }, { archiv: 'x' }, { archive: 'x.warc.gz' }])(
  '%j throws',
  async (options) => {
    const error = await monitor(['127.0.0.1:1'], { archive: scratch(), ...options }).catch(
      (thrown) => thrown,
    );
    expect(error.code).toBe('bad-option');
    expect(error.message).not.toContain('SECRET');
  },
);

test('a site that is closed when first seen is named, with status 0', async () => {
  const { command, origins } = await watch(CLOSED, OPEN);
  const { status, stdout } = await command();
  expect(stdout).toContain('1 site is closed to Google or Bing.');
  expect(origins.map((origin) => stdout.includes(origin))).toEqual([true, false]);
  expect(status).toBe(0);
});

test('an outage from the start that ends in a closed file is not posted as good news', async () => {
  const [site, hook] = [await watch(503), await receiver()];
  await site.run();
  site.serve(CLOSED);
  await site.run({ webhook: hook.url });
  expect(hook.accepted.at(-1)?.events[0].code).toBe('search-shut-out');
});

test("the examples from the user's URLs hold no secret", async () => {
  const site = await watch(OPEN);
  await site.run();
  site.serve(NO_SALE);
  const result = await site.run({ urls: ['/sale/?page=2&token=hunter2'] });
  expect(result.changes[0].urls?.changes[0].examples).toEqual(['/sale/?page=2&token=…']);
  expect(JSON.stringify(result)).not.toContain('hunter2');
});

test('a list of over 100,000 sites is refused before any is fetched', async () => {
  const { archive } = await watch(OPEN);
  const sites = Array.from(
    { length: 100_001 },
    (_, at) => `http://127.1.${at % 2}.1:${1 + (at >> 1)}`,
  );
  const run = monitor(sites, { archive, signal: AbortSignal.abort() });
  await expect(run).rejects.toThrow('at most 100,000');
});

test('the archive is indexed with progress, and where the caller says', async () => {
  const site = await watch(OPEN);
  await site.run();
  const [index, onIndexing] = [join(site.cwd, 'index'), vi.fn()];
  expect((await site.run({ index, onIndexing })).status).toBe('unchanged');
  expect(onIndexing).toHaveBeenCalled();
  expect(readdirSync(index)).not.toEqual([]);
  site.serve(CLOSED);
  expect((await site.command('--index', 'index')).status).toBe(1);
  expect((await site.command('--index', 'index')).status).toBe(0);
});

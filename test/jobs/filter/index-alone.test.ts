import { cpSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { openArchive } from '../../../src/entries/archive.ts';
import { robotwise, scratch } from '../../support/command.ts';
import { jsonLines, packed, response } from '../../support/warc.ts';
import { ARCHIVE, filtered, manyRows } from './support.ts';

/** A copy of an archive's index. The archive and the first index are gone. */
async function indexOf(files: Record<string, string | Uint8Array>) {
  const [folder, index, copy] = [scratch(files), scratch(), scratch()];
  await (await openArchive(folder, { index })).close();
  cpSync(index, copy, { recursive: true });
  for (const path of [folder, index]) rmSync(path, { recursive: true });
  return copy;
}

async function expectSameAsArchive(
  files: Record<string, string | Uint8Array>,
  urls: string[],
  options = {},
) {
  const run = async (robots: string) => {
    const { kept, dropped } = await filtered({ list: urls.join('\n') }, { ...options, robots });
    return { kept, dropped: dropped.map(({ file, ...rest }) => rest) };
  };
  const expected = await run(scratch(files));
  expect(await run(await indexOf(files))).toEqual(expected);
  return expected;
}

it('gives the verdicts and the deciding lines of the whole files', async () => {
  const line = fc.constantFrom(
    ...['*', 'CCBot', 'gptbot/1.0', 'Googlebot', '__usage_ai-training'].map(
      (name) => `User-agent: ${name}`,
    ),
    ...[
      'Disallow: /',
      'Disallow: /a # why',
      'disalow /b',
      'Allow: /a',
      'Disallow:',
      'Disallow: /\xe9',
      'Disallow: /\xc3\xa9',
    ],
    ...[
      'Content-Signal: ai-train=no',
      'Content-Usage: /b train-ai=n',
      'Content-Signal: /a ai-train=yes',
      'License: https://a.example/l',
    ],
    ...[
      '',
      '# license',
      'Sitemap: /s',
      'Crawl-delay: 1',
      '<p>',
      '\xef\xbb\xbfDisallow: /c',
      '\0',
      `#${'x'.repeat(5000)}`,
    ],
  );
  const file = fc
    .tuple(
      fc.constantFrom('', '\xef\xbb\xbf'),
      fc.array(line, { maxLength: 12, size: 'max' }),
      fc.constantFrom('\n', '\r\n', '\r'),
    )
    .map(([mark, lines, end]) => Buffer.from(mark + lines.join(end), 'latin1'));
  await fc.assert(
    fc.asyncProperty(
      fc.array(file, { minLength: 50, maxLength: 50 }),
      fc.constantFrom(undefined, 'ai-train'),
      async (bodies, use) => {
        const urls = bodies.flatMap((_, at) =>
          ['a', 'b', 'c', '%E9', '%C3%A9'].map((path) => `https://s${at}.example/${path}`),
        );
        const archive = packed(...bodies.map((body, at) => response(`s${at}.example`, { body })));
        await expectSameAsArchive({ 'a.warc.gz': archive }, urls, {
          use,
          agents: ['GPTBot', 'CCBot', 'Googlebot', '__usage_ai-training'],
        });
      },
    ),
    { numRuns: 12, endOnFailure: true },
  );
});

it('reads every kind of record as the archive does', async () => {
  const body = 'User-agent: *\nDisallow: /a\n';
  const fields = { 'WARC-Payload-Digest': 'sha1:A' };
  const records = {
    packed: [{ body: gzipSync(body), headers: { 'Content-Encoding': 'gzip' } }],
    chunked: [{ body: `1b\r\n${body}\r\n0\r\n\r\n`, headers: { 'Transfer-Encoding': 'chunked' } }],
    revisit: [{ body, fields }, { body: '' }, { type: 'revisit', fields }],
    unmodified: [{ body }, { status: 304 }],
    moved: [{ status: 302, headers: { location: 'https://packed.example/robots.txt' } }],
    large: [{ body: `${body}${'#\n'.repeat(260_000)}Disallow: /b\n` }],
    cut: [{ body, fields: { 'WARC-Truncated': 'length' } }],
    loop: [{ status: 302, headers: { location: '/robots.txt', 'set-cookie': 'a=1' } }],
    challenge: [{ status: 403, headers: { 'cf-mitigated': 'challenge' } }],
    partial: [{ status: 206, body }],
    forbidden: [{ status: 403, body }],
  };
  const files = {
    'a.warc': Buffer.concat(
      Object.entries(records).flatMap(([name, all]) =>
        all.map((each) => response(`${name}.example`, each)),
      ),
    ),
    'b.jsonl.gz': gzipSync(
      jsonLines({ url: 'row.example', text: body }, { url: 'failed.example', status: 0 }),
    ),
    'saved.example.txt': body,
    'error.example.txt': '<html><title>503 Service Unavailable</title>',
  };
  const urls = [...Object.keys(records), 'row', 'failed', 'saved', 'error', 'absent'].flatMap(
    (name) => ['a', 'b'].map((path) => `https://${name}.example/${path}`),
  );
  const { dropped } = await expectSameAsArchive(files, urls);
  expect(dropped.filter(({ reason }) => reason === 'blocked')).toHaveLength(8);
});

it('finishes a folder that was begun with the archive, on several threads', async () => {
  const rows = manyRows(9);
  const cwd = scratch({ 'robots.warc.gz': ARCHIVE, 'in/1': rows.all, 'in/2': rows.all });
  const run = (robots: string, more: string) =>
    robotwise(
      ['filter', 'in', '--robots', robots, '--out', 'out', '--agent', 'CCBot', ...more.split(' ')],
      { cwd },
    );
  await run('robots.warc.gz', '--shard 1/2');
  expect((await run(await indexOf({ 'other-name.warc.gz': ARCHIVE }), '--threads 2')).status).toBe(
    0,
  );
  expect(['out/1', 'out/2'].map((name) => readFileSync(join(cwd, name), 'utf8'))).toEqual([
    rows.kept,
    rows.kept,
  ]);
  expect((await run(await indexOf({ 'a.example': '' }), '--threads 1')).stderr).toMatch(
    /another value of "archive"/,
  );
});

it('refuses an index that is not whole, and is no archive to other jobs', async () => {
  const index = await indexOf({ 'a.warc.gz': ARCHIVE });
  await expect(openArchive(index)).rejects.toMatchObject({ code: 'not-an-archive' });
  const database = join(index, 'index-4.mdb');
  truncateSync(database, statSync(database).size / 2);
  const run = (options: object) => filtered({ list: 'https://shop.example/cart' }, options);
  await expect(run({ robots: index })).rejects.toMatchObject({ code: 'unusable-index' });
  // With the archive at hand, it is built again.
  expect((await run({ index })).summary.reasons.blocked).toBe(1);
});

const CLOSED_LATER = {
  'old.jsonl.gz': gzipSync(jsonLines({ url: 'a.example', time: '2024-01-01', text: '' })),
  'new.jsonl': jsonLines({
    url: 'a.example',
    time: '2025-01-01',
    text: 'User-agent: *\nDisallow: /',
  }),
};
const LIST = { list: 'https://a.example/\n' };

it('is still an index beside a file of checksums, and never an archive', async () => {
  const robots = join(scratch(), 'index');
  cpSync(await indexOf(CLOSED_LATER), robots, { recursive: true });
  writeFileSync(join(robots, 'SHA256SUMS'), 'ab  index-4.mdb\n');
  expect((await filtered(LIST, { robots })).dropped).toMatchObject([{ reason: 'blocked' }]);
  const failure = (path: string) => expect(filtered(LIST, { robots: path })).rejects;
  await failure(join(robots, '..')).toMatchObject({ code: 'empty-archive' });
  rmSync(join(robots, 'index-4.mdb'));
  await failure(robots).toMatchObject({ code: 'unusable-index' });
});

it('may be kept inside its archive', async () => {
  const robots = scratch(CLOSED_LATER);
  for (let run = 0; run < 2; run++) {
    const { summary } = await filtered(LIST, { robots, index: join(robots, 'index') });
    expect(summary).toMatchObject({ reasons: { blocked: 1 }, archive: { records: 2 } });
  }
});

it('gives shards one report, though each has its own copy', async () => {
  const cwd = scratch({ 'in/1.txt': LIST.list, 'in/2.txt': LIST.list });
  for (const shard of ['1/2', '2/2']) {
    const flags = ['--robots', await indexOf(CLOSED_LATER), '--shard', shard, '--dropped', 'lost'];
    await robotwise(['filter', 'in', '--agent', 'CCBot', ...flags], { cwd });
  }
  expect(readFileSync(join(cwd, 'lost'), 'utf8').trim().split('\n')).toHaveLength(2);
});

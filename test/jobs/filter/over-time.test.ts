import { join } from 'node:path';
import fc from 'fast-check';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, it } from 'vitest';
import { scratch } from '../../support/command.ts';
import { jsonLines, packed, response, type Stored } from '../../support/warc.ts';
import { filtered } from './support.ts';

const ORIGINS = ['https://', 'http://', 'https://www.', 'http://www.'].map(
  (each) => `${each}a.example`,
);
const PATHS = ['/a', '/b', '/c'];
const dayText = (day: number) => `2025-01-1${day}T12:00:00Z`;

/** A file that refuses these paths, a status, or a bot challenge. */
type Said = string[] | number | 'challenge';
const said = fc.oneof(
  fc.subarray(PATHS),
  fc.constantFrom<Said>(401, 403, 404, 410, 429, 451, 503, 'challenge'),
);
const day = fc.integer({ min: 1, max: 5 });
const answer = fc.record({
  origin: fc.constantFrom(...ORIGINS),
  isTdmrep: fc.constantFrom(false, false, true),
  hasDot: fc.boolean(),
  isRedirected: fc.boolean(),
  day,
  said,
});
type Answer = typeof answer extends fc.Arbitrary<infer Value> ? Value : never;

function recordsOf({ origin, isTdmrep, hasDot, isRedirected, day, said }: Answer, at: number) {
  const url = `${origin}${hasDot ? '.' : ''}${isTdmrep ? '/.well-known/tdmrep.json' : '/robots.txt'}`;
  const stored: Stored = { date: dayText(day) };
  if (said === 'challenge') stored.body = '<html>Request unsuccessful. Incapsula incident ID: 1';
  else if (typeof said === 'number') stored.status = said;
  else if (isTdmrep)
    stored.body = JSON.stringify(said.map((location) => ({ location, 'tdm-reservation': 1 })));
  else
    stored.body = `# ${at}\nUser-agent: CCBot\n${said.map((path) => `Disallow: ${path}\n`).join('')}`;
  if (!isRedirected) return [response(url, stored)];
  const location = `https://files.example/${at}`;
  return [
    response(url, { date: stored.date, status: 301, headers: { location } }),
    response(location, stored),
  ];
}

/** The reference: the paths that an origin refuses on a day, or undefined if that is not known. */
function refused(answers: Answer[], origin: string, isTdmrep: boolean, day: number, ever: boolean) {
  const history = answers
    .filter((each) => each.origin === origin && each.isTdmrep === isTdmrep && each.day <= day)
    .sort((a, b) => a.day - b.day)
    .map(({ said }) => (said === 404 || said === 410 ? [] : said));
  const files = history.filter((each) => Array.isArray(each));
  if (files.length > 0) return ever ? files.flat() : files.at(-1);
  return [401, 403, 451].includes(history.at(-1) as number) ? [] : undefined;
}

it('keeps a row only if the files that bind at its time allow it', async () => {
  const options = fc.record({
    unknown: fc.constantFrom('drop' as const, 'keep' as const),
    use: fc.constantFrom(undefined, 'ai-train' as const),
    ever: fc.boolean(),
    isOnDisk: fc.boolean(),
  });
  const rows = ORIGINS.flatMap((origin) =>
    [0, 1, 2, 3, 4, 5, null].flatMap((day) =>
      PATHS.map((path) => ({
        origin,
        path,
        day,
        url: origin + (day === 3 ? '.' : '') + path,
        date: day === null ? 'never' : dayText(day),
      })),
    ),
  );
  await fc.assert(
    fc.asyncProperty(
      fc.array(answer, { maxLength: 10, size: 'max' }),
      options,
      fc.oneof(day, fc.constantFrom(undefined, 'own' as const, 'own' as const)),
      async (answers, { isOnDisk, ...options }, at) => {
        const records = [response('other.example', ''), ...answers.flatMap(recordsOf)];
        const robots = join(scratch({ 'a.warc.gz': packed(...records) }), 'a.warc.gz');
        const expected = rows.filter(({ origin, path, day }) => {
          const ask = (site: string, isTdmrep: boolean) =>
            refused(
              answers,
              site,
              isTdmrep,
              (at === 'own' ? day : at) ?? 9,
              options.ever || (at === 'own' && day === null),
            );
          const isKnown = ask(origin, false) !== undefined;
          if (!isKnown && options.unknown === 'drop') return false;
          const otherScheme = ORIGINS[ORIGINS.indexOf(origin) ^ 1] as string;
          const reserved = (site: string) => ask(site, true) ?? ask(otherScheme, true);
          return (isKnown ? [origin] : ORIGINS).every(
            (site) =>
              !ask(site, false)?.includes(path) && !(options.use && reserved(site)?.includes(path)),
          );
        });
        const { kept, dropped, summary } = await filtered(
          { 'rows.jsonl': jsonLines(...rows) },
          {
            ...options,
            robots,
            index: isOnDisk && scratch(),
            ...(at === 'own'
              ? { atColumn: 'date' }
              : { at: at ? new Date(dayText(at)) : undefined }),
          },
        );
        expect(kept).toBe(jsonLines(...expected));
        expect([summary.kept, dropped.length]).toEqual([
          expected.length,
          rows.length - expected.length,
        ]);
      },
    ),
    { numRuns: 100 },
  );
});

const CLOSED = 'User-agent: *\nDisallow: /\n';

it("keeps the last good file of a redirect's target in force", async () => {
  const robots = scratch({
    'a.warc.gz': packed(
      response('a.example', { status: 301, headers: { location: 'https://b.example/robots.txt' } }),
      response('b.example', CLOSED),
      response('b.example', { status: 403, date: '2026-06-01' }),
    ),
  });
  const { dropped } = await filtered({ list: 'https://a.example/\n' }, { robots });
  expect(dropped).toMatchObject([{ reason: 'blocked' }]);
});

it("names a twin's file or a tdmrep.json where it decides", async () => {
  const text = '[{"location":"/","tdm-reservation":1}]';
  const table = jsonLines(
    { url: 'https://www.a.example', text: CLOSED },
    { url: 'b.example', text: '' },
    { url: 'b.example/.well-known/tdmrep.json', text },
  );
  const { dropped } = await filtered(
    { list: 'http://a.example/\nhttps://b.example/\n' },
    {
      robots: scratch({ 'a.jsonl': table }),
      unknown: 'keep',
      agents: ['CCBot', '__usage_ai-training'],
    },
  );
  expect(dropped).toMatchObject([
    { reason: 'blocked', line: 2, source: 'https://www.a.example/robots.txt' },
    { reason: 'refused', source: 'https://b.example/.well-known/tdmrep.json' },
  ]);
});

// The shop was closed from 2020, and opened at the start of 2026.
const PAGE = 'https://shop.example/page';
const DATES = [
  '2025-12-31',
  '20260101',
  '1 Jan 2026',
  '2026-01-01T00:30:00+02:00',
  '1767225600',
  '03/04/2026',
  '',
];

it.each([
  ['a.jsonl', jsonLines(...DATES.map((date) => ({ url: PAGE, meta: { date } }))), 'meta.date'],
  ['lists.jsonl', jsonLines(...DATES.map((date) => ({ url: [PAGE, PAGE], date }))), 'date'],
  ['a.csv', `url;Fetched\r\n${DATES.map((date) => `${PAGE};"${date}"\r\n`).join('')}`, 'fetched'],
])('reads the dates of %s, and counts the rows that have none', async (name, text, atColumn) => {
  const { summary, dropped } = await filtered({ [name]: text }, { atColumn });
  const header = Number(name === 'a.csv');
  expect([dropped.map(({ at }) => at - header), summary.undated]).toEqual([[1, 4, 6, 7], 2]);
  await expect(filtered({ [name]: text }, { atColumn: 'when' })).rejects.toMatchObject({
    code: 'no-date-field',
  });
});

it("reads Parquet's timestamps", async () => {
  const columnData = [
    { name: 'url', data: [PAGE, PAGE, PAGE] },
    { name: 'date', data: [new Date('2025-06-01'), new Date('2026-06-01'), null] },
  ];
  const file = new Uint8Array(parquetWriteBuffer({ columnData }));
  const { dropped } = await filtered({ 'a.parquet': file }, { atColumn: 'date', columns: ['url'] });
  expect(dropped.map(({ at }) => at)).toEqual([1, 3]);
});

it('stops at a name that looks misspelt, unless it has a version', async () => {
  const run = (name: string) => filtered({ list: 'https://shop.example/\n' }, { agents: [name] });
  await expect(run('CCBot, GTPBot')).rejects.toMatchObject({
    code: 'misspelt-crawler',
    data: { meant: 'GPTBot' },
  });
  for (const name of ['GTPBot/1.0', 'KestrelBot']) expect((await run(name)).summary.kept).toBe(1);
});

const EARLIER = { url: 'a.example', time: '2024-01-01', status: 200, text: CLOSED };
const later = (row: object) => ({ url: 'a.example', time: '2025-01-01', status: 200, ...row });

it.each([
  ['an error page', later({ text: '<html><title>403 Forbidden</title></html>' }), 0],
  ['an outage page', later({ text: '<h1>Service Unavailable</h1>' }), 0],
  ['an empty 202', later({ status: 202, text: '' }), 0],
  ['no status and no text', later({ status: null, text: '' }), 0],
  [
    'a 503 in the metadata',
    { url: 'a.example', text: '', metadata: { status: 503, date: '2025-01-01' } },
    0,
  ],
  [
    'an older date in the metadata',
    { url: 'a.example', text: '', meta: '{"date":"2020-01-01"}' },
    0,
  ],
  ['a page that says 404', later({ text: '<html><title>404 Not Found</title></html>' }), 1],
  ['an empty file', later({ text: '', metadata: { status: 'published' } }), 1],
])('after a closed file and %s, keeps the same rows with either index', async (_, row, kept) => {
  const robots = scratch({ 'a.jsonl': jsonLines(EARLIER, row) });
  for (const index of [false as const, scratch()]) {
    const { summary } = await filtered({ list: 'https://a.example/\n' }, { robots, index });
    expect([summary.kept, summary.reasons.blocked]).toEqual([kept, 1 - kept]);
  }
});

it('files an answer under its most exact column', async () => {
  const table = jsonLines(
    { domain: 'a.example', fqdn: 'blog.a.example', text: CLOSED },
    { domain: 'a.example', metadata: { url: 'https://shop.a.example/robots.txt' }, text: CLOSED },
  );
  const { kept } = await filtered(
    { list: 'https://blog.a.example/\nhttps://shop.a.example/\nhttps://a.example/\n' },
    { robots: scratch({ 'a.jsonl': table }), unknown: 'keep' },
  );
  expect(kept).toBe('https://a.example/\n');
});

it('obeys a tdmrep.json that is saved in a folder named by host', async () => {
  const robots = scratch({
    'a.example/robots.txt': '',
    'a.example/.well-known/tdmrep.json': '[{"location":"/","tdm-reservation":1}]',
  });
  const { dropped } = await filtered({ list: 'https://a.example/\n' }, { robots, use: 'ai-train' });
  expect(dropped).toMatchObject([{ reason: 'refused' }]);
});

it('takes a placeholder for no date, and counts the answers that have none', async () => {
  const rows = jsonLines({ url: 'https://a.example/', date: '1970-01-01T00:00:00Z' });
  const robots = scratch({ 'a.jsonl': jsonLines(EARLIER, { url: 'b.example', text: '' }) });
  const options = { robots, atColumn: 'date', unknown: 'keep' as const };
  const { summary } = await filtered({ 'rows.jsonl': rows }, options);
  expect(summary).toMatchObject({ kept: 0, undated: 1, archive: { undated: 1 } });
});

it.each(['CCBot;GPTBot', 'CCBot GPTBot', 'CCBot/GPTBot', 'CCBot | GPTBot'])(
  'reads %s as two crawlers',
  async (names) => {
    const { dropped } = await filtered(
      { list: 'https://shop.example/blog\n' },
      { agents: [names] },
    );
    expect(dropped).toMatchObject([{ crawler: 'GPTBot' }]);
  },
);

it.each([
  ['Googlebot-Extended', 'Google-Extended'],
  ['Google-Extend', 'Google-Extended'],
  ['Applebot-Extend', 'Applebot-Extended'],
])('stops at %s', async (name, meant) => {
  await expect(filtered({ list: `${PAGE}\n` }, { agents: [name] })).rejects.toMatchObject({
    data: { meant },
  });
});

import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { openArchive } from '../../../src/entries/archive.ts';
import { scratch } from '../../support/command.ts';
import { jsonLines, packed, response } from '../../support/warc.ts';

const FILE = 'User-agent: *\nDisallow: /a\n';

async function opened(files: Record<string, string | Uint8Array>, name = '') {
  const archive = await openArchive(join(scratch(files), name));
  onTestFinished(() => archive.close());
  return archive;
}

it('skips a plain record that is cut at any byte, and reads those written after it', async () => {
  const cut = response('cut.example', FILE.repeat(14));
  const wrong: number[] = [];
  // With a line end or two missing, a record is still whole.
  for (let size = 1; size < cut.length - 4; size++) {
    const after = ['a', 'b'].map((host) => response(`${host}.example`, FILE));
    const archive = await opened({ 'a.warc': Buffer.concat([cut.subarray(0, size), ...after]) });
    const origins = [...archive.origins()].join();
    if (origins !== 'https://a.example,https://b.example' || archive.damaged !== 1)
      wrong.push(size);
    await archive.close();
  }
  expect(wrong).toEqual([]);
}, 60_000);

it.each(['shop.example', 'shop.example.'])(
  'answers for a host with or without its trailing dot, where it stores %s',
  async (stored) => {
    const archive = await opened({ 'a.warc': response(stored, FILE) });
    for (const site of [
      'https://shop.example',
      'https://SHOP.example.:443',
      'https://shop.example%2E',
    ]) {
      const answers = [await archive.at(site), ...(await archive.versions(site))];
      const verdicts = answers.map((each) => each?.robots?.isAllowed(`${site}/a`, 'GPTBot'));
      expect(verdicts).toEqual([false, false]);
    }
  },
);

it('takes no record from a body that its digest vouches for', async () => {
  const body = response('forged.example', '').subarray(0, -4);
  const block = Buffer.concat([Buffer.from('HTTP/1.1 200 X\r\n\r\n'), body]);
  const hex = createHash('sha1').update(block).digest('hex');
  const base32 = [...BigInt(`0x${hex}`).toString(32).padStart(32, '0')]
    .map((digit) => 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567'[Number.parseInt(digit, 32)])
    .join('');
  for (const digest of [hex, base32]) {
    const fields = { 'WARC-Block-Digest': `sha1:${digest}` };
    const archive = await opened({ 'a.warc': response('a.example', { body, fields }) });
    expect([...archive.origins()]).toEqual(['https://a.example']);
  }
});

it('reads WARC fields as careless writers spell them', async () => {
  vi.stubEnv('TZ', 'Asia/Tokyo');
  onTestFinished(() => void vi.unstubAllEnvs());
  const fields = { 'WARC-Date': '2026-01-01T00:00:00' };
  const archive = await opened({
    'a.warc.gz': packed(
      response('a.example', { status: 301, headers: { location: '/r%c3%a9' }, fields }),
      response('https://a.example/r%C3%A9', { body: FILE, type: 'Response', fields }),
      response('b.example', { body: FILE, fields: { 'WARC-Segment-Number': '1' } }),
    ),
  });
  const answer = await archive.at('a.example');
  expect([answer?.robots?.text, answer?.time]).toEqual([FILE, new Date('2026-01-01')]);
  expect((await archive.at('b.example'))?.robots).toBeNull();
});

it.each([
  [{ error: 'timeout' }, 'unreachable'],
  [{ status: 0 }, 'unreachable'],
  [{ status: -1 }, 'unreachable'],
  [{ statusCode: 503 }, 'unreachable'],
  [{ http_code: 503 }, 'unreachable'],
  [{ status: 404, error: 'Not Found' }, 'missing'],
  [{ error: '' }, 'found'],
])('takes an empty row with %o for %s', async (row, state) => {
  const archive = await opened({
    'a.jsonl': jsonLines(
      { url: 'a.example', text: '', fetchedAt: '2026-02-01', ...row },
      { url: 'a.example', text: FILE, fetchedAt: '2026-01-01' },
    ),
  });
  expect((await archive.at('a.example'))?.report).toMatchObject({ state, size: 0 });
});

it('takes no stray file for a site, and reads on past damaged Parquet', async () => {
  const strays = ['notes.md', 'data.zip', 'a.warc.zst', 'index.db', 'bad.parquet'];
  const files = {
    ...Object.fromEntries(strays.map((name) => [name, 'PAR1'])),
    'shop.md': FILE,
    'b.warc.gz.open': packed(response('b.example', FILE)),
  };
  const archive = await opened(files);
  expect([...archive.origins()].sort()).toEqual(['https://b.example', 'https://shop.md']);
  expect([archive.skipped.length, archive.damaged]).toEqual([strays.length, 1]);
  await expect(opened(files, 'bad.parquet')).rejects.toThrow(/damaged or unusual Parquet/);
});

import { join } from 'node:path';
import { expect, it } from 'vitest';
import { scratch } from '../../support/command.ts';
import { ARCHIVE, filtered } from './support.ts';

const [OPEN, CART] = ['https://shop.example/a', 'https://shop.example/cart'];

it('judges each line of a TSV whose texts start or end with a quote', async () => {
  const rows = [
    `${OPEN}\t"Hello\n`,
    `${CART}\tplain\n`,
    `${OPEN}\tbye"\n`,
    `${OPEN}\t"So" I said\n`,
  ];
  const { kept, dropped } = await filtered({ 'a.tsv': `url\ttext\n${rows.join('')}` });
  expect(kept).toBe(`url\ttext\n${rows.toSpliced(1, 1).join('')}`);
  expect(dropped).toMatchObject([{ at: 3, reason: 'blocked' }]);
});

it('keeps a quoted cell of several lines whole in TSV', async () => {
  const open = `text\turl\n"one\ntwo"\t${OPEN}\n`;
  const { kept, summary } = await filtered({ 'a.tsv': `${open}"three\nfour"\t${CART}\n` });
  expect([kept, summary.read]).toEqual([open, 2]);
});

it('does not take CSV with code in its cells for JSON', async () => {
  const text = `url,text\n${OPEN},"\n${'{\n'.repeat(5)}"\n`;
  expect((await filtered({ 'a.csv': text })).kept).toBe(text);
});

it('finds the sound rows of JSON Lines that are mostly broken', async () => {
  const row = `{"url":"${OPEN}"}\n`;
  const { kept, summary } = await filtered({ 'a.jsonl': `oops\n${row}bad\n` });
  expect([kept, summary.reasons['bad-url']]).toEqual([row, 2]);
});

it("judges rows with Python's NaN, and leaves that word alone in a URL", async () => {
  const row = `{"score": NaN, "q": "\\"", "url": "${OPEN}"}\n`;
  const { kept, dropped } = await filtered({
    a: `${row}{"score": -Infinity, "url": "${CART}/NaN"}\n`,
  });
  expect(kept).toBe(row);
  expect(dropped).toMatchObject([{ reason: 'blocked', url: `${CART}/NaN` }]);
});

it('counts the files of the archive that it could not use', async () => {
  const robots = join(scratch({ 'r/a.warc.gz': ARCHIVE, 'r/b.warc.zst': '(\xb5/\xfd' }), 'r');
  expect((await filtered({ a: OPEN }, { robots })).summary.archive.skipped).toBe(1);
});

it.each([
  ['1,,first', `2,${OPEN},second`],
  ['1,n/a,first', `2,${OPEN},second`],
  ['no url,first', `${OPEN},second`],
  ['oops,first', `${OPEN},second`],
  ['oops', OPEN],
])('takes the row %s for no header', async (first, second) => {
  const { kept, summary, dropped } = await filtered({ 'a.csv': `${first}\n${second}\n` });
  expect([kept, summary.read]).toEqual([`${second}\n`, 2]);
  expect(dropped).toMatchObject([{ at: 1, reason: 'bad-url' }]);
});

it.each(['id,image_url', 'nummer,quelle'])('takes the row %s for a header', async (header) => {
  const text = `${header}\n1,${OPEN}\n`;
  const { kept, summary } = await filtered({ 'a.csv': text });
  expect([kept, summary.read]).toEqual([text, 1]);
});

it('comments and Markdown fences are no rows of JSON Lines', async () => {
  const row = '{"url":"https://shop.example/page"}\n';
  const files = { 'a.jsonl': `\`\`\`json\n# Exported today\n${row}\`\`\`\n` };
  const { summary, kept } = await filtered(files, { unknown: 'keep' });
  expect([summary.read, kept]).toEqual([1, row]);
});

it.each([
  ['lfs-pointer', 'version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 5\n'],
  ['not-rows', 'Entry not found'],
])('takes a failed download for no shard: %s', async (code, text) => {
  await expect(filtered({ 'a.jsonl.gz': text })).rejects.toMatchObject({ code });
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toCsv } from '../../src/site/csv.ts';
import { readUrlList, UrlListReader } from '../../src/site/url-list.ts';

const A = 'https://shop.example/a';
const B = 'https://shop.example/b?x=1,2';

const LISTS = [
  ['one a line', `${A}\n${B}\n`],
  ['CRLF, blanks and comments', `# crawl\r\n\r\n  ${A}  \r\n\r\n${B}`],
  ['CR alone', `${A}\r${B}\r`],
  ['hosts without a scheme', 'shop.example/a\nshop.example/b?x=1,2\n'],
  ['a heading', `URL\n${A}\n"${B}"\n`],
  ['Screaming Frog', `"Internal - All"\n"Address","Canonical"\n"${A}","${B}"\n"${B}","${A}"\n`],
  ['Search Console', `Top pages,Clicks,CTR\n${A},10,1%\n"${B}",3,2%\n`],
  ['Excel with semicolons', `sep=;\nTitel;Adresse\nTee, grün;${A}\n;\nKanne;${B}\n`],
  ['tabs and no header', `200\t${A}\n404\t${B}\n`],
  ['an unknown heading', `Status,Where\n200,${A}\n404,"${B}"\n`],
  ['a cell with line breaks', `Title,URL\n"one\n\ntwo",${A}\nthree,"${B}"\n`],
  ['a repeated header', `URL,Status\n${A},200\nURL,Status\n"${B}",200\n`],
];

test.each(LISTS)('%s', (_, text) => {
  const { urls, bad } = readUrlList(text);
  expect([urls.map(({ url }) => url), bad]).toEqual([[A, B], []]);
});

test('a list reads the same however it is cut into pieces', () => {
  fc.assert(
    fc.property(fc.constantFrom(...LISTS), fc.integer({ min: 1, max: 30 }), ([, text], size) => {
      const reader = new UrlListReader();
      const pieces = text.match(new RegExp(`[^]{1,${size}}`, 'g'));
      const batches = [...pieces.map((piece) => reader.push(piece)), reader.end()];
      expect(batches.flatMap(({ urls }) => urls)).toEqual(readUrlList(text).urls);
    }),
    { numRuns: 300 },
  );
});

test('a bad row has its number, and the rows after it still come', () => {
  const { urls, bad } = readUrlList(`URL,Title\ncart,x\n,y\n${A},"open\n/b,z\n`);
  expect(bad.map(({ row }) => row)).toEqual([2, 3, 4]);
  expect(urls).toEqual([{ row: 5, url: '/b' }]);
});

test('two columns of URLs are not guessed between', () => {
  const text = `From,To\n${A},/b\n`;
  expect(() => readUrlList(text)).toThrow(/From and To .* --column/);
  for (const column of ['to', '2'])
    expect(readUrlList(text, { column }).urls).toEqual([{ row: 2, url: '/b' }]);
  expect(() => readUrlList(text, { column: 'Via' })).toThrow(/No column is headed "Via"/);
});

test('a workbook is named as the cause', () => {
  expect(() => readUrlList('PK\x03\x04\x14\0')).toThrow(/workbook/);
});

test('an exported cell is neither a formula nor a control', () => {
  expect(toCsv([['=1+1', ' @a', '-x', 'a\x1b[2J', 'a,"b"', -1, null]])).toBe(
    `"'=1+1","' @a","'-x",a\\x1B[2J,"a,""b""",-1,\n`,
  );
});

import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { robotwise, scratch } from '../support/command.ts';
import { workbook } from '../support/workbook.ts';

const ROW = { url: 'a.example', text: 'User-agent: *\nDisallow: /cart\n' };
const FILES = {
  'robots.txt': ROW.text,
  'archive.jsonl': JSON.stringify(ROW),
  'rows.jsonl': '{"url":"https://a.example/"}\n',
  'urls.csv': 'Address,Title\n/a,Home\n',
  'robotwise.yaml': 'environments:\n  production: { file: robots.txt, closed: true }\n',
};

function run(line: string, given: string | Uint8Array = '') {
  return robotwise(line.split(' '), { cwd: scratch({ ...FILES, given }) });
}

async function refusal(line: string, given?: string | Uint8Array) {
  const { status, stderr } = await run(line, given);
  expect(status).toBe(2);
  return stderr;
}

test.each([
  ['help fitler', 'filter'],
  ['filter rows.jsonl --robot archive.jsonl', '--robots'],
  ['history a.example --archve archive.jsonl', '--archive'],
  ['test prodution', 'production'],
  ['check --robots robots.txt --urls urls.csv --column adress', 'Address'],
  ['filter rows.jsonl --robots archive.jsonl --column ulr', 'url'],
  ['logs given --robots robots.txt --field useragnet=a', 'userAgent'],
  ['audit --allow-method PSOT', 'POST'],
  ['serve --agent Googelbot --events .', 'Googlebot'],
])('%s is asked whether it meant %s', async (line, meant) => {
  expect(await refusal(line)).toContain(`Did you mean ${meant}?`);
});

test('an option that is needed is still asked for', async () => {
  expect(await refusal('filter rows.jsonl')).toContain("required option '--robots");
});

test.each([
  'site,group.ties\n/cart,1\n/a,2\n',
  'id,page.url\n1,/cart\n2,/a\n',
  'page.url,id\n/cart,1\n/a,2\n',
])('a heading with a dot is no host: %j', async (table) => {
  expect(await run('check --robots robots.txt --urls given --format csv', table)).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^url,.*\n\/cart,.*\n\/a,.*\n$/),
  });
});

const SHEET = 'xl/worksheets/sheet1.xml';
function workbookEndingIn(row: string) {
  const parts = unzipSync(workbook({ Pages: [['URL'], ['/a']] }));
  const xml = strFromU8(parts[SHEET]).replace('</sheetData>', `${row}</sheetData>`);
  return Buffer.from(zipSync({ ...parts, [SHEET]: strToU8(xml) }));
}
const CHECK_LIST = 'check --robots robots.txt --urls given';

test.each(['<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>', '<row r="2000000000"></row>'])(
  'a workbook whose gaps would fill the memory is refused: %s',
  async (row) => {
    expect(await refusal(CHECK_LIST, workbookEndingIn(row))).toContain('50 million cells');
  },
);

test('a far cell with only a style is no reason to refuse a workbook', async () => {
  const styled = workbookEndingIn('<row r="100000"><c r="XFD100000" s="0"/></row>');
  expect((await run(CHECK_LIST, styled)).status).toBe(0);
});

test('a workbook that says it unpacks to a gigabyte is refused unopened', async () => {
  const bomb = workbookEndingIn(randomBytes(2 ** 21).toString('hex'));
  // The unpacked size, in the sheet's entry of the ZIP directory.
  bomb.writeUInt32LE(2 ** 30, bomb.lastIndexOf(SHEET) - 22);
  expect(await refusal(CHECK_LIST, bomb)).toContain('512 MiB');
});

test.each([
  ['deep', `# a\npolicy: ${'['.repeat(1e6)}`, 'given:2: Brackets are nested over 100 deep.'],
  ['deep by dashes', `policy:\n${'- '.repeat(50_000)}a`, 'given:2: This is nested too deeply.'],
  ['binary', '\x7fELF\x02\0\0', 'given:1: This is binary data, not settings.'],
  [
    'a key twice, among very many',
    `environments:\n${Array.from({ length: 60_000 }, (_, n) => `  e${n}:\n`).join('')}  e7:\n`,
    'given:60002: Map keys must be unique.',
  ],
])('settings are refused at once: %s', async (_, text, says) => {
  expect(await refusal('test --config given', text)).toContain(says);
});

test.each([
  [JSON.stringify({ ...ROW, time: '01/02/2026' }), 'its first row has the time "01/02/2026"'],
  [JSON.stringify([ROW, ROW], null, 2), 'does not have a row on each line'],
  [JSON.stringify([ROW, ROW]), 'does not have a row on each line'],
])('an archive with no usable row says why: %j', async (text, says) => {
  expect(await refusal('history a.example --archive given', text)).toContain(says);
});

const SERVICE = { service: 'A', source: '', tokens: ['A'], ranges: ['192.0.2.0/24', '192.0.2'] };
test.each([
  ['', 'given: it is empty.'],
  ['{"date": "2026-08-21",}', 'given: it is not JSON'],
  ['{"date": "21/08/2026", "services": []}', 'date is "21/08/2026", which is not a day'],
  [
    JSON.stringify({ date: '2026-08-21', services: [SERVICE] }),
    'services[0].ranges[1] is "192.0.2"',
  ],
])('a file of ranges is refused with the cause: %j', async (text, says) => {
  expect(await refusal('logs rows.jsonl --robots robots.txt --ranges given', text)).toContain(says);
});

test("a survey's CSV is not taken for a list of sites to fetch from", async () => {
  const cwd = scratch({ 'saved/one': ROW.text });
  expect((await robotwise(['survey', 'saved', '--out', 'out.csv'], { cwd })).status).toBe(0);
  expect(await robotwise(['survey', 'out.csv'], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('add --summarise'),
  });
});

test("a survey's output is read back in a fence, or with Excel's sep= line", async () => {
  const { stdout: csv } = await run('survey archive.jsonl --format csv');
  const { stdout } = await run('survey --summarise given', csv);
  for (const text of [`sep=,\r\n${csv}`, `\`\`\`csv\n${csv}\`\`\`\n`])
    expect(await run('survey --summarise given', text)).toMatchObject({ status: 0, stdout });
});

test('an endless line is no output of a survey', async () => {
  const bomb = Buffer.concat(Array(600).fill(gzipSync(Buffer.alloc(2 ** 20, 'a'))));
  expect(await refusal('survey --summarise given', bomb)).toContain('over 16 MiB long');
});

test.each([
  ['check --robots robots.txt --urls given', '\nhttps://a.example/\n'],
  ['check --robots robots.txt --urls given', 'ページ一覧\nURL\nhttps://a.example/\n'],
  ['check --robots robots.txt --sitemap given', 'https://a.example/\n'],
  ['filter given --robots archive.jsonl', '\nhttps://a.example/\n'],
  ['filter rows.jsonl --robots given', FILES['archive.jsonl']],
  ['logs given --robots robots.txt', '192.0.2.1 - - [10/Oct/2026:13:55:36 +0000]\n'],
  ['logs rows.jsonl --robots robots.txt --ranges given', '{"date":"2026-01-01"}'],
  ['survey --summarise given', 'site,status,http\n'],
  ['test --config given', FILES['robotwise.yaml']],
])('%s names UTF-16 that has no byte order mark', async (line, text) => {
  for (const bytes of [Buffer.from(text, 'utf16le'), Buffer.from(text, 'utf16le').swap16()])
    expect(await refusal(line, bytes)).toContain('is UTF-16 with no byte order mark');
});

test.each(['', 'id,url\n'])(
  'filter says that %j is empty, and fails no pipeline',
  async (given) => {
    const { status, stdout, stderr } = await run('filter given --robots archive.jsonl', given);
    expect([status, stdout]).toEqual([0, given]);
    expect(stderr).toContain('The input is empty');
  },
);

test('dropped rows hold no raw control character, and kept rows stay as they are', async () => {
  const [kept, lost] = ['/a', '/b\u009b'].map(
    (path) => `{"url":"https://a.example${path}","text":"\u009b"}`,
  );
  const archive = JSON.stringify({ ...ROW, text: 'User-agent: *\nDisallow: /b\u009b\n' });
  const cwd = scratch({ rows: `${kept}\n${lost}\n`, 'a.jsonl': archive });
  const { stdout } = await robotwise('filter rows --robots a.jsonl --dropped out'.split(' '), {
    cwd,
  });
  const dropped = readFileSync(join(cwd, 'out'), 'utf8');
  expect(stdout).toBe(`${kept}\n`);
  expect(dropped).not.toContain('\u009b');
  expect(JSON.parse(dropped)).toMatchObject({ detail: 'Disallow: /b\u009b', row: lost });
});

test.each(['a.jsonl', 'a.warc.gz'])(
  'an empty %s is no file that allows everything',
  async (name) => {
    const cwd = scratch({ [name]: '' });
    const { status } = await robotwise(['check', '--robots', name, 'https://a.example/'], { cwd });
    expect(status).toBe(2);
  },
);

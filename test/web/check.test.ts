import { expect, test } from 'vitest';
import { soon, useWorkbench, type Workbench } from './page.ts';

const open = useWorkbench();

async function urlsShown(bench: Workbench): Promise<string[]> {
  return (await bench.rows()).map((row) => row.split('|')[0] as string);
}

test('the first visit draws the decision on a carve-out', async () => {
  const bench = await open();
  await bench.shows('Allowed /includes/home/homeBodyContent for Googlebot', 'Decision');
  await bench.shows('line 7 (30 characters) beats line 3 (10)', 'Decision');
  const rules = bench.card('Decision').locator('.contest > li');
  expect(await rules.locator('.outcome').allInnerTexts()).toEqual(['Wins', '']);
  expect(await rules.locator('mark').allInnerTexts()).toEqual([
    '/includes/home/homeBodyContent',
    '/includes/',
  ]);
  const width = async (at: number) => (await rules.locator('.bar').nth(at).boundingBox())?.width;
  expect(Number(await width(0)) / Number(await width(1))).toBeCloseTo(3, 1);
  expect(await bench.editor.locator('.unread').allInnerTexts()).toEqual([
    'User-agent: GPTBot',
    'Disallow: /journal/',
  ]);
});

test('verdicts follow the draft as it is typed, and cells are chosen by click or key', async () => {
  const bench = await open();
  await bench.load('User-agent: GPTBot\nDisallow: /x\n\nUser-agent: *\n');
  await bench.setUrls('/a.pdf', '/x');
  await bench.typeAtEnd('Disallow: /*.pdf$');
  await soon(() => bench.rows()).toEqual([
    '/a.pdf|Blocked line 5|Blocked line 5|Allowed|Blocked line 5',
    '/x|Allowed|Allowed|Blocked line 2|Allowed',
  ]);
  await bench.page.getByRole('gridcell').nth(1).click();
  await bench.shows('Blocked /a.pdf for bingbot', 'Decision');
  await bench.page.keyboard.press('ArrowRight');
  await bench.shows('would block this URL, but GPTBot never sees that group', 'Decision');
  await bench.page.keyboard.press('ArrowDown');
  await bench.shows('Blocked /x for GPTBot', 'Decision');
  expect(await bench.editor.locator('.winner').innerText()).toBe('Disallow: /x');
});

test('the grid filters, sorts, and exports what it shows', async () => {
  const bench = await open();
  await bench.setUrls('/teapots', '/cart?b', '/cart?a,1', '/journal/x');
  await bench.shows('/journal/x for Googlebot', 'Decision');
  await bench.page.getByRole('radio', { name: 'Blocked 3' }).check();
  await bench.page.getByRole('searchbox').fill('CART');
  await soon(() => urlsShown(bench)).toEqual(['/cart?b', '/cart?a,1']);
  await bench.shows('Blocked /cart?b for Googlebot', 'Decision');
  await bench.click('URL');
  await soon(() => urlsShown(bench)).toEqual(['/cart?a,1', '/cart?b']);
  await bench.click('Remove bingbot');
  await bench.click('Remove ClaudeBot');
  expect((await bench.download('Export CSV')).toString().split('\n')).toEqual([
    '\ufeffurl,Googlebot,Googlebot reason,GPTBot,GPTBot reason',
    '"/cart?a,1",blocked,"line 4, Disallow: /cart",allowed,no rule matches',
    '/cart?b,blocked,"line 4, Disallow: /cart",allowed,no rule matches',
    '',
  ]);
});

test('crawlers are chosen by purpose, by name or by header', async () => {
  const bench = await open();
  await bench.click('Choose crawlers');
  await bench.click('Clear');
  await bench.page.getByRole('checkbox', { name: 'AI training', exact: true }).check();
  await bench.page.getByLabel('Crawler name').fill('Mozilla/5.0 (compatible; KestrelBot/2.1)');
  await bench.click('Add KestrelBot');
  await bench.click('Done');
  const headings = () => bench.page.getByRole('columnheader').allInnerTexts();
  await soon(headings).toEqual(expect.arrayContaining(['GPTBot', 'CCBot', 'KestrelBot']));
  expect(await headings()).not.toContain('Googlebot');
});

test("a spreadsheet's UTF-16 export is read, and its bad rows are named", async () => {
  const bench = await open();
  await bench.setUrls();
  const sheet = '\ufeffPages\r\nTitle\tAddress\r\nTea\thttps://shop.example/thé\r\nNone\tsoon\r\n';
  await bench.upload('Upload list', 'pages.txt', Buffer.from(sheet, 'utf16le'));
  await soon(() => urlsShown(bench)).toEqual(['/thé']);
  await bench.page.getByText('1 row of the list could not be read').click();
  await bench.shows('Row 4: "soon" is not a URL');
});

test('a long pasted list draws only the rows in sight, down to its last', async () => {
  const bench = await open();
  const urls = Array.from({ length: 30_000 }, (_, at) => `/${at % 3 ? 'tea' : 'cart'}/${at}`);
  await bench.paste(
    bench.page.getByRole('textbox', { name: 'URLs', exact: true }),
    urls.join('\n'),
  );
  await bench.shows('All 30,000 Blocked 10,000', 'Verdicts');
  expect((await bench.rows()).length).toBeLessThan(50);
  await bench.page.getByRole('grid').press('End');
  await bench.shows('Allowed /tea/29999 for Googlebot', 'Decision');
  expect((await urlsShown(bench)).at(-1)).toBe('/tea/29999');
});

test('one click proposes the edit that flips a verdict, for a group or for one crawler', async () => {
  const bench = await open();
  await bench.load('User-agent: *\r\nDisallow: /a/\r\n');
  await bench.setUrls('/a/b', '/a/bc');
  await bench.page.getByRole('gridcell').nth(2).click();
  await bench.shows('Blocked /a/b for GPTBot', 'Decision');
  await bench.click('Propose an edit to allow it');
  await bench.shows(
    /A change of 1 line opens \/a\/b for every crawler.* \+ Allow: \/a\/b\$/,
    'Edit',
  );
  await bench.page.getByRole('radio', { name: 'For GPTBot only' }).check();
  await bench.shows('opens /a/b for GPTBot.', 'Edit');
  expect(await bench.violations()).toEqual([]);
  await bench.click('Apply to the draft');
  await bench.shows('Allowed /a/b for GPTBot', 'Decision');
  expect(await bench.page.locator(':focus').innerText()).toBe('Propose an edit to block it');
  await bench.page.getByRole('radio', { name: 'Changed 1' }).check();
  await soon(() => bench.rows()).toEqual([
    expect.stringMatching(
      /^\/a\/b\|Blocked line 2\|Blocked line 2\|Allowed line \d\|Blocked line 2$/,
    ),
  ]);
  expect(await bench.draft()).not.toMatch(/[^\r]\n/);
});

test('a proposal says whom else it lets in, and names no option of the command', async () => {
  const bench = await open();
  await bench.load('User-agent: *\nDisallow: /a\n\nUser-agent: Kestrel\nDisallow: /\n');
  await bench.click('Propose an edit to allow it');
  await bench.page.getByRole('radio', { name: 'For all' }).check();
  await bench.shows('otherwise shut out: Kestrel. ', 'Edit');
  expect(await bench.card('Edit').innerText()).not.toContain('--agent');
});

test('an answer about an earlier draft fades while the next is awaited', async () => {
  const bench = await open();
  await bench.shows('beats line 3', 'Decision');
  await bench.shows('1 note', 'The file');
  await bench.page.evaluate('Worker.prototype.postMessage = () => {}');
  await bench.typeAtEnd('#');
  for (const part of ['.grid', '.headline', '.status-bar button']) {
    const opacity = `getComputedStyle(document.querySelector('${part}')).opacity`;
    await soon(() => bench.page.evaluate(opacity)).toBe('0.3');
  }
});

test('where two columns hold URLs, the page asks which', async () => {
  const bench = await open();
  await bench.setUrls('old,new', '/a,/cart');
  await bench.shows('Choose one by uploading the list');
  await bench.setUrls();
  await bench.upload('Upload list', 'redirects.csv', 'old,new\n/a,/cart\n');
  await bench.shows('Columns old and new all hold URLs. Choose one here');
  await bench.page.getByLabel('Column of URLs').fill('new');
  await bench.page.keyboard.press('Enter');
  await soon(() => urlsShown(bench)).toEqual(['/cart']);
});

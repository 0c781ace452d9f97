import { gzipSync } from 'node:zlib';
import sirv from 'sirv';
import { expect, test } from 'vitest';
import { redirect, serve } from '../support/server.ts';
import { PAGES } from './launch.ts';
import { soon, useWorkbench, type Workbench } from './page.ts';

const open = useWorkbench();
const FILE = 'User-agent: *\nDisallow: /vault/\n';

async function fetchSite(bench: Workbench, address: string): Promise<void> {
  await bench.page.getByLabel('Site address').fill(address);
  await bench.click('Fetch');
}

async function shareLink(bench: Workbench): Promise<string> {
  await bench.click('Share');
  const field = bench.page.getByLabel('Share link');
  await soon(() => field.inputValue()).toContain('#');
  const link = await field.inputValue();
  await bench.click('Close');
  return link;
}

test('a live file comes with its redirects, status and size, and its sitemaps can be read', async () => {
  const site = await serve({ '/robots.txt': redirect('/moved', 301) });
  const { origin } = site;
  const file = `${FILE}Sitemap: ${origin}/map.xml.gz\n`;
  const pages = [`${origin}/vault/gold`, 'https://other.example/vault/'];
  site.routes['/moved'] = file;
  site.routes['/map.xml.gz'] = gzipSync(
    `<urlset>${pages.map((url) => `<url><loc>${url}</loc></url>`).join('')}</urlset>`,
  );
  const bench = await open();
  await fetchSite(bench, `127.0.0.1:${site.port}/any/page`);
  await bench.shows(`→ 301 ${origin}/moved: HTTP 200, ${file.length} bytes`, 'The file');
  await bench.click('From sitemap');
  await bench.click('Read URLs');
  await bench.shows(`${origin}/map.xml.gz: HTTP 200, 2 URLs.`);
  await bench.click('Done');
  await soon(() => bench.rows()).toEqual([
    `/vault/gold${'|Blocked line 2'.repeat(4)}`,
    `https://other.example/vault/${'|No verdict'.repeat(4)}`,
  ]);
});

test('an unreachable file leaves the draft alone, and a missing one allows everything', async () => {
  const site = await serve({ '/robots.txt': 503 });
  const bench = await open();
  await fetchSite(bench, site.origin);
  await bench.shows('HTTP 503');
  await bench.shows('Example shop', 'The file');
  site.routes['/robots.txt'] = 404;
  await fetchSite(bench, site.origin);
  await bench.shows('Crawlers take that for no file, so everything is allowed.', 'The file');
});

test('static files work under any path, say that they cannot fetch, and read a saved sitemap', async () => {
  const serveFile = sirv(PAGES);
  const host = await serve({
    '*': (request, response) => {
      request.url = request.url?.replace(/^\/tools/, '');
      serveFile(request, response);
    },
  });
  const bench = await open({ url: `${host.origin}/tools/` });
  await bench.shows('beats line 3', 'Decision');
  await fetchSite(bench, 'shop.example');
  await bench.shows("A browser may not fetch another site's robots.txt");
  await bench.click('Close');

  const entry = '<url><loc>https://shop.example/cart?a&amp;b,1</loc></url>';
  await bench.upload('Upload list', 'map.xml.gz', gzipSync(`<urlset>${entry}</urlset>`));
  await bench.shows('Blocked https://shop.example/cart?a&b,1 for Googlebot', 'Decision');
  await bench.upload(
    'Upload list',
    'cut.xml',
    `<?xml version="1.0"?><urlset>${entry}${entry}<url>`,
  );
  await bench.shows(/cut.xml 2 URLs.*cut.xml was not read in full: the XML breaks off/);
  const index =
    '<sitemapindex><sitemap><loc>https://shop.example/1.xml</loc></sitemap></sitemapindex>';
  await bench.paste(bench.page.getByRole('textbox', { name: 'URLs', exact: true }), index);
  await bench.shows(/cut.xml 2 URLs.*Pasted list was not read: it is an index of 1 sitemap/);
});

test('a download has the bytes that were loaded, but for the edit', async () => {
  const bytes = Buffer.from(
    '\xef\xbb\xbf# caf\xe9\r\nUser-agent: *\r\nDisallow: /a\nAllow: /b\r\n',
    'latin1',
  );
  const bench = await open();
  await bench.load(bytes);
  await bench.typeAtEnd('# new\n');
  expect(await bench.download('Download the draft')).toEqual(
    Buffer.concat([bytes, Buffer.from('# new\r\n')]),
  );
  await bench.shows(`${bytes.length + 7} of 512,000 bytes`, 'The file');
});

test('a file that crawlers cannot read in full says why', async () => {
  const bench = await open();
  await bench.load(Buffer.from(`\ufeff${FILE}`, 'utf16le'));
  await bench.shows('This file is UTF-16', 'The file');
  await bench.load(FILE + `# ${'-'.repeat(997)}\n`.repeat(520));
  await bench.shows('Crawlers ignore line 514 and all after it', 'The file');
});

test('the editor completes names, and offers a quick fix that can be undone', async () => {
  const bench = await open();
  await bench.paste(bench.editor, 'User-agent: *\nDisalow: /a\n');
  await bench.shows('Pasted robots.txt', 'The file');
  await bench.typeAtEnd('User-agent: perplexityb');
  await bench.page.getByRole('option', { name: /^PerplexityBot/ }).click();
  await bench.editor.getByText('Disalow').hover();
  await bench.page.locator('.cm-diagnosticAction').first().click();
  expect(await bench.draft()).toBe('User-agent: *\nDisallow: /a\nUser-agent: PerplexityBot');
  await bench.editor.press('ControlOrMeta+z');
  expect(await bench.draft()).toContain('Disalow');
});

test('a reload, a second tab and another file lose no work', async () => {
  const bench = await open();
  await bench.load(FILE);
  await bench.upload('Upload list', 'list.txt', '/vault/a\n/b');
  await bench.shows('All 2', 'Verdicts');
  await bench.typeAtEnd('# one');
  await bench.page.reload();
  await bench.shows('All 2', 'Verdicts');

  const second = await bench.openTab(bench.page.url());
  await second.typeAtEnd(' two');
  await bench.page.reload();
  expect(await bench.draft()).toBe(`${FILE}# one`);

  await second.load('');
  await second.click('Recent files');
  await second.page.getByRole('button', { name: 'robots.txt', exact: true }).last().click();
  await soon(() => second.editor.innerText()).toContain('# one two');
});

test('a key, an undo and Undo act only on the file that is open', async () => {
  const bench = await open();
  await bench.paste(bench.editor, FILE);
  await bench.shows('Loaded Pasted robots.txt. Undo');
  await bench.page.keyboard.press('ControlOrMeta+z');
  await bench.page.keyboard.type('#');
  expect(await bench.draft()).toBe(`#${FILE}`);
  const undo = bench.page.getByRole('button', { name: 'Undo' });
  expect(await undo.count()).toBe(0);

  await bench.click('Discard the edits');
  await undo.waitFor();
  await bench.click('Recent files');
  await bench.click('Example shop');
  await bench.shows('A worked example', 'The file');
  expect(await undo.count()).toBe(0);
});

test('old entries make way for new ones, unless they hold an edit', async () => {
  const bench = await open();
  await bench.typeAtEnd('# mine');
  const input = bench.page.locator('header input[type=file]');
  for (let at = 1; at <= 21; at++) {
    await input.setInputFiles({ name: `${at}.txt`, mimeType: '', buffer: Buffer.from(FILE) });
    await bench.shows(`Loaded ${at}.txt`);
  }
  await bench.click('Recent files');
  await bench.shows(/ 2\.txt [^.]* Example shop Edited/);
});

test('a share link carries the work, and leaves that of whoever opens it', async () => {
  const sender = await open();
  await sender.load(FILE);
  await sender.setUrls('/vault/é');
  const link = await shareLink(sender);

  const reader = await open();
  await reader.typeAtEnd('# mine');
  await reader.page.goto(link);
  await reader.shows('Blocked /vault/é for Googlebot', 'Decision');
  await reader.typeAtEnd('# theirs');
  await reader.click('Recent files');
  await reader.click('Example shop');
  await soon(() => reader.editor.innerText()).toContain('# mine');

  await reader.page.goto(link.slice(0, -20));
  await reader.shows('This share link is damaged or was cut short.');
  await soon(() => reader.editor.innerText()).toContain('# mine');
});

test('markup in a file, its name, a URL or a link stays text, and a draft is sent nowhere', async () => {
  const markup = '<img/src="x"onerror=alert(1)>';
  const sender = await open();
  const requests: string[] = [];
  await sender.shows('beats line 3', 'Decision');
  sender.page.on('request', (request) => requests.push(request.url()));
  await sender.upload('Open file', markup, `User-agent: *\nDisallow: /${markup}\n${markup}: 1\n`);
  await sender.shows('Loaded <img');
  await sender.setUrls(`/${markup}`);
  const reader = await open({ url: await shareLink(sender) });
  await reader.shows(`Blocked /${markup} for Googlebot`, 'Decision');
  await reader.typeAtEnd(`Allow: /${markup}1`);
  for (const tab of await reader.page.getByRole('tab').all()) {
    await tab.click();
    await reader.settled();
    expect(await reader.page.locator('main img[src]').count()).toBe(0);
  }
  expect(requests.filter((url) => !url.includes('/assets/'))).toEqual([]);
});

import { expect, test } from 'vitest';
import { diff } from '../../src/entries/analysis.ts';
import { generate, parseConfig, policyFor } from '../../src/entries/generate.ts';
import { parse } from '../../src/entries/robotwise.ts';
import { soon, useWorkbench } from './page.ts';

const open = useWorkbench();

test("a preset and switches change who gets in, and keep the draft's own rules", async () => {
  const file = '# Ours\nUser-agent: *\nDisallow: /cart\n';
  const bench = await open();
  await bench.load(file);
  await bench.show('Generate');
  await bench.shows(/For the \d+ AI training crawlers .* Now blocked/, 'Its effect');
  await bench.page.getByRole('switch', { name: 'Let in SEO tools' }).click();
  await bench.click('AI training');
  await bench.page.getByRole('switch', { name: 'Let in CCBot', checked: false }).click();
  await bench.click('Apply to the draft');
  await bench.shows('The draft already does this.', 'The result');
  const draft = await bench.draft();
  expect(draft.startsWith(file)).toBe(true);
  const admitted = ['GPTBot', 'AhrefsBot', 'CCBot', 'Googlebot'].filter((agent) =>
    parse(draft).isAllowed('/', agent),
  );
  expect(admitted).toEqual(['CCBot', 'Googlebot']);
  expect(parse(draft).isAllowed('/cart', 'CCBot')).toBe(false);
});

test('a new file follows the form, names a bad value, and is copied and downloaded', async () => {
  const bench = await open();
  await bench.show('Generate');
  await bench.page.getByRole('radio', { name: 'New file' }).check();
  await bench.page.getByRole('radio', { name: 'Block all AI' }).check();
  await bench.page.getByLabel('Paths to close').fill('/a#b');
  await bench.shows('/a#b', 'The result');
  expect(await bench.card('The result').getByRole('button').allInnerTexts()).toEqual([
    'Go to the field',
  ]);
  await bench.page.getByLabel('Crawl-delay, in seconds').fill('soon');
  await soon(() => bench.page.locator('#problem-crawlDelay').innerText()).toBe(
    'Give a number of seconds, such as 5.',
  );
  await expect
    .poll(() => bench.page.locator('#problem-block').innerText())
    .toMatch(/^"\/a#b" holds a #/);
  await bench.page.getByLabel('Crawl-delay, in seconds').fill('');

  await bench.page.getByLabel('Paths to close').fill(' /a/, /c \n\n');
  await bench.page.getByLabel('Exceptions').fill('/a/b');
  await bench.page.getByLabel('Content-Signal: ai-train').selectOption('no');
  await bench.shows('May fetch all but /a/ and /c (still open: /a/b)', 'Its effect');
  await bench.shows('A longer Allow reopens', 'Its findings');
  expect(await bench.violations()).toEqual([]);
  const text = (await bench.download('Download')).toString();
  expect(text).toContain('Content-Signal: ai-train=no');
  expect(parse(text).isAllowed('/', 'PerplexityBot')).toBe(false);
  await bench.click('Copy');
  await bench.shows('Copied the file.');
  expect(await bench.page.evaluate('navigator.clipboard.readText()')).toBe(text);
});

test('on a closed site the switches are off, and a preset that is not met offers its remedy', async () => {
  const bench = await open();
  await bench.load('User-agent: *\nDisallow: /\n');
  await bench.show('Generate');
  await bench.choose('No preset');
  await bench.page.getByRole('switch', { name: 'Let in AI training', checked: false }).waitFor();
  await bench.settled();
  expect(
    await bench.page
      .getByRole('switch', { checked: true })
      .evaluateAll((all) => all.map((each) => each.ariaLabel)),
  ).not.toContain('Let in AI training');
  await bench.choose('Block all AI');
  await bench.shows('The preset opens nothing, so the file still shuts out', 'The result');
  expect(await bench.card('The result').innerText()).not.toContain('already does this');
  await bench.click('Let them in');
  await bench.click('Apply to the draft');
  await bench.shows('The draft already does this.', 'The result');
  const draft = parse(await bench.draft());
  expect(['bingbot', 'GPTBot'].map((agent) => draft.isAllowed('/', agent))).toEqual([true, false]);
});

test('choices do not carry over to the next file', async () => {
  const bench = await open();
  await bench.show('Generate');
  await bench.page.getByRole('switch', { name: 'Let in Search' }).click();
  await bench.shows('bingbot', 'The result');
  await bench.load('User-agent: *\nDisallow: /a\n');
  await bench.page.getByRole('switch', { name: 'Let in Search', checked: true }).waitFor();
  expect(parse(await bench.download('Download')).isAllowed('/', 'bingbot')).toBe(true);
});

test('a form that cannot be written offers the exception that it needs', async () => {
  const bench = await open();
  await bench.show('Generate');
  await bench.choose('New file');
  await bench.page.getByLabel('Paths to close').fill('/a/');
  await bench.page.getByLabel('Exceptions').fill('/a/index.html');
  await bench.click('Allow /a/$ as well');
  await bench.shows('Allow: /a/$', 'The result');
  const settings = parseConfig(String(await bench.download('robotwise.yaml')));
  expect(generate(policyFor(settings)).text).toBe(String(await bench.download('Download')));
});

test('the file opens as a policy, which can be edited, kept and enforced', async () => {
  const file = 'User-agent: *\nDisallow: /cart\n\nUser-agent: GPTBot\nDisallow: /\n';
  const bench = await open();
  await bench.load(file);
  await bench.show('Generate');
  await bench.choose('Open it as a policy');
  await bench.shows(/Against the draft Equivalent/, 'Its effect');
  const yaml = String(await bench.download('robotwise.yaml'));
  const made = generate(policyFor(parseConfig(yaml), { environment: 'production' }));
  expect(diff(parse(file), parse(made.text)).equivalent).toBe(true);
  expect(String(await bench.download('nginx rules'))).toMatch(/GPTBot/i);
  await bench.shows('These rules answer 1 crawler with 403');
  expect(String(await bench.download('Save report'))).toContain('Disallow: /cart');

  const field = bench.page.getByRole('textbox', { name: 'robotwise.yaml' });
  await field.fill(yaml.replace('block:', 'blok:'));
  await bench.shows('Did you mean "block"?', 'The policy');
  expect(await bench.violations()).toEqual([]);
  await field.fill(yaml.replace('/cart', '/basket'));
  await bench.shows('Now blocked such as /basket', 'Its effect');
});

test('pasting over the whole draft resets the choices, and one Undo brings both back', async () => {
  const bench = await open();
  await bench.load('User-agent: *\nDisallow: /first\n');
  await bench.show('Generate');
  const search = bench.page.getByRole('switch', { name: 'Let in Search' });
  await search.click();
  await bench.shows('User-agent: bingbot', 'The result');
  await bench.paste(bench.editor, 'User-agent: *\nDisallow: /second\n');
  await soon(() => bench.card('The result').innerText()).not.toContain('bingbot');
  await expect.poll(() => search.isChecked()).toBe(true);
  await bench.pressUndo();
  await bench.shows('User-agent: bingbot', 'The result');
  expect(await bench.draft()).toContain('/first');
});

test('the form asks what 1,000 means, and gives no advice about YAML', async () => {
  const bench = await open();
  await bench.show('Generate');
  await bench.choose('New file');
  const delay = bench.page.getByLabel('Crawl-delay, in seconds');
  await delay.fill('1,000');
  await bench.page.getByLabel('Paths to close').fill('/a /b');
  await bench.shows(/Put each on its own line.*1,000 can mean 1000 or 1 seconds/);
  await bench.page.getByLabel('Paths to close').fill('/a');
  await delay.fill('1,5');
  await bench.shows('Crawl-delay: 1.5', 'The result');
});

test('the switches name products, and every view counts the same training crawlers', async () => {
  const bench = await open();
  await bench.show('Generate');
  await bench.shows(/AI training all \d+ blocked .*Training by ChatGPT, Claude/);
  await bench.shows(/ChatGPT (?:partly allowed \(like \*\) ){2}blocked/, 'Its effect');
  const [, amount] = (await bench.page.locator('.switches').innerText()).match(/all (\d+) blocked/);
  await bench.click('Apply to the draft');
  await bench.show('Audit');
  await bench.shows(`AI training All ${amount} shut out`, 'Who gets in');
  await bench.show('Check');
  await bench.shows('Allowed 2', 'Verdicts');
  await bench.click('Choose crawlers');
  await bench.click('Clear');
  await bench.page.getByRole('checkbox', { name: 'AI training', exact: true }).check();
  await bench.shows(`${amount} crawlers chosen`);
});

import { expect, test } from 'vitest';
import { soon, useWorkbench } from './page.ts';

const open = useWorkbench();

test('findings come gravest first, and safe fixes apply together', async () => {
  const bench = await open();
  await bench.load('User-agent: *\nDisallow: /a\nDisallow: /a/b\nDisallow: /a/c\nDisallow: x/\n');
  await bench.show('Audit');
  await bench.shows(/never-matches.*Note.*dead-rule 2/, 'Findings');
  await bench.click('Apply all safe fixes');
  await bench.shows('Applied 2 fixes.');
  expect(await bench.draft()).toBe('User-agent: *\nDisallow: /a\nDisallow: x/\n');
  await bench.click('Undo');
  await bench.shows('dead-rule 2', 'Findings');
});

test('the grid says who gets in, by purpose', async () => {
  const bench = await open();
  await bench.load(
    'User-agent: *\nDisallow: /a\n\nUser-agent: GPTBot\nDisallow: /\n\nUser-agent: bingbot\nAllow: /\n',
  );
  await bench.show('Audit');
  await bench.shows(/Search 1 fully allowed bingbot \d+ partly blocked Googlebot/, 'Who gets in');
  await bench.shows(
    /AI training .* 1 fully blocked GPTBot AI search All \d+ partly/,
    'Who gets in',
  );
  await bench.click('bingbot');
  await bench.shows('1 Allow.', 'Rules by path');
});

test('the tree puts a carve-out inside its blocked area, and leads to its decision', async () => {
  const bench = await open();
  await bench.show('Audit');
  const inside = bench.card('Rules by path').locator('.area.blocked .area.allowed');
  await soon(() => inside.allInnerTexts()).toEqual([
    expect.stringMatching(/^\/includes\/home\/homeBodyContent\s+Carve-out\s+line 7/),
  ]);
  await bench.click('/*?sort=', bench.card('Rules by path'));
  await bench.shows('Line 6 is the only rule that matches.', 'Decision');
});

import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { describeSummary, lint, summarise, toSarif } from '../../../src/entries/analysis.ts';
import { parse } from '../../../src/entries/robotwise.ts';
import { file } from './short-form.ts';

test.each([
  ['', ['Googlebot, bingbot and unnamed crawlers may fetch everything.']],
  [
    'UA *|Content-Signal: ai-train=no|D /a/|D /b/|A /b/||UA GPTBot|UA MothBot|D /|Sitemap: https://a.example/s.xml',
    [
      'Googlebot, bingbot and unnamed crawlers may fetch the site, except under /a/, unless an Allow rule opens the URL.',
      'Blocked from every page: GPTBot and MothBot.',
      'Preferences: ai-train=no.',
      'It lists 1 sitemap.',
    ],
  ],
  [
    'UA *|D /|A /ads.txt||UA bingbot|UA Twitterbot|D',
    [
      'The site is closed to Googlebot and unnamed crawlers.',
      'bingbot may fetch everything.',
      'Allowed by name: Twitterbot.',
    ],
  ],
  [
    'UA *|D /|A /$',
    ['Googlebot, bingbot and unnamed crawlers may fetch only what an Allow opens.'],
  ],
])('the summary of %s', (short, sentences) => {
  expect(describeSummary(summarise(parse(file(short))))).toEqual(sentences);
});

test('gzip data is one error, which gives no verdict', () => {
  const findings = lint(parse(gzipSync(file('UA *|D /'))));
  expect(findings).toMatchObject([{ code: 'not-robots-txt', data: { kind: 'compressed' } }]);
  expect(findings[0].message).not.toContain('allowed');
});

function runOf(source, text = file('UA *|D /')) {
  const findings = lint(parse(text));
  return toSarif([{ ...source, lines: text.split('\n'), findings }]).runs[0];
}

test.each([
  [{ name: 'https://kim:pw@shop.example:8443/robots.txt' }, 'shop.example%3A8443/robots.txt'],
  [{ name: 'standard input' }, 'standard%20input'],
  [{ name: 'a', path: './public\\robots.txt' }, 'public/robots.txt'],
  [{ name: 'a', path: '/srv/robots.txt' }, 'file:///srv/robots.txt'],
  [{ name: 'a', path: 'C:\\site\\robots.txt' }, 'file:///C:/site/robots.txt'],
])('SARIF places %j at %s', (source, uri) => {
  expect(runOf(source).results[0].locations).toEqual([
    {
      physicalLocation: {
        artifactLocation: { uri },
        region: { startLine: 2, startColumn: 1, endLine: 2, endColumn: 12 },
      },
    },
  ]);
});

test("SARIF has the texts that GitHub requires, and a fingerprint that survives a line's move", () => {
  const { tool, results } = runOf({ name: 'a' });
  for (const { shortDescription, fullDescription, help } of tool.driver.rules) {
    for (const { text } of [shortDescription, fullDescription, help])
      expect(text).toMatch(/^.{10,1024}$/);
  }
  const [moved] = runOf({ name: 'a' }, file('# new|UA *|D /')).results;
  expect(moved.partialFingerprints.primaryLocationLineHash).toMatch(/^\w+:1$/);
  expect(moved.partialFingerprints).toEqual(results[0].partialFingerprints);
});

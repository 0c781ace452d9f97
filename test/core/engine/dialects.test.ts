// Where RFC 9309 and google/robotstxt differ. Each row gives the google verdict, then rfc9309's.
import { describe, expect, test } from 'vitest';
import { parse } from '../../../src/entries/robotwise.ts';
import { bytesOf, forAll, verdicts } from '../../support/files.ts';

const rows = (cases) =>
  test.each(cases)('%s', (_, file, url, expected, agent = 'a') => {
    expect(verdicts(file, url, agent)).toBe(expected);
  });

describe('the RFC is explicit, and Google differs', () => {
  const stump = `/${'a'.repeat(16_652)}`;
  rows([
    ['an escaped letter in the URL', forAll('Disallow: /baz'), '/%62%61%7A', 'AD'],
    ['a literal *', forAll('Disallow: /a%2Ab'), '/a*b', 'AD'],
    ['a literal $', forAll('Disallow: /a%24'), '/a$', 'AD'],
    [
      'reserved characters raw in the rule',
      forAll('Disallow: /a?u=https://b'),
      '/a?u=https%3A%2F%2Fb',
      'AD',
    ],
    [
      'reserved characters raw in the URL',
      forAll('Disallow: /a?u=https%3A%2F%2Fb'),
      '/a?u=https://b',
      'AD',
    ],
    ['the same in lower case', forAll('Disallow: /a?u=%2f'), '/a?u=/', 'AD'],
    ['or with its own digits escaped', forAll('Disallow: /a?u=%2%46'), '/a?u=/', 'AD'],
    ['raw non-ASCII in the URL, which any crawler escapes', forAll('Disallow: /ツ'), '/ツ', 'DD'],
    ['lower-case hex in the URL', forAll('Disallow: /%e3%83%84'), '/%e3%83%84', 'DD'],
    ['the file itself', forAll('Disallow: /'), '/robots.txt', 'DA'],
    ['index.html allows its folder', forAll('Disallow: /', 'Allow: /d/index.html'), '/d/', 'AD'],
    ['at the length of /d/$', forAll('Disallow: /d/**', 'Allow: /d/index.html'), '/d/', 'DD'],
    ['in lower case only', forAll('Disallow: /', 'Allow: /d/Index.html'), '/d/', 'DD'],
    ['and never blocks it', forAll('Disallow: /d/index.html'), '/d/', 'AA'],
    ['the length of an escaped letter', forAll('Disallow: /%61', 'Allow: /*b'), '/%61b', 'DA'],
    ['a long line is cut', forAll(`Disallow: ${stump}b`), `${stump}c`, 'DD'],
    ['and not before the limit', forAll(`Disallow: ${stump}`), `${stump.slice(0, -1)}c`, 'AA'],
    ['keys match by prefix', forAll('Disallowed: /'), '/x', 'DD'],
    ['all of them', 'User-agents: *\nDisallow: /\nAllowance: /x', '/x', 'AA'],
  ]);
});

describe('the line is outside the grammar', () => {
  rows([
    ['a digit cuts the name', 'User-agent: MJ12bot\nDisallow: /', '/x', 'DA', 'MJ'],
    ['a name with a digit', 'User-agent: MJ12bot\nDisallow: /', '/x', 'AD', 'MJ12bot'],
    [
      'a name with a dot',
      'User-agent: archive.org_bot\nDisallow: /',
      '/x',
      'AD',
      'archive.org_bot',
    ],
    [
      'a name of two words',
      'User-agent: Offline Explorer/2\nDisallow: /',
      '/x',
      'AD',
      'Offline Explorer',
    ],
    ['a version', 'User-agent: a/1.0\nDisallow: /', '/x', 'DD'],
    ['the first of a list', 'User-agent: a, b\nDisallow: /', '/x', 'DD'],
    ['the second of a list', 'User-agent: a, b\nDisallow: /', '/x', 'AA', 'b'],
    ['text after * and a blank', 'User-agent: * x\nDisallow: /', '/x', 'DD'],
    ['text straight after *', 'User-agent: *x\nDisallow: /', '/x', 'AA'],
    [
      'an illegal token starts a group',
      forAll('Disallow: /y', 'User-agent: 360Spider', 'Disallow: /x'),
      '/x',
      'AA',
    ],
    ['so does an empty one', forAll('Disallow: /y', 'User-agent:', 'Disallow: /x'), '/x', 'AA'],
    ...['dissallow', 'dissalow', 'Disalow', 'diasllow', 'disallaw'].map((key) => [
      key,
      forAll(`${key}: /`),
      '/x',
      'DD',
    ]),
    ['Allow has no misspellings', forAll('Disallow: /', 'Alow: /x'), '/x', 'DD'],
    ...['useragent', 'User agent'].map((key) => [key, `${key}: *\nDisallow: /`, '/x', 'DD']),
    ['no colon', forAll('Disallow /'), '/x', 'DD'],
    ['no colon and three words', forAll('Disallow / x'), '/x', 'AA'],
    ['a later colon', forAll('Disallow /a:/x'), '/x', 'DD'],
    ['a leading *', forAll('Disallow: *.gif$'), '/x.gif', 'DD'],
    [
      'no leading / still ends the run',
      'User-agent: a\nDisallow: x\nUser-agent: b\nDisallow: /',
      '/x',
      'AA',
    ],
    ['a space, which no request holds', forAll('Disallow: /a b'), '/a b', 'AD'],
    ['a space against its escape', forAll('Disallow: /a b'), '/a%20b', 'AD'],
    ['a BOM', bytesOf(`\xEF\xBB\xBF${forAll('Disallow: /')}`), '/x', 'DD'],
    ['part of a BOM', bytesOf(`\xEF\xBB${forAll('Disallow: /')}`), '/x', 'DD'],
    ['a byte that is not UTF-8', bytesOf(forAll('Disallow: /\xE9')), '/%E9', 'DD'],
    ['a NUL ends the line', forAll('Disallow: /a\0b'), '/ax', 'DD'],
    ['a form feed is a blank', forAll('\fDisallow: /\v'), '/x', 'DD'],
    ['no final line break', 'User-agent: *\nDisallow: /', '/x', 'DD'],
  ]);

  test('site-map is Sitemap', () => {
    expect(parse('Site-map: https://a.example/s.xml').sitemaps).toEqual([
      'https://a.example/s.xml',
    ]);
  });
});

describe('the RFC is ambiguous', () => {
  rows([
    ['an escaped letter in the rule', forAll('Disallow: /%62%61%7A'), '/baz', 'AD'],
    [
      "length is the pattern's, not the URL's",
      forAll('Disallow: /abc', 'Allow: /*d'),
      '/abcd',
      'DD',
    ],
    ['a trailing * adds length', forAll('Allow: /a', 'Disallow: /a*'), '/a', 'DD'],
    ['non-ASCII is measured escaped', forAll('Disallow: /é', 'Allow: /*abc'), '/%C3%A9abc', 'DD'],
    ['a $ in mid-pattern ends nothing', forAll('Disallow: /a$b'), '/a', 'AA'],
    ['it is literal', forAll('Disallow: /a$b'), '/a$b', 'DD'],
    ['and equals its escape', forAll('Disallow: /a$b'), '/a%24b', 'AD'],
  ]);
});

test.each([
  ['Googlebot', 'google'],
  ['AdsBot-Google', 'google'],
  ['bingbot', 'rfc9309'],
  ['Applebot', 'rfc9309'],
  ['KestrelBot', 'rfc9309'],
])('the dialect of %s is %s, unless another is chosen', (agent, dialect) => {
  const robots = parse('');
  const other = dialect === 'google' ? 'rfc9309' : 'google';
  expect(robots.forAgent(agent).dialect).toBe(dialect);
  expect(robots.forAgent(agent, { dialect: other }).dialect).toBe(other);
  expect(robots.forAgent(agent).dialect).toBe(dialect);
});

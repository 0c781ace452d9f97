import { expect, test } from 'vitest';
import { crawlersOf, findCrawler, PRODUCTS } from '../../../src/core/crawlers/index.ts';
import { parse } from '../../../src/core/engine/index.ts';
import { productAccess } from '../../../src/core/page-products/index.ts';
import {
  productNotes,
  productSentence,
  productsDiffer,
} from '../../../src/wording/products/index.ts';

const block = (...tokens) => tokens.map((token) => `User-agent: ${token}\nDisallow: /\n`).join('');
const ask = (text, options?) => productAccess(text === null ? null : parse(text), options);
const row = (name, text, options?) => {
  const { search, user, training } = ask(text, options).find(({ product }) => product === name);
  return [search, user, training].map((role) => role?.status ?? '-').join(' ');
};
const page = (content, day = '2027-01-04', name = 'robots') => ({
  url: '/a',
  html: `<meta name="${name}" content="${content}">`,
  now: new Date(day),
});

test('every crawler of a product is registered and in use', () => {
  for (const token of PRODUCTS.flatMap(crawlersOf)) expect(findCrawler(token)?.retired).toBe(false);
});

test.each([
  ['ChatGPT', block('GPTBot'), 'allowed allowed blocked'],
  ['ChatGPT', block('OAI-SearchBot'), 'blocked allowed allowed'],
  ['ChatGPT', block('ChatGPT'), 'allowed allowed allowed'],
  ['Claude', block('*'), 'blocked blocked blocked'],
  ['Gemini', block('Google-Extended'), 'blocked allowed blocked'],
  ['Google Search', block('Google-Extended'), 'allowed - -'],
  ['Gemini', block('Googlebot'), 'blocked allowed allowed'],
  ['Apple', block('Applebot-Extended'), 'allowed - blocked'],
  ['Apple', block('Googlebot'), 'blocked - blocked'],
  ['Copilot', block('msnbot'), 'blocked - blocked'],
  ['Perplexity', null, 'unknown unknown -'],
])('%s under %j, for the site and for a URL', (name, text, expected) => {
  expect(row(name, text)).toBe(expected);
  expect(row(name, text, { url: '/a' })).toBe(expected);
});

test('two crawlers that a product needs may have no page in common', () => {
  const only = (token, path) => `${block(token)}Allow: ${path}\n`;
  expect(row('Gemini', only('Googlebot', '/a') + only('Google-Extended', '/b'))).toMatch(
    /^blocked/,
  );
  expect(row('Gemini', only('Googlebot', '/a') + only('Google-Extended', '/a/b'))).toMatch(
    /^partial/,
  );
});

test.each([
  ['Google Search', page('nosnippet'), 'limited - -'],
  ['Google Search', page('none'), 'blocked - -'],
  ['Google Search', page('noarchive, max-image-preview:none'), 'allowed - -'],
  ['Gemini', page('noindex', undefined, 'googlebot'), 'blocked allowed allowed'],
  ['Apple', page('noindex', undefined, 'googlebot'), 'allowed - allowed'],
  ['Bing', page('noarchive'), 'allowed - -'],
  ['Copilot', page('noarchive'), 'blocked - blocked'],
  ['Copilot', page('noarchive, nocache'), 'limited - limited'],
  ['Copilot', page('noarchive', '2027-03-02'), 'allowed - allowed'],
  ['Copilot', page('ai-training:disallow'), 'allowed - allowed'],
  ['Copilot', page('ai-training:disallow', '2027-02-01'), 'allowed - blocked'],
  ['Amazon', { url: '/a', headers: ['X-Robots-Tag', 'noarchive'] }, 'allowed allowed blocked'],
])('%s with %j', (name, options, expected) => {
  expect(row(name, '', options)).toBe(expected);
});

test('a preference is told, and blocks nothing', () => {
  const products = ask('User-agent: *\nContent-Signal: ai-train=no\n');
  expect(products[2].training).toMatchObject({ status: 'allowed', preference: { line: 2 } });
  expect(products[2].search.preference).toBeNull();
  expect(productNotes(products).at(-1)).toContain(
    'not known to obey "Content-Signal: ai-train=no"',
  );
});

test('notes appear only where they apply', () => {
  const plain = ask('User-agent: *\nDisallow: /cart\n');
  expect(productNotes(ask('User-agent: *\nAllow: /\n'))).toEqual([]);
  expect(productNotes(plain)).toEqual([expect.stringMatching(/^Partly allowed: /)]);
  expect(productsDiffer(plain)).toBe(false);
  const products = ask(block('Google-Extended', 'Perplexity-User', 'Claude-User'));
  expect(productSentence(products)).toBe(
    'Search and answers: blocked for Gemini. Training: blocked for Gemini.',
  );
  const notes = productNotes(products).join('\n');
  expect(notes).toContain("also keeps pages out of Gemini's answers");
  expect(notes).toContain('Asked to stay out: Perplexity-User may ignore robots.txt');
});

test('refuses a page without its URL, and unknown options', () => {
  expect(() => ask('', { html: '<p>' })).toThrow(/url/);
  expect(() => ask('', { page: '/a' })).toThrow(/page/);
});

test.each([
  ['Disallow: /a\nDisallow: /a/b', 'same'],
  ['Disallow: /a\nDisallow: /b', 'less'],
  ['Disallow: /a/b', 'more'],
  ['Disallow: /b', 'different'],
])('a product with part of the site is compared with unnamed crawlers: %j', (rules, expected) => {
  const robots = parse(`User-agent: *\nDisallow: /a\n\nUser-agent: ClaudeBot\n${rules}\n`);
  const claude = productAccess(robots).find(({ product }) => product === 'Claude');
  expect(claude?.training).toMatchObject({ status: 'partial', versusOthers: expected });
  expect(claude?.search).toMatchObject({ status: 'partial', versusOthers: 'same' });
});

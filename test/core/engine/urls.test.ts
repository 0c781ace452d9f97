import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from '../../../src/entries/robotwise.ts';

const policy = parse('').forAgent('Googlebot');
const pathOf = (url) => policy.explain(url).path;

test.each([
  ['https://a.example', '/'],
  ['https://a.example?q', '/?q'],
  ['https://a.example#x/y', '/'],
  ['HTTPS://user:pass@A.example:443/a', '/a'],
  ['  https://a.example/a  ', '/a'],
  ['https://[::1]:8080/a', '/a'],
  ['//a/b', '//a/b'],
  ['/a?', '/a?'],
  ['/a#b?c', '/a'],
  ['/a/./b/../c', '/a/c'],
  ['/a/%2e%2E/c', '/c'],
  ['/../..', '/'],
  ['/a/b/..?x/../y', '/a/?x/../y'],
  ['/.well-known/a', '/.well-known/a'],
  ['/a\\b?c\\d', '/a/b?c\\d'],
  ['/a b\x7f', '/a%20b%7F'],
  ['/é?%c3%a9', '/%C3%A9?%C3%A9'],
  ['/100%?%zz', '/100%?%zz'],
  ['/"{a}"`<>^|?\'"<>', '/"{a}"`<>^|?\'"<>'],
])('%j is matched as %j', (url, path) => expect(pathOf(url)).toBe(path));

test('an origin that was just seen lends nothing to the next URL', () => {
  const urls = ['http://a.example:81/a', 'http://a.example:81/b', 'http://a.example:810/c'];
  expect(urls.map(pathOf)).toEqual(['/a', '/b', '/c']);
  const other = parse('', { url: 'http://b.example:810/robots.txt' }).forAgent('a');
  for (const _ of urls) expect(() => other.isAllowed(urls[2])).toThrow(/does not govern/);
});

test('a URL object is taken', () =>
  expect(pathOf(new URL('https://a.example/b?c#d'))).toBe('/b?c'));

test.each(['', ' ', 'cart', 'mailto:a@a.example', 'https://', 'https://a b/', undefined, null, 7])(
  '%j is refused',
  (url) =>
    expect(() => policy.isAllowed(url)).toThrow(expect.objectContaining({ code: 'invalid-url' })),
);

test('a URL may be 32 KiB long, in bytes', () => {
  const tooLong = expect.objectContaining({ code: 'url-too-long' });
  expect(policy.isAllowed('/'.padEnd(32_768, 'a'))).toBe(true);
  expect(() => policy.isAllowed('/'.padEnd(32_769, 'a'))).toThrow(tooLong);
  expect(() => policy.isAllowed('/'.padEnd(20_000, 'é'))).toThrow(tooLong);
});

test('segments resolve as in WHATWG URL', () => {
  const piece = fc.constantFrom('/', '/', '\\', '.', '..', '%2E', 'a', 'é', '?', '#', ' b');
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 12 }), (pieces) => {
      const url = `https://a.example/${pieces.join('')}`;
      expect(pathOf(url)).toBe(new URL(url).href.slice('https://a.example'.length).split('#')[0]);
    }),
    { numRuns: 3000 },
  );
});

test('an origin is not taken for the one before it, which it starts with', () => {
  const origins = ['http://127.0.0.1:81', 'http://127.0.0.1:8100', 'http://127.0.0.1:81'];
  for (const origin of origins.flatMap((each) => [each, each]))
    expect(parse('', { url: `${origin}/robots.txt` }).origin).toBe(origin);
});

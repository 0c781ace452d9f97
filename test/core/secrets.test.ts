import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { storableHeader, withoutSecrets } from '../../src/core/secrets/index.ts';

const HEX = '9f86d081884c7d659a2feaa0c55ad015';

test.each([
  [`https://shop.example/invite/${HEX}`, 'https://shop.example/invite/…'],
  [`Allow: /invite/${HEX}$`, 'Allow: /invite/…$'],
  ['/reset-password/Xk3p9Q/step-2', '/reset-password/…/step-2'],
  ['/verify/493817', '/verify/…'],
  [`/share/${HEX}/photo.jpg`, '/share/…/photo.jpg'],
  [`/files/${HEX}.pdf`, '/files/9f86….pdf'],
  [`/notes/Green-tea-${HEX}`, '/notes/Green-tea-9f86…'],
  ['/p/123e4567-e89b-12d3-a456-426614174000/reviews', '/p/123e…/reviews'],
  ['/d/Ab3_x9Kq-2mZp7Lw4Rt8', '/d/Ab3_…'],
  ['/go/eyJhbGciOiJub25lIn0.eyJhIjoxfQ.abc', '/go/eyJh…'],
  ['/u/ann.lee+tea@mail.example/lists', '/u/[address]/lists'],
  ['/u/ann%2Btea%40mail.example?to=bo@mail.example', '/u/[address]?to=[address]'],
  [`/login?next=%2Finvite%2F${HEX}&page=2`, '/login?next=%2Finvite%2F…&page=2'],
  [`/a.png?sig=abc&x=${HEX}`, '/a.png?sig=…&x=…'],
  ['/a;jsessionid=abc#access_token=abc', '/a;jsessionid=…#access_token=…'],
  ['It leads to https://me:pw@shop.example/?key=a.', 'It leads to https://shop.example/?key=….'],
])('%s is shown as %s', (text, shown) => {
  expect(withoutSecrets(text)).toBe(shown);
  expect(withoutSecrets(shown)).toBe(shown);
});

test.each([
  `/static/main.${HEX}.js`,
  `Allow: /_next/static/${HEX}/_buildManifest.js$`,
  `/app.css?v=${HEX}`,
  `/_next/image?url=%2Fmedia%2Fhero.${HEX}.png&w=640`,
  `https://${HEX}.cdn.example/tea`,
  '/npm/vue@3.4.1/vue.js',
  '/logo@2x.png',
  '/p/apple-iphone15promax256gb-blue',
  '/wiki/The_Lord_of_the_Rings_(2001_film)',
  '/news/2026/10/05/1234567890123456789',
  '/share/top-10-tips.html',
  '/%E6%97%A5%E6%9C%AC%E8%AA%9E%E3%81%AE%E3%83%9A',
  'Disallow: /*?token=*',
])('%s stays', (text) => {
  expect(withoutSecrets(text)).toBe(text);
});

test('a random key is hidden wherever it stands', () => {
  const keys = fc
    .tuple(fc.nat(), fc.constantFrom('hex', 'base64url'))
    .map(([seed, encoding]) => createHash('sha256').update(`${seed}`).digest(encoding));
  const places = fc.constantFrom('/x/K', '/x/K/edit', '/x?a=K', '/x?to=/y/K', 'See /x/K.pdf now');
  fc.assert(
    fc.property(keys, places, (key, place) => {
      expect(withoutSecrets(place.replace('K', key))).not.toContain(key.slice(2));
    }),
    { numRuns: 500 },
  );
});

test('headers that carry a login are told from those that say what an answer means', () => {
  const secret = ['Set-Cookie', 'authorization', 'X-Api-Key', 'x-amz-security-token'];
  const plain = ['Content-Type', 'Location', 'cf-mitigated', 'X-Robots-Tag'];
  const isKept = (name) => storableHeader(name, 'value')?.[1] === 'value';
  expect([...secret, ...plain].filter(isKept)).toEqual(plain);
});

test.each([
  ['/share/9f86d081884c7d659a2feaa0c55ad015.jpg', '/share/….jpg'],
  ['/share/team-photo.jpg', '/share/team-photo.jpg'],
  ['/download/app.9f86d081884c7d65.js', '/download/app.9f86d081884c7d65.js'],
  ['/cas?ticket=ST-1-abc', '/cas?ticket=…'],
])('%s is shown as %s', (url, shown) => {
  expect(withoutSecrets(url)).toBe(shown);
});

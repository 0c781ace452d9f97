import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diff, lint, overlaps } from '../../src/entries/analysis.ts';
import { AgentError, readAgentName, resolveAgent } from '../../src/entries/crawlers.ts';
import { encodeText, parse, UrlError } from '../../src/entries/robotwise.ts';
import { fileSentences } from '../../src/wording/file.ts';
import { HEADERS, ROBOTS } from '../jobs/logs/log-lines.ts';
import { mutated, outcome, runs, soup } from './inputs.ts';

const PATH_WORDS = '/ / a cart * $ ? = %2F %2f %7E ~ %E9 .. index.html robots.txt'.split(' ');
const WORDS = [
  ...['\nUser-agent: ', '\nuser agent ', '\nAllow: /', '\nDisallow: /', '\nDissallow:', '\n'],
  ...['\nSitemap: ', '\nCrawl-delay: ', '\nContent-Signal: ', '\nContent-Usage: ', 'ai-train=no'],
  ...['Googlebot', 'GPTBot', 'https://shop.example', '<html>', '1e9', '\udce9', ...PATH_WORDS],
];
const file = fc
  .oneof(
    soup(WORDS).map((text) => `User-agent: *${text}`),
    mutated(fc.constant(ROBOTS), WORDS),
  )
  .map(encodeText);
const path = soup(PATH_WORDS, 5).map((text) => `/${text}`);
const agent = fc.constantFrom('Googlebot', 'GPTBot', '*');

test('any bytes are kept, and give one verdict however it is asked for', () => {
  fc.assert(
    fc.property(fc.oneof(file, fc.uint8Array()), path, agent, (bytes, url, name) => {
      const robots = parse(bytes);
      expect(encodeText(robots.text)).toEqual(bytes);
      const { allowed, rule } = robots.forAgent(name).explain(url);
      expect(parse(bytes).isAllowed(url, name)).toBe(allowed);
      if (rule) expect(robots.lines[rule.line - 1]?.kind).toBe(rule.type);
      for (const { line } of robots.records) expect(robots.lines[line - 1]?.kind).toBe('record');
      expect(fileSentences(robots).length).toBeGreaterThanOrEqual(robots.problems.length);
    }),
    runs(500),
  );
});

test('any text is a URL with a verdict, or is refused as one', () => {
  const robots = parse(ROBOTS, { url: 'https://shop.example/robots.txt' });
  const words = ['https://', 'shop.example', ':443', '@', '[::1]', 'ftp:', ...PATH_WORDS];
  const outcomes = new Set();
  fc.assert(
    fc.property(soup(words, 8), agent, (url, name) => {
      const verdict = outcome(() => robots.isAllowed(url, name), UrlError);
      expect(outcome(() => robots.forAgent(name).explain(url).allowed, UrlError)).toBe(verdict);
      outcomes.add(typeof verdict);
    }),
    runs(500),
  );
  // Some were answered, and some refused.
  expect(outcomes.size).toBe(2);
});

test('what lint, overlaps and diff say of any file is true of it', () => {
  let examples = 0;
  fc.assert(
    fc.property(file, file, agent, (bytes, other, name) => {
      const [before, after] = [parse(bytes), parse(other)];
      for (const { line } of lint(before))
        expect(line ?? 0).toBeLessThanOrEqual(Math.max(before.lines.length, 1));
      for (const { example } of overlaps(before, name))
        expect(before.forAgent(name).explain(example).matches.length).toBeGreaterThan(1);
      expect(diff(before, parse(bytes)).equivalent).toBe(true);
      for (const { example, change } of diff(before, after, { agents: [name] }).changes) {
        const verdicts = [before, after].map((robots) => robots.isAllowed(example, name));
        expect(verdicts).toEqual([change === 'blocked', change === 'opened']);
        examples++;
      }
    }),
    runs(120),
  );
  expect(examples).toBeGreaterThan(10);
});

test('any header names a crawler that it holds, or is refused', () => {
  const words = ['Mozilla/5.0', ' (', ')', 'compatible; ', 'like ', 'Googlebot', '+http://', '@'];
  const header = fc.oneof(
    soup(words, 8),
    mutated(fc.constantFrom(...Object.values(HEADERS)), words),
  );
  fc.assert(
    fc.property(header, (text) => {
      const name = readAgentName(text);
      if (name === undefined) return void expect(() => resolveAgent(text)).toThrow(AgentError);
      // A line break makes it a list, which is refused if it names a second crawler.
      fc.pre(!/[\r\n]/.test(text));
      expect(resolveAgent(text).name).toBe(name);
      expect(text.toLowerCase()).toContain(name.toLowerCase().split(' ')[0]);
    }),
    runs(1000),
  );
});

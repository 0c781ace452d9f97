import { distance } from 'fastest-levenshtein';
import { crawlers, findCrawler } from '../../../crawlers/index.ts';
import { namesOnLine } from '../../../engine/agent-names.ts';
import { replaceValue } from '../../text-edits.ts';
import { quote } from '../phrases.ts';
import { type LintRule, suggestion } from '../rule.ts';
import { listedNames } from './token-list.ts';

/** Names of companies and products that people write in place of a token. */
const BRANDS = new Map([
  ['google', 'Googlebot'],
  ['bing', 'bingbot'],
  ['baidu', 'Baiduspider'],
  ['yahoo', 'Slurp'],
  ['duckduckgo', 'DuckDuckBot'],
  ['openai', 'GPTBot'],
  ['chatgpt', 'GPTBot'],
  ['claude', 'ClaudeBot'],
  ['anthropic', 'ClaudeBot'],
  ['perplexity', 'PerplexityBot'],
  ['ahrefs', 'AhrefsBot'],
  ['semrush', 'SemrushBot'],
]);

/** Shorter names are one letter away from other real crawlers. */
const SHORTEST_GUESSED = 7;

const lettersOf = (name: string): string => name.toLowerCase().replace(/[^a-z\d]/g, '');
const sorted = (letters: string): string => [...letters].sort().join('');
const BY_LETTERS = new Map(crawlers.map(({ token }) => [lettersOf(token), token]));

function isSlip(typed: string, letters: string): boolean {
  if (typed[0] !== letters[0] || Math.abs(typed.length - letters.length) > 1) return false;
  const edits = distance(typed, letters);
  if (edits === 2) return sorted(typed) === sorted(letters);
  return edits === 1 && (letters.length >= SHORTEST_GUESSED || typed.length !== letters.length);
}

/** The registered token that a name which is not one was probably meant to be. */
export function tokenMeant(name: string): string | undefined {
  const typed = lettersOf(name.split('/', 1)[0] as string);
  const exact = BY_LETTERS.get(typed) ?? BRANDS.get(typed);
  if (exact) return exact;
  for (const word of name.match(/[\w.-]+/g) ?? []) {
    const crawler = findCrawler(word);
    if (crawler) return crawler.token;
  }
  if (typed.length < 5) return undefined;
  for (const [letters, token] of BY_LETTERS) if (isSlip(typed, letters)) return token;
  return undefined;
}

export const misspeltCrawler: LintRule = {
  severity: 'warning',
  summary: 'A User-agent line nearly names a known crawler, which does not recognise it.',
  *check({ agentLines, tokens }) {
    for (const line of agentLines) {
      const { value } = line;
      if (value === '*' || findCrawler(value) || listedNames(value).length > 0) continue;
      if (namesOnLine(value, 'rfc9309').some(findCrawler)) continue;
      const token = tokenMeant(value);
      if (!token || tokens.has(token.toLowerCase())) continue;
      yield {
        line: line.line,
        message: `${token} does not answer to ${quote(value)}, so this group does not apply to it. A name must be the crawler's whole token, and nothing else.`,
        fix: suggestion(`Change to "${token}"`, replaceValue(line, token)),
      };
    }
  },
};

import type { LintRule } from './rule.ts';
import { badContentSignal } from './rules/bad-content-signal.ts';
import { badContentUsage } from './rules/bad-content-usage.ts';
import { badCrawlDelay } from './rules/bad-crawl-delay.ts';
import { badSitemap } from './rules/bad-sitemap.ts';
import { emptyRule } from './rules/empty-rule.ts';
import { hashInPattern } from './rules/hash-in-pattern.ts';
import { ignoredCrawlDelay } from './rules/ignored-crawl-delay.ts';
import { joinedLines } from './rules/joined-lines.ts';
import { missingColon } from './rules/missing-colon.ts';
import { misspeltCrawler } from './rules/misspelt-crawler.ts';
import { misspeltDirective } from './rules/misspelt-directive.ts';
import { neverMatches } from './rules/never-matches.ts';
import { noindex } from './rules/noindex.ts';
import { notRobotsTxt } from './rules/not-robots-txt.ts';
import { regexSyntax } from './rules/regex-syntax.ts';
import { retiredToken } from './rules/retired-token.ts';
import { ruleOutsideGroup } from './rules/rule-outside-group.ts';
import { secretPath } from './rules/secret-path.ts';
import { strayCharacter } from './rules/stray-character.ts';
import { tokenList } from './rules/token-list.ts';
import { tooLarge } from './rules/too-large.ts';
import { unknownDirective } from './rules/unknown-directive.ts';
import { wildcardInName } from './rules/wildcard-in-name.ts';
import { wrongEncoding } from './rules/wrong-encoding.ts';

/** Every rule by its code, the gravest first. */
export const LINT_RULES = {
  'not-robots-txt': notRobotsTxt,
  'wrong-encoding': wrongEncoding,
  'too-large': tooLarge,
  'rule-outside-group': ruleOutsideGroup,
  'never-matches': neverMatches,
  'regex-syntax': regexSyntax,
  'hash-in-pattern': hashInPattern,
  'joined-lines': joinedLines,
  'stray-character': strayCharacter,
  'misspelt-directive': misspeltDirective,
  'missing-colon': missingColon,
  'misspelt-crawler': misspeltCrawler,
  'token-list': tokenList,
  'wildcard-in-name': wildcardInName,
  noindex,
  'bad-sitemap': badSitemap,
  'bad-crawl-delay': badCrawlDelay,
  'bad-content-signal': badContentSignal,
  'bad-content-usage': badContentUsage,
  'empty-rule': emptyRule,
  'retired-token': retiredToken,
  'ignored-crawl-delay': ignoredCrawlDelay,
  'secret-path': secretPath,
  'unknown-directive': unknownDirective,
} satisfies Record<string, LintRule>;

export type LintCode = keyof typeof LINT_RULES;

export const LINT_CODES = Object.keys(LINT_RULES) as LintCode[];

import type { RuleLine } from '../../engine/index.ts';
import { coversEverything } from '../../sets/index.ts';
import type { LintRule } from '../finding.ts';
import { quoteRule, ruleLineOf } from '../phrases.ts';
import type { PlatformName } from '../platforms.ts';

export interface Cancelled {
  rule: RuleLine;
  by: RuleLine;
  isTie: boolean;
  /** The platform that wrote the Allow. */
  stock: PlatformName | null;
}

export const cancelledBlock: LintRule<Cancelled> = {
  severity: 'warning',
  summary: 'An Allow beats a Disallow on every URL, so the Disallow blocks nothing.',
  advice: 'Remove whichever of the two is not meant.',
  *check(file) {
    const reported = new Set<number>();
    for (const reader of file.readers) {
      for (const disallow of reader.rules.patterns) {
        const allow = disallow.type === 'disallow' && file.cancellerOf(disallow, reader);
        if (!allow) continue;
        const [rule, by] = [ruleLineOf(disallow), ruleLineOf(allow)];
        const shown = !reported.has(rule.line) && file.example(rule, 'allow', reader);
        if (!shown) continue;
        reported.add(rule.line);
        const stock = file.platformOf(by.line) ?? null;
        // The site cannot take away a platform's line, but it can write a longer one.
        const outbids = stock && coversEverything(rule.pattern) && by.pattern === '/';
        // Beside a wildcard for everything, `Allow: /` stands for the home page.
        const isHomeMeant =
          by.pattern === '/' && rule.pattern !== '/' && coversEverything(rule.pattern);
        yield {
          line: rule.line,
          data: { rule, by, isTie: allow.length === disallow.length, stock },
          ...shown,
          related: [by.line],
          ...(outbids && { fix: file.respelling(rule, '/*') }),
          ...(!stock && { fix: isHomeMeant ? file.respelling(by, '/$') : file.removal(by.line) }),
        };
      }
    }
  },
  message: ({ rule, by, isTie, stock }) =>
    `${quoteRule(rule)} blocks nothing: ${stock ? `${stock}'s ` : ''}${quoteRule(by)} on line ${by.line} matches all its URLs and ${isTie ? 'is as long. Allow wins a tie' : 'is longer. The longer rule wins'}, whatever their order.`,
  likeness: ({ rule }) => String(coversEverything(rule.pattern)),
};

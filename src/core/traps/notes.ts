import { type Said, sayingFrom } from '../generate/index.ts';
import { list } from '../phrases/index.ts';

const WORDINGS = {
  'no-crawlers': (_: object) => 'The log has no request from a crawler.',
  'little-value-known': (_: object) =>
    'The export, the sitemaps and the log show few pages that visitors find in search. A rule may cost more than is shown, so no rule blocks pages that have only one filter.',
  'value-of-other-site': ({ source, hosts }: { source: 'clicks' | 'sitemaps'; hosts: string[] }) =>
    `No URL of the ${source} is on ${list(hosts)}. Their paths were taken as this site's.`,
  'too-many-landings': (_: object) =>
    'Visitors landed on too many different URLs to keep, and a stream cannot be read twice, so the cost of the rules is unknown. Give the log as a file.',
  'sitemap-unread': ({ url, reason }: { url: string; reason: string }) =>
    `Cannot read the sitemap ${url}: ${reason}. The cost of the rules is unknown.`,
  'one-side-of-change': ({ since, side }: { since: string; side: 'before' | 'after' }) =>
    `The log has no crawler's request ${side} ${since}, so there is nothing to compare.`,
};

/** Something that limits a report on traps. An `error` means that the work was not done in full. */
export type TrapNote = Said<typeof WORDINGS> & { severity: 'error' | 'warning' | 'note' };

const say = sayingFrom(WORDINGS);

export function trapNote<Code extends keyof typeof WORDINGS>(
  severity: TrapNote['severity'],
  code: Code,
  data: Parameters<(typeof WORDINGS)[Code]>[0],
): TrapNote {
  return { ...say(code, data), severity };
}

import { type ErrorPage, errorPageIn } from '../content/index.ts';
import { findCrawler } from '../crawlers/index.ts';
import type { Robots } from '../engine/index.ts';
import { standsForTraining } from '../judge/index.ts';
import {
  type AccessLevel,
  accessByCrawler,
  type CrawlerAccess,
  coversEverything,
  requireFile,
} from '../sets/index.ts';
import { preferencesFor, USES, type Use } from '../usage/index.ts';
import { opensPath } from './heuristics.ts';
import { LintedFile } from './linted-file.ts';
import { type PlatformName, platformLines } from './platforms.ts';
import { MAJOR_SEARCH_CRAWLERS } from './rules/blocks-everything.ts';

/** What a file does, in brief. */
export interface FileSummary {
  /** Google's and Bing's crawlers, then `*` for every crawler that the file does not name. */
  access: {
    agent: string;
    level: AccessLevel;
    /** Where access is `partial`: the Disallow patterns that it obeys and that block something. */
    blocked: string[];
    /** It also obeys some Allow of a path, which may reopen part of that. */
    hasAllows: boolean;
  }[];
  /** The crawlers, of the registry and of the file, to which the site is closed. */
  shutOut: string[];
  /** Where the site is closed to `*`: the crawlers that a group lets in all the same. */
  admitted: string[];
  /** The crawlers whose access could not be decided. */
  undecided: string[];
  /** What the file tells `*` about the use of the home page. */
  preferences: Partial<Record<Use, 'yes' | 'no'>>;
  sitemaps: number;
  /** The platforms whose default lines the file holds. */
  stock: PlatformName[];
  /** Set where the content is an error page. The rest then holds only if it was served with status 200. */
  errorPage?: ErrorPage;
}

function blockingPatterns(file: LintedFile, agent: string): string[] {
  const reader = file.reader(agent);
  const blocking = reader.rules.patterns.filter(
    (pattern) => pattern.type === 'disallow' && !file.cancellerOf(pattern, reader),
  );
  const patterns = [...new Set(blocking.map(({ written }) => written))];
  return patterns.some(coversEverything) ? ['/'] : patterns;
}

/** Who is shut out of a site, and what is blocked for the rest. */
export function summarise(robots: Robots): FileSummary {
  requireFile(robots);
  const file = new LintedFile(robots, false);
  // A refusal that names no group is told among the preferences, and not a second time.
  const everyone = accessByCrawler(robots).filter(
    ({ agent: name, token }) => token !== null || !standsForTraining({ name }),
  );
  const levelOf = (name: string): AccessLevel | undefined =>
    everyone.find(({ agent }) => agent === name)?.level;
  const withLevel = (wanted: AccessLevel): string[] =>
    everyone.filter(({ level }) => level === wanted).map(({ agent }) => agent);
  const isAdmitted = ({ agent, token, level }: CrawlerAccess): boolean =>
    token !== null && (level === 'open' || level === 'partial') && !findCrawler(agent)?.controlOnly;
  const preferences = preferencesFor(robots, '*');
  const errorPage = errorPageIn(robots);
  return {
    ...(errorPage && { errorPage }),
    access: [...MAJOR_SEARCH_CRAWLERS, '*'].map((agent) => {
      const level = levelOf(agent) as AccessLevel;
      const blocked = level === 'partial' ? blockingPatterns(file, agent) : [];
      const hasAllows = blocked.length > 0 && file.reader(agent).rules.patterns.some(opensPath);
      return { agent, level, blocked, hasAllows };
    }),
    shutOut: withLevel('closed'),
    admitted:
      levelOf('*') === 'closed' ? everyone.filter(isAdmitted).map(({ agent }) => agent) : [],
    undecided: withLevel('undecided'),
    preferences: Object.fromEntries(
      USES.map((use) => [use, preferences.verdict(use, '/')]).filter(
        ([, verdict]) => verdict !== 'unstated',
      ),
    ),
    sitemaps: new Set(robots.sitemaps).size,
    stock: [...new Set(platformLines(robots).values())],
  };
}

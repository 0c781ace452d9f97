import type { Agent, Dialect } from '../crawlers/index.ts';
import { type Group, matchesPattern, Policy, type Robots, type RuleLine } from '../engine/index.ts';
import { standsForTraining } from '../judge/index.ts';
import { maySpeakOfUse } from '../usage/index.ts';
import { isPolicy } from './arguments.ts';
import { Budget } from './budget.ts';
import {
  audienceFor,
  type CrawlerOptions,
  classesAmong,
  meantCrawlers,
} from './crawler-classes.ts';
import { ruleSetOf } from './group-rules.ts';
import { patternsOf, type RuleSet } from './rule-set.ts';
import { trainingWitness } from './training-token.ts';
import { type UrlSearch, urlSearch, type Witness } from './witness.ts';

export type AccessLevel = 'open' | 'partial' | 'closed' | 'undecided';

/** How much of a site a crawler may fetch. */
export interface SiteAccess {
  level: AccessLevel;
  /** Where access is `partial`: a path that is blocked. */
  example?: string;
  /** Where access is `partial`: a page that is allowed. */
  allowedExample?: string;
}

/** Files that serve machines or other pages, however many of them a rule opens. */
const SUPPORT_FILES =
  /^\/\.well-known(?:\/|\**$)|\.(?:txt|xml|xml\.gz|xsl|ico|css|m?js|woff2?|ttf|webmanifest)\??\**\$?$/i;
/** One logo or one sellers.json is no content, but `/*.jpg` is all that an image crawler wants. */
const ONE_SUPPORT_FILE = /^\/[^*?]*\.(?:json|png|jpe?g|gif|svg|webp)\**\$?$/i;

/** Whether an Allow of this pattern leaves a closed site closed, as `/ads.txt` does. */
function opensNoPage(pattern: string): boolean {
  return SUPPORT_FILES.test(pattern) || ONE_SUPPORT_FILE.test(pattern);
}

const MAY_MATCH_HOME = /^[/*$]+$/;
const PLAIN_PATH = /^\/[\w/-]*$/;

/**
 * Settles the usual files without compiling them. More Disallows cannot open a URL, so one plain
 * Disallow that survives every Allow proves that something is blocked.
 */
function plainAccess(groups: readonly Group[], dialect: Dialect): SiteAccess | undefined {
  const allows: RuleLine[] = [];
  let plain: RuleLine | undefined;
  let hasDisallow = false;
  let mayBlockHome = false;
  for (const { rules } of groups) {
    for (const rule of rules) {
      if (!rule.pattern) continue;
      if (rule.type === 'allow') {
        allows.push(rule);
        continue;
      }
      hasDisallow = true;
      mayBlockHome ||= MAY_MATCH_HOME.test(rule.pattern);
      if (!plain && PLAIN_PATH.test(rule.pattern)) plain = rule;
    }
  }
  if (!hasDisallow) return { level: 'open' };
  if (plain?.pattern === '/' && allows.length === 0) return { level: 'closed' };
  if (!plain || mayBlockHome) return undefined;
  const example = plain.pattern;
  const reopens = (rule: RuleLine): boolean =>
    rule.pattern.length >= example.length &&
    patternsOf(rule, dialect).some(
      (each) => each.length >= example.length && matchesPattern(each, example),
    );
  const isBlocked = !allows.some(reopens);
  return isBlocked ? { level: 'partial', example, allowedExample: '/' } : undefined;
}

/** Access that is not open, from the searches for a blocked URL and for an allowed page. */
function limitedAccess(blocked: Exclude<Witness, { status: 'none' }>, page: Witness): SiteAccess {
  if (page.status === 'none') return { level: 'closed' };
  if (blocked.status === 'undecided' || page.status === 'undecided') return { level: 'undecided' };
  return { level: 'partial', example: blocked.example, allowedExample: page.example };
}

function provedAccess(rules: RuleSet, search: UrlSearch): SiteAccess {
  const blocked = search({ rules, verdict: 'disallow' });
  if (blocked.status === 'none') return { level: 'open' };
  const page = search({ rules, verdict: 'allow', mayWin: ({ written }) => !opensNoPage(written) });
  return limitedAccess(blocked, page);
}

/** Past this many rules read for all of a file's crawlers, the shared index is the quicker way. */
const MOST_PLAIN_READS = 200_000;

/** `access` for a crawler that obeys these groups. One budget can serve all of a file's crawlers. */
export function accessUnder(
  groups: readonly Group[],
  dialect: Dialect,
  budget: Budget = new Budget(),
): SiteAccess {
  const isCheap = groups.every(
    ({ agents, rules }) => agents.length * rules.length < MOST_PLAIN_READS,
  );
  return (
    (isCheap && plainAccess(groups, dialect)) ||
    provedAccess(ruleSetOf(groups, dialect), urlSearch(dialect, budget))
  );
}

/** The training token's access, which Content-Signal and Content-Usage lines can narrow. */
function trainingAccess(
  robots: Robots,
  token: Agent,
  byRules: SiteAccess,
  budget: Budget,
): SiteAccess {
  if (byRules.level === 'closed' || !maySpeakOfUse(robots)) return byRules;
  const search = urlSearch(token.dialect, budget);
  const refused = trainingWitness(robots, token, 'disallow', search, budget);
  if (refused.status === 'none') return byRules;
  return limitedAccess(refused, trainingWitness(robots, token, 'allow', search, budget));
}

/**
 * Whether a crawler may fetch all of a site, part of it or none of it. An exception for a file that
 * is no page, such as `/ads.txt`, a sitemap or a stylesheet, leaves a site `closed`.
 */
export function access(policy: Policy): SiteAccess {
  if (!isPolicy(policy))
    throw new TypeError('access takes a policy, which robots.forAgent(agent) gives.');
  const { agent, dialect, token } = policy;
  const byRules: SiteAccess =
    token === null ? { level: 'open' } : accessUnder(policy.groups, dialect);
  return standsForTraining(agent)
    ? trainingAccess(Policy.robotsOf(policy), { ...agent, dialect }, byRules, new Budget())
    : byRules;
}

export interface CrawlerAccess extends SiteAccess {
  agent: string;
  /** The lower-case token whose groups it obeys; null if it obeys none. */
  token: string | null;
}

/** `access` for many crawlers, with one proof for all those that obey the same groups. */
export function accessByCrawler(robots: Robots, options: CrawlerOptions = {}): CrawlerAccess[] {
  const budget = new Budget();
  const meant = meantCrawlers([robots], options);
  return classesAmong(robots, meant, options.dialect).flatMap(({ agents, groups, dialect }) => {
    const shared = accessUnder(groups, dialect, budget);
    return agents.map((agent) => ({
      agent: agent.name,
      token: audienceFor(robots, agent, dialect).token,
      ...(standsForTraining(agent)
        ? trainingAccess(robots, { ...agent, dialect }, shared, budget)
        : shared),
    }));
  });
}

import { distinctBy, partition } from '../../core/collections/index.ts';
import { crawlersFor, type Dialect } from '../../core/crawlers/index.ts';
import type { Robots, Rule } from '../../core/engine/index.ts';
import {
  type Finding,
  type LintCode,
  type LintOptions,
  lintWarnings,
} from '../../core/lint/index.ts';
import { crawlerSetText, ruleText } from '../../core/phrases/index.ts';
import { dataWithoutSecrets, withoutSecrets } from '../../core/secrets/index.ts';
import { accessByCrawler, type Change, type Diff, diff } from '../../core/sets/index.ts';
import { event, type RuleCause, type SiteEvent } from './events.ts';
import { harmOf, MAIN_SEARCH } from './harm.ts';

const SEARCH = crawlersFor('search').map(({ token }) => token);
const WHOLE_FILE: readonly LintCode[] = ['not-robots-txt', 'wrong-encoding', 'too-large'];
/** Past this many, events of one kind say nothing more. The diff has the rest. */
const MOST_ALIKE = 5;

/** Those of some crawlers that may fetch no page. */
export function shutOutOf(
  robots: Robots,
  agents: readonly string[],
  dialect?: Dialect,
): Set<string> {
  const all = agents.length > 0 ? accessByCrawler(robots, { agents, dialect }) : [];
  return new Set(all.filter(({ level }) => level === 'closed').map(({ agent }) => agent));
}

function causeOf(rule: Rule | null, isRemoved = false): RuleCause[] {
  return rule ? [{ text: ruleText(rule), line: rule.line, isRemoved }] : [];
}

function distinct(rules: RuleCause[]): RuleCause[] {
  return distinctBy(rules, ({ text, isRemoved }) => `${isRemoved} ${text}`).slice(0, MOST_ALIKE);
}

/** The rule that blocks the home page for the first of some crawlers. */
function homeRule(robots: Robots, [agent = '*']: string[], dialect?: Dialect): RuleCause[] {
  return causeOf(robots.forAgent(agent, { dialect }).explain('/').rule);
}

/** Says so if Google or Bing may fetch nothing of a site, or not its home page. */
export function closureOf(origin: string, robots: Robots): SiteEvent | undefined {
  const homeless = MAIN_SEARCH.filter((name) => !robots.isAllowed('/', name));
  if (homeless.length === 0) return undefined;
  const closed = [...shutOutOf(robots, homeless)];
  const agents = closed.length > 0 ? closed : homeless;
  const data = {
    agents,
    who: crawlerSetText(agents),
    example: `${origin}/`,
    rules: homeRule(robots, agents),
  };
  return event(closed.length > 0 ? 'search-shut-out' : 'home-blocked', data);
}

function verdictEvents(
  origin: string,
  before: Robots,
  after: Robots,
  result: Diff,
  dialect?: Dialect,
): SiteEvent[] {
  const crawlers = (agents: string[], path = '/') => ({
    agents,
    who: crawlerSetText(agents, agents.includes('*') ? result.agents : []),
    example: origin + path,
  });
  const atHome = (agents: string[]) => ({
    ...crawlers(agents),
    rules: homeRule(after, agents, dialect),
  });
  const losing = new Set(
    result.changes.flatMap((each) => (each.change === 'blocked' ? each.agents : [])),
  );
  const affected = result.agents.filter((name) => losing.has(name));
  const [was, is] = [shutOutOf(before, affected, dialect), shutOutOf(after, affected, dialect)];
  const closed = affected.filter((name) => is.has(name) && !was.has(name));
  const lost = new Set(closed);
  const search = SEARCH.filter((name) => lost.has(name));
  const homeless = SEARCH.filter(
    (name) =>
      losing.has(name) &&
      !is.has(name) &&
      before.isAllowed('/', name, { dialect }) &&
      !after.isAllowed('/', name, { dialect }),
  );
  const events: SiteEvent[] = [];
  if (search.length > 0) events.push(event('search-shut-out', atHome(search)));
  if (homeless.length > 0) events.push(event('home-blocked', atHome(homeless)));
  const others = closed.filter((name) => !search.includes(name));
  if (others.length > 0) {
    // "Every crawler but GPTBot" would read as if it were spared, where it was shut out already.
    const { who } = crawlers(
      lost.has('*') ? [...shutOutOf(after, result.agents, dialect)] : others,
    );
    events.push(event('shut-out', { ...atHome(others), who }));
  }

  for (const way of ['blocked', 'opened'] as const) {
    // The dialects list one change apart, where it is the same to a reader.
    const changes = partition(
      result.changes.filter(({ change }) => change === way),
      ({ example }) => example,
    )
      .map((alike) => ({
        example: (alike[0] as Change).example,
        rules: alike.flatMap(({ cause, before, after }) =>
          cause === 'added' ? causeOf(after) : causeOf(before, true),
        ),
        agents: [...new Set(alike.flatMap(({ agents }) => agents))].filter(
          (name) => way === 'opened' || !lost.has(name),
        ),
      }))
      .filter(({ agents }) => agents.length > 0);
    const sets = partition(changes, ({ agents }) => agents.join('\n'));
    const ranked = sets.map((set) => {
      const { agents, example } = set[0] as (typeof changes)[number];
      const rules = distinct(set.flatMap((each) => each.rules));
      const found = event(`urls-${way}`, {
        ...crawlers(agents, example),
        more: set.length - 1,
        rules,
      });
      return { found, rank: harmOf(found).rank, size: agents.length };
    });
    ranked.sort((a, b) => a.rank - b.rank || b.size - a.size);
    events.push(...ranked.slice(0, MOST_ALIKE).map(({ found }) => found));
  }
  for (const { agents, example, key, source, before, after } of result.preferences.slice(
    0,
    MOST_ALIKE,
  ))
    events.push(
      event('preference-changed', { ...crawlers(agents, example), key, source, before, after }),
    );
  return events;
}

/** A line whose query alone changes, as a version number does, still points to the same place. */
function sitemapEvents(
  origin: string,
  before: Robots,
  after: Robots,
  { sitemaps }: Diff,
): SiteEvent[] {
  const placeOf = (url: string): string =>
    (URL.parse(url, origin)?.href ?? url).split('?', 1)[0] as string;
  const hostOf = (url: string) => URL.parse(url, origin)?.host.replace(/^www\./, '');
  const missingFrom = (urls: string[], { sitemaps: others }: Robots): string[] => {
    const places = new Set(others.map(placeOf));
    return urls.filter((url) => !places.has(placeOf(url))).map(withoutSecrets);
  };
  const [removed, added] = [
    missingFrom(sitemaps.removed, after),
    missingFrom(sitemaps.added, before),
  ];
  if (removed.length > 0)
    return [
      added.length > 0
        ? event('sitemap-moved', { removed, added })
        : event('sitemap-gone', { removed }),
    ];
  const hosts = new Set([origin, ...before.sitemaps].map(hostOf));
  const elsewhere =
    before.sitemaps.length > 0 ? added.filter((url) => !hosts.has(hostOf(url))) : [];
  return elsewhere.length > 0 ? [event('sitemap-moved', { removed, added: elsewhere })] : [];
}

function settingEvents({
  delays,
  requestRates,
  licenses,
  cleanParams,
  undecided,
}: Diff): SiteEvent[] {
  const changed = {
    'Crawl-delay': delays,
    'Request-rate': requestRates,
    License: licenses,
    'Clean-param': [...cleanParams.added, ...cleanParams.removed],
  };
  const fields = Object.entries(changed).flatMap(([field, { length }]) =>
    length > 0 ? field : [],
  );
  return [
    ...(fields.length > 0 ? [event('settings-changed', { fields })] : []),
    ...(undecided.length > 0 ? [event('undecided', { agents: undecided })] : []),
  ];
}

/** A finding is known by its rule and its line's text, since lines move. One about the whole file has no line of its own. */
function errorsIn(robots: Robots, options: LintOptions): Map<string, Finding> {
  const errors = lintWarnings(robots, options).filter(({ severity }) => severity === 'error');
  const textOf = (line: number): string => {
    const { start = 0, end = 0 } = robots.lines[line - 1] ?? {};
    return robots.text
      .slice(start, end)
      .replace(/#.*|\s/g, '')
      .toLowerCase();
  };
  const keyOf = ({ code, line }: Finding): string =>
    WHOLE_FILE.includes(code) ? code : `${code} ${textOf(line)}`;
  return new Map(errors.map((finding) => [keyOf(finding), finding]));
}

function lintEvents(
  before: Robots,
  after: Robots,
  options: LintOptions,
  isShutOut: boolean,
): SiteEvent[] {
  const errors = errorsIn(after, options);
  if (errors.size > 0) for (const key of errorsIn(before, options).keys()) errors.delete(key);
  return [...errors.values()]
    .filter(({ code }) => !(isShutOut && code === 'blocks-everything'))
    .slice(0, MOST_ALIKE)
    .map(({ code, line, message }) => event('lint-error', { rule: code, line, finding: message }));
}

/** What one file does that the one before it did not. There is no event where they are equivalent. */
export function compareFiles(
  origin: string,
  before: Robots,
  after: Robots,
  linting: LintOptions,
  dialect?: Dialect,
): { diff: Diff; events: SiteEvent[] } {
  const result = diff(before, after, { dialect });
  const events = [
    ...verdictEvents(origin, before, after, result, dialect),
    ...sitemapEvents(origin, before, after, result),
    ...settingEvents(result),
  ];
  const isShutOut = events.some(({ code }) => code === 'search-shut-out');
  const shown = { ...result, sitemaps: dataWithoutSecrets(result.sitemaps) };
  return { diff: shown, events: [...events, ...lintEvents(before, after, linting, isShutOut)] };
}

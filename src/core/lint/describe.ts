import { type NonEmpty, partition } from '../collections/index.ts';
import { errorPageSentence, managedBlockSentence } from '../content/index.ts';
import { crawlersFor, findCrawler } from '../crawlers/index.ts';
import { agentText, count, crawlerSetText, lineList, list, shorten } from '../phrases/index.ts';
import type { Change } from '../sets/index.ts';
import type { Finding } from './finding.ts';
import type { Fix, FixEffect } from './fix.ts';
import { MAJOR_SEARCH_CRAWLERS } from './rules/blocks-everything.ts';
import type { FileSummary } from './summary.ts';

const LONGEST_EXAMPLE = 200;
const LONGEST_PATTERN = 60;
const MOST_PATTERNS = 5;

/** Some crawlers in a few words. Google's and Bing's are never left among the "more". */
function crawlersText(names: readonly string[]): string {
  const all = new Set(names);
  const major = MAJOR_SEARCH_CRAWLERS.filter((name) => all.has(name));
  const isWide = all.has('*') || names.length > crawlersFor('all').length * 0.8;
  if (!isWide) {
    const others = names.filter((name) => !major.includes(name));
    return major.length > 0 ? list([...major, ...others], 4) : crawlerSetText(others);
  }
  const crawlers = all.has('*') ? 'unnamed crawlers' : count(names.length, 'crawler');
  return major.length > 0
    ? `${major.join(', ')} and ${all.has('*') ? crawlers : count(names.length - major.length, 'more crawler')}`
    : crawlers;
}

function weightOf({ agents }: Change): number {
  return agents.includes('Googlebot') ? Number.POSITIVE_INFINITY : agents.length;
}

function changeText(changes: NonEmpty<Change>): string {
  const bySet = partition(changes, ({ agents }) => agents.join());
  const [largest = changes, ...others] = bySet.sort(([a], [b]) => weightOf(b) - weightOf(a));
  const { change, example, agents } = largest[0];
  const more = largest.length > 1 ? ` and ${count(largest.length - 1, 'more area')}` : '';
  const told = new Set(agents);
  const rest = new Set(others.flatMap(([first]) => first.agents).filter((name) => !told.has(name)));
  const also = rest.size > 0 ? `, and some URLs for ${crawlersText([...rest])}` : '';
  return `${change === 'blocked' ? 'Blocks' : 'Opens'} ${shorten(example, LONGEST_EXAMPLE)}${more} for ${crawlersText(agents)}${also}.`;
}

function verdictSentences({ changes, closes }: FixEffect): string[] {
  const closing = closes.length > 0 ? [`Closes the home page to ${crawlersText(closes)}.`] : [];
  const others = changes.filter(({ change, example, agents }) => {
    // Before a line is split, its whole value is a name, but no crawler goes by it.
    if (changes.length > 1 && agents.every((name) => name.includes(':'))) return false;
    return closes.length === 0 || change === 'opened' || example !== '/';
  });
  return [...closing, ...partition(others, ({ change }) => change).map(changeText)];
}

function settingSentences(effect: FixEffect): string[] {
  const seconds = (delay: number | null): string => (delay === null ? 'none' : `${delay} s`);
  const changes = [
    ...effect.preferences.map(({ key, before, after, agents }) => ({
      what:
        after === 'unstated'
          ? `Takes away ${key}=${before}`
          : before === 'unstated'
            ? `States ${key}=${after}`
            : `Changes ${key} from ${before} to ${after}`,
      agents,
    })),
    ...effect.delays.map(({ before, after, agents }) => ({
      what: `Changes Crawl-delay from ${seconds(before)} to ${seconds(after)}`,
      agents,
    })),
    ...effect.requestRates.map(({ agents }) => ({ what: 'Changes Request-rate', agents })),
    ...effect.licenses.map(({ agents }) => ({ what: 'Changes the licence', agents })),
  ];
  const lists = Object.entries({
    'Clean-param': effect.cleanParams,
    'the list of sitemaps': effect.sitemaps,
  });
  return [
    ...partition(changes, ({ what }) => what).map(
      (alike) =>
        `${alike[0].what} for ${crawlersText([...new Set(alike.flatMap(({ agents }) => agents))])}.`,
    ),
    ...lists.flatMap(([name, { added, removed }]) =>
      added.length + removed.length > 0 ? `Changes ${name}.` : [],
    ),
  ];
}

/** What a fix would do, with any harm first. Show it wherever the fix is offered. */
export function describeEffect(effect: FixEffect): string {
  const { warnings, changes, strict } = effect;
  const unchanged = strict
    ? 'Stricter crawlers start to obey what they skipped. For Google, no'
    : 'No';
  return [
    ...warnings.map(
      ({ code, severity, message }) => `Brings a new ${severity} (${code}): ${message}`,
    ),
    ...(strict?.closes.length
      ? [`Closes the home page to ${crawlersText(strict.closes)}, if they skip misspelt lines.`]
      : []),
    ...verdictSentences(effect),
    ...settingSentences(effect),
    ...(changes.length === 0 ? [`${unchanged} URL becomes allowed or blocked.`] : []),
  ].join(' ');
}

/** A name that is respelt loses its group, but no crawler ever went by it. */
function realEffect({ code }: Finding, effect: FixEffect): FixEffect {
  if (code !== 'misspelt-crawler' && code !== 'wildcard-in-name') return effect;
  const isReal = ({ agents }: { agents: string[] }): boolean => agents.some(findCrawler);
  const { changes, preferences, delays } = effect;
  return {
    ...effect,
    changes: changes.filter(isReal),
    preferences: preferences.filter(isReal),
    delays: delays.filter(isReal),
  };
}

function fixLabel({ automatic, effect }: Fix): string {
  if (automatic) return 'Fix';
  const [warning] = effect.warnings;
  if (warning) return `Suggestion, which brings a new ${warning.severity}`;
  return effect.strict?.closes.length ? 'Suggestion, which can close the site' : 'Suggestion';
}

export interface Detail {
  kind: 'example' | 'alike' | 'related' | 'managed' | 'fix' | 'effect';
  text: string;
}

/** What a finding has to show besides its message, a line each. */
export function describeDetails(finding: Finding): Detail[] {
  const { data, example, agent, related = [], alike = [], fix, managed } = finding;
  const folded = alike.map(({ line }) => line);
  const cited = [data, ...alike.map((each) => each.data)].map(
    (each) => (each as { by?: { line: number } | null }).by?.line,
  );
  const shown = new Set([...folded, ...cited]);
  const others = related.filter((line) => !shown.has(line));
  const texts: Record<Detail['kind'], string | false | undefined> = {
    example:
      example &&
      `Example: ${shorten(example, LONGEST_EXAMPLE)}${agent ? `, for ${agentText(agent)}` : ''}`,
    alike: folded.length > 0 && `Also on ${lineList(folded)}`,
    related: others.length > 0 && `See also: ${lineList(others)}`,
    managed: managed && managedBlockSentence(managed),
    fix: fix && `${fixLabel(fix)}: ${fix.title}`,
    effect: fix && !fix.automatic && `Effect: ${describeEffect(realEffect(finding, fix.effect))}`,
  };
  return Object.entries(texts).flatMap(([kind, text]) => (text ? [{ kind, text } as Detail] : []));
}

function accessSentence(alike: NonEmpty<FileSummary['access'][number]>): string {
  const { level, blocked, hasAllows } = alike[0];
  const names = list(alike.map(({ agent }) => (agent === '*' ? 'unnamed crawlers' : agent)));
  const who = names.replace(/^unnamed/, 'Unnamed');
  if (level === 'undecided') return `What ${names} may fetch is undecided.`;
  if (level === 'closed') return `The site is closed to ${names}.`;
  if (level === 'open') return `${who} may fetch everything.`;
  if (blocked[0] === '/') return `${who} may fetch only what an Allow opens.`;
  const patterns = blocked.map((pattern) => shorten(pattern, LONGEST_PATTERN));
  return `${who} may fetch the site, except under ${list(patterns, MOST_PATTERNS)}${hasAllows ? ', unless an Allow rule opens the URL' : ''}.`;
}

/** A summary as sentences, the most important first. */
export function describeSummary(summary: FileSummary): string[] {
  const { access, shutOut, admitted, undecided, preferences, sitemaps, stock } = summary;
  if (summary.errorPage) return [errorPageSentence(summary.errorPage)];
  const isTold = new Set(access.map(({ agent }) => agent));
  const untold = (names: readonly string[]): string[] => names.filter((name) => !isTold.has(name));
  const told = (label: string, names: readonly string[]): string[] =>
    names.length > 0 ? [`${label}: ${crawlersText(names)}.`] : [];
  const stated = Object.entries(preferences).map(([use, verdict]) => `${use}=${verdict}`);
  return [
    ...partition(access, ({ agent, ...same }) => JSON.stringify(same)).map(accessSentence),
    ...(shutOut.includes('*')
      ? told('Allowed by name', untold(admitted))
      : told('Blocked from every page', untold(shutOut))),
    ...told('Undecided', untold(undecided)),
    ...(stated.length > 0 ? [`Preferences: ${stated.join(', ')}.`] : []),
    ...(sitemaps > 0 ? [`It lists ${count(sitemaps, 'sitemap')}.`] : []),
    ...(stock.length > 0 ? [`Some lines come from ${list(stock)}.`] : []),
  ];
}

import { partition } from '../analysis/crawler-classes.ts';
import type { Change, Diff, Effect } from '../analysis/diff.ts';
import { agentNamed, crawlersFor, type PurposeSet } from '../crawlers/index.ts';
import type { Rule } from '../engine/index.ts';
import type { Neighbour } from '../generate/index.ts';
import { count, formatNumber, list } from './text.ts';
import { agentText, ruleText } from './verdicts.ts';

const MOST_NAMES = 6;

/** Wider sets first, since a set that is named takes its members with it. */
const SET_NAMES: [PurposeSet, string][] = [
  ['ai', 'AI crawlers'],
  ['ai-training', 'AI training crawlers'],
  ['ai-search', 'AI search crawlers'],
  ['ai-user', 'AI user fetchers'],
  ['search', 'search crawlers'],
  ['seo', 'SEO tools'],
];

const IGNORING_WILDCARD = crawlersFor('all')
  .map(({ token }) => token)
  .filter((token) => !agentNamed(token).tokens.includes('*'));

function namesText(names: readonly string[], foldsIgnoring = false): string {
  const left = new Set(names);
  const sets: string[] = [];
  for (const [purpose, title] of SET_NAMES) {
    const tokens = crawlersFor(purpose).map(({ token }) => token);
    if (!tokens.every((token) => left.has(token))) continue;
    for (const token of tokens) left.delete(token);
    sets.push(`the ${tokens.length} ${title}`);
  }
  const isFolded = foldsIgnoring && IGNORING_WILDCARD.every((token) => names.includes(token));
  if (isFolded) for (const token of IGNORING_WILDCARD) left.delete(token);
  const rest = [...left].map((name) => (name === '*' ? 'unnamed crawlers' : name));
  const all = [...sets, ...rest];
  if (!isFolded) return list(all, MOST_NAMES);
  const more = all.length > MOST_NAMES ? [`${formatNumber(all.length - MOST_NAMES)} more`] : [];
  return list([...all.slice(0, MOST_NAMES), ...more, 'those that ignore *']);
}

/** Some crawlers in a few words. `among` is all that were considered, for "every crawler but…". */
export function crawlerSetText(names: readonly string[], among: readonly string[] = []): string {
  const considered = new Set(among);
  const coversRegistry = crawlersFor('all').every(({ token }) => considered.has(token));
  if (!coversRegistry || !names.includes('*') || names.length <= MOST_NAMES)
    return namesText(names);
  for (const name of names) considered.delete(name);
  return considered.size > 0
    ? `every crawler but ${namesText([...considered], true)}`
    : 'every crawler';
}

/** One list for each set of crawlers whose changes read alike, as they can in the two dialects. */
export function changesByCrawlers({ changes }: Diff): [Change, ...Change[]][] {
  const wording = (each: Change): string => `${each.change} ${each.example} ${changeCause(each)}`;
  const sets = partition(changes, ({ agents }) => agents);
  return partition(sets, (set) => set.map(wording).join('\n')).map((alike) => {
    const agents = alike.flatMap((set) => set[0]?.agents ?? []);
    return alike[0]?.map((each) => ({ ...each, agents })) as [Change, ...Change[]];
  });
}

/** The lines responsible for a change. */
export function changeCause({ cause, before, after }: Effect): string {
  const old = (rule: Rule): string => `${ruleText(rule)} (old line ${rule.line})`;
  const now = (rule: Rule): string => `${ruleText(rule)} (line ${rule.line})`;
  if (cause === 'added') {
    return `${now(after as Rule)} now applies${before ? `, in place of ${old(before)}` : ''}`;
  }
  return `${old(before as Rule)} no longer applies${after ? `, so ${now(after)} decides` : ''}`;
}

export function diffHeadline(result: Diff): string {
  const { equivalent, agents } = result;
  if (equivalent === 'undecided') {
    return 'Undecided: no change was found, but the rules are too intricate to prove that there is none.';
  }
  if (equivalent) {
    return `Equivalent: no URL changes its verdict for ${crawlerSetText(agents, agents).replace(/^every/, 'any')}. This is proved, not sampled.`;
  }
  const changes = changesByCrawlers(result).flat();
  const blocked = changes.filter(({ change }) => change === 'blocked').length;
  const opened = changes.length - blocked;
  const parts = [
    ...(blocked > 0 ? [`${count(blocked, 'change blocks', 'changes block')} URLs`] : []),
    ...(opened > 0 ? [`${count(opened, 'change opens', 'changes open')} URLs`] : []),
  ];
  return `Not equivalent: ${list(parts)}.`;
}

/** What differs apart from verdicts, and what could not be decided. */
export function otherDifferences({ sitemaps, delays, undecided, agents }: Diff): string[] {
  const seconds = (delay: number | null): string => (delay === null ? 'none' : `${delay} s`);
  return [
    ...sitemaps.added.map((url) => `Sitemap added: ${url}`),
    ...sitemaps.removed.map((url) => `Sitemap removed: ${url}`),
    ...delays.map(
      (delay) =>
        `Crawl-delay goes from ${seconds(delay.before)} to ${seconds(delay.after)} for ${crawlerSetText(delay.agents, agents)}.`,
    ),
    ...(undecided.length > 0
      ? [`There may be changes that are not listed for ${crawlerSetText(undecided, agents)}.`]
      : []),
  ];
}

export function neighbourSentence({ path, agent, allowed }: Neighbour): string {
  return `${path} stays ${allowed ? 'allowed' : 'blocked'} for ${agentText(agent)}.`;
}

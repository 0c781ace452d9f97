import { partition } from '../../core/collections/index.ts';
import type { UnchangedUrl } from '../../core/edit/index.ts';
import type { Rule } from '../../core/engine/index.ts';
import {
  agentText,
  count,
  crawlerSetText,
  formatNumber,
  list,
  ruleText,
  shorten,
  weightText,
} from '../../core/phrases/index.ts';
import type {
  Change,
  Diff,
  Effect,
  ListChange,
  Pace,
  SettingChange,
} from '../../core/sets/index.ts';
import type { FlipCounts, FlipWeight } from '../../jobs/compare/index.ts';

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

/** Some of the crawlers that were compared. */
export function whom(names: readonly string[], compared: readonly string[]): string {
  // Only a set with `*` is told by its exceptions, which costs a pass over all of them.
  return crawlerSetText(names, names.includes('*') ? compared : []);
}

export function anyOf({ agents }: Diff): string {
  return crawlerSetText(agents, agents).replace(/^every/, 'any');
}

function hasItems({ added, removed }: ListChange): boolean {
  return added.length + removed.length > 0;
}

export function diffHeadline(result: Diff): string {
  if (result.status === 'undecided')
    return 'Undecided: no change was found, but the rules are too intricate to prove that there is none.';
  if (result.status === 'equivalent') {
    const but = hasItems(result.sitemaps) ? ' except for the sitemaps' : '';
    return `Equivalent${but}: no URL becomes allowed or blocked for ${anyOf(result)}.`;
  }
  const changes = changesByCrawlers(result).flat();
  const blocked = changes.filter(({ change }) => change === 'blocked').length;
  const opened = changes.length - blocked;
  const losesRefusal = result.preferences.some(
    ({ key, before }) => key === 'ai-train' && before === 'no',
  );
  const parts = [
    blocked > 0 && `${count(blocked, 'change blocks', 'changes block')} URLs`,
    opened > 0 && `${count(opened, 'change opens', 'changes open')} URLs`,
    result.preferences.length > 0 &&
      (losesRefusal ? 'a refusal of AI training is removed' : 'the preferences on use change'),
    result.licenses.length > 0 && 'the licences change',
    result.delays.length > 0 && 'Crawl-delay changes',
    result.requestRates.length > 0 && 'Request-rate changes',
    hasItems(result.cleanParams) && 'Clean-param changes',
  ];
  return `Not equivalent: ${list(parts.filter((part) => part !== false))}.`;
}

const MOST_VALUES = 5;

const SOURCE_NAMES = {
  'content-signal': 'Content-Signal',
  'content-usage': 'Content-Usage',
  'training-group': 'the __usage_ai-training group',
};

function paceText({ seconds, window }: Pace): string {
  return `one request in ${Number(seconds.toPrecision(4))} s${window ? ` (${window} UTC)` : ''}`;
}

function listSentences(name: string, { added, removed }: ListChange): string[] {
  return [
    ...added.map((value) => `${name} added: ${value}`),
    ...removed.map((value) => `${name} removed: ${value}`),
  ];
}

/** A URL is shown without its password, so one that changed only there is in both lists. */
function sitemapSentences({ added, removed }: ListChange): string[] {
  const gone = new Set(removed);
  const both = new Set(added.filter((url) => gone.has(url)));
  const others = (urls: readonly string[]): string[] => urls.filter((url) => !both.has(url));
  return [
    ...listSentences('Sitemap', { added: others(added), removed: others(removed) }),
    ...[...both].map(
      (url) => `Sitemap changed in its user name or password, or in a token: ${shorten(url, 200)}`,
    ),
  ];
}

/** What differs apart from verdicts, and what could not be decided. */
export function otherDifferences(result: Diff): string[] {
  const { agents: compared, undecided } = result;
  const settings = <Value>(
    name: string,
    changes: readonly SettingChange<Value>[],
    words: (value: Value) => string[],
  ): string[] =>
    changes.map(({ agents, before, after }) => {
      const [old, now] = [before, after].map((value) => list(words(value), MOST_VALUES) || 'none');
      return `${name} goes from ${old} to ${now} for ${whom(agents, compared)}.`;
    });
  return [
    ...result.preferences.map(
      ({ key, source, before, after, agents, example }) =>
        `The preference ${key} in ${SOURCE_NAMES[source]} goes from ${before} to ${after} for ${whom(agents, compared)}, such as on ${example}`,
    ),
    ...settings('License', result.licenses, (urls) => urls),
    ...settings('Crawl-delay', result.delays, (delay) => (delay === null ? [] : [`${delay} s`])),
    ...settings('Request-rate', result.requestRates, (paces) => paces.map(paceText)),
    ...listSentences('Clean-param', result.cleanParams),
    ...sitemapSentences(result.sitemaps),
    ...(undecided.length > 0
      ? [`There may be changes that are not listed for ${whom(undecided, compared)}.`]
      : []),
  ];
}

export function firstDifferences(sentences: string[], most: number): string[] {
  const rest = sentences.length - most;
  return rest > 0
    ? [...sentences.slice(0, most), `… and ${count(rest, 'more difference')}`]
    : sentences;
}

/** Lines that differ and were not compared, if there are any. */
export function ignoredLineSentences({ leftOut: { records } }: Diff): string[] {
  const keys = new Set([...records.added, ...records.removed].map((each) => each.split(':', 1)[0]));
  const names = [...keys].map((key = '') => shorten(key, 40));
  return keys.size > 0
    ? [`These lines differ too, but no known crawler acts on them: ${list(names, MOST_VALUES)}.`]
    : [];
}

/** What the proof does not cover. */
export function leftOutSentences(result: Diff): string[] {
  return [
    `The proof leaves out ${list(result.leftOut.paths)} itself, which crawlers fetch whatever it says.`,
    ...ignoredLineSentences(result),
  ];
}

/** As in "blocks 39,400 of 163,100 clicks for Googlebot". */
export function flipCost({ unit, agent, total, blocked, opened }: FlipWeight): string {
  const gain = opened > 0 ? `, and opens ${weightText(opened, '')}` : '';
  // A log's requests are everyone's, so "for Googlebot" must not follow their number.
  if (unit === 'requests' && agent)
    return `For ${agent}, the change blocks URLs that got ${weightText(blocked, '')} of ${weightText(total, unit)} from all clients${gain}.`;
  return `The change blocks ${weightText(blocked, '')} of ${weightText(total, unit)}${agent ? ` for ${agent}` : ''}${gain}.`;
}

export function flipHeadline({ checked, flipped, weight }: Omit<FlipCounts, 'changes'>): string {
  const urls = `${formatNumber(flipped)} of your ${count(checked, 'URL')} ${flipped === 1 ? 'gets' : 'get'} another verdict.`;
  return weight ? `${flipCost(weight)} ${urls}` : urls;
}

export function neighbourSentence({ path, agent, allowed }: UnchangedUrl): string {
  return `${path} stays ${allowed ? 'allowed' : 'blocked'} for ${agentText(agent)}.`;
}

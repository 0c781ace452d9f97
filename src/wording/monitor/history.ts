import { partition } from '../../core/collections/index.ts';
import type { Rule } from '../../core/engine/index.ts';
import { count, crawlerSetText, lineList, ruleText } from '../../core/phrases/index.ts';
import { outcomeText } from '../../io/robots-fetch/index.ts';
import type { History, ShutOut, UrlHistory, Version } from '../../jobs/monitor/index.ts';
import {
  type Block,
  code,
  paragraph,
  type Report,
  section,
  table,
  toned,
} from '../report/index.ts';
import { eventLook, timeText, versionDetails } from './versions.ts';

function timeline(versions: readonly Version[]): Block {
  const events = versions.map((version) => {
    const [first, ...others] = version.events;
    return {
      when: timeText(version.time),
      tone: first ? eventLook(first).tone : ('warning' as const),
      text: first?.message ?? `Still no answer: ${outcomeText(version.report)}.`,
      details: [...others.map(({ message }) => message), ...versionDetails(version)],
    };
  });
  return { kind: 'timeline', events };
}

function shutOutBlocks(stretches: readonly ShutOut[]): Block[] {
  if (stretches.length === 0) return [paragraph('Never.')];
  const rows = partition(stretches, ({ from, until }) => `${from} ${until}`).map((alike) => {
    const { from, until, isFromStart } = alike[0] as ShutOut;
    const agents = alike.map(({ agent }) => agent);
    const sets = crawlerSetText(agents);
    // Names are what a reader looks for here, so only a whole set is folded.
    const names = /\d more$/.test(sets) && agents.length <= 40 ? agents.join(', ') : sets;
    return [
      timeText(from) + (isFromStart && from ? ' or earlier' : ''),
      until ? timeText(until) : 'the latest version',
      names,
    ];
  });
  return [table(['From', 'Until', 'Crawlers'], rows)];
}

function urlSection({ url, agents, blockedAtFirst, blockedAtLast, flips }: UrlHistory): Block[] {
  const who = (names: readonly string[]): string => crawlerSetText(names, agents);
  const state = (blocked: readonly string[]): string =>
    blocked.length > 0 ? `blocked for ${who(blocked)}` : `allowed for ${who(agents)}`;
  // Many files give each crawler a group of its own, with the same rule in it.
  const alike = partition(flips, ({ time, change, before, after }) =>
    [time, change, !after, ruleText(after ?? (before as Rule))].join('\n'),
  );
  const events = alike.map((each) => {
    const { time, change, before, after } = each[0] as UrlHistory['flips'][number];
    const names = each.flatMap((flip) => flip.agents);
    const lines = new Set(each.flatMap((flip) => flip.after?.line ?? []));
    return {
      when: timeText(time),
      tone: change === 'blocked' ? ('bad' as const) : ('good' as const),
      text: `Newly ${change === 'blocked' ? 'blocked' : 'allowed'} for ${who(names)}.`,
      details: [
        after
          ? `${ruleText(after)} (${lineList([...lines].sort((a, b) => a - b))}) now decides`
          : `${ruleText(before as Rule)} no longer applies`,
      ],
    };
  });
  const lines =
    flips.length > 0
      ? [
          `In the first known version it is ${state(blockedAtFirst)}.`,
          `In the latest it is ${state(blockedAtLast)}.`,
        ]
      : [`Never. In every known version it is ${state(blockedAtFirst)}.`];
  return section(
    ['When did ', code(url), ' change between allowed and blocked?'],
    paragraph(...lines),
    { kind: 'timeline', events },
  );
}

/** Empty where the page's verdict never changed. */
function lastFlipSentence({ url, agents, flips }: UrlHistory): string {
  const last = flips.at(-1);
  if (!last) return '';
  const alike = flips.filter(({ time, change }) => time === last.time && change === last.change);
  const who = crawlerSetText(
    alike.flatMap((flip) => flip.agents),
    agents,
  );
  return `${url} became ${last.change === 'blocked' ? 'blocked' : 'allowed'} for ${who} on ${timeText(last.time).slice(0, 10)}. `;
}

function conclusion({ site, versions, omitted, changed, hasRules, similar, url }: History): string {
  const [first, last] = [versions[0], versions.at(-1)];
  if (!first || !last)
    return `No answer: the archive has nothing for ${site}.${similar.length > 0 ? ` It has ${similar.join(' and ')}.` : ''}`;
  if (!hasRules)
    return `No answer: none of the ${count(versions.length, 'stored answer')} of ${site} gives its rules.`;
  const effect =
    changed.times > 0
      ? ` What crawlers may do changed ${changed.times === 1 ? 'once, on' : `${count(changed.times, 'time')}, last on`} ${timeText(changed.last).slice(0, 10)}.`
      : '';
  const rest = omitted > 0 ? ` The list leaves out ${count(omitted, 'early version')}.` : '';
  return `${url ? lastFlipSentence(url) : ''}${site} has ${count(versions.length + omitted, 'version')}${first.time ? ` since ${first.time.slice(0, 10)}` : ''}.${effect}${rest}`;
}

/** A site's history, for a person to read. */
export function historyReport(result: History): Report {
  const { site, versions, hasRules, shutOut, undecided, isAboutAi, url } = result;
  return {
    title: `History of ${site}/robots.txt`,
    conclusion: conclusion(result),
    tone: hasRules ? 'note' : 'warning',
    blocks: [
      ...(url ? urlSection(url) : []),
      ...section('Versions', timeline(versions)),
      ...(hasRules
        ? section(
            `When was ${isAboutAi ? 'each AI crawler' : 'each chosen crawler'} blocked from the whole site?`,
            ...(shutOut.length > 0 || undecided.length === 0 ? shutOutBlocks(shutOut) : []),
            paragraph(
              undecided.length > 0 &&
                toned(
                  'warning',
                  `Undecided for ${crawlerSetText(undecided)}: a version's rules are too complex.`,
                ),
            ),
          )
        : []),
      paragraph(
        versions.length > 0 &&
          toned(
            'quiet',
            'Times are in UTC, and say when a version was first recorded. The site may have changed earlier.',
          ),
      ),
    ],
  };
}

import { count, formatNumber, lineList, list } from '../../core/phrases/index.ts';
import type {
  CrawlChange,
  ExistingRule,
  LeftOpen,
  OpenReason,
  TrapReport,
} from '../../core/traps/index.ts';
import {
  type Block,
  bullets,
  code,
  paragraph,
  type Report,
  section,
  type Text,
  table,
  toned,
} from '../report/index.ts';
import { about, shareText, valueText } from './amounts.ts';
import { trapBlocks } from './trap.ts';

const REASONS: Record<OpenReason, string> = {
  'has-value': 'similar URLs matter in search',
  'value-unknown': 'its value is not known',
  identity: 'it may say which page is meant',
  pagination: 'it numbers pages or items',
  language: 'it chooses a language',
  tracking: 'it is a tracking tag, which needs a canonical link and no rule',
  'asset-version': 'pages need these resources',
};

const MOST_LINES = 12;

function spared({ knownValue }: TrapReport): string {
  if (knownValue.clicks + knownValue.impressions > 0) return ', and block no page with clicks';
  if (knownValue.landings > 0)
    return ', and block no page that a visitor reached from a search engine';
  return knownValue.sitemapUrls > 0 ? ', and block no URL of the sitemaps' : '';
}

function changeSentence({ since, savedPerDay, blocked, estimated }: CrawlChange): string {
  return savedPerDay > 0
    ? `The change of ${since} saved ${about(estimated)}${count(Math.round(savedPerDay), 'request')} a day, ${shareText(savedPerDay, blocked.before)} of those for the URLs that are now blocked.`
    : `The change of ${since} saved no requests.`;
}

function conclusionOf(report: TrapReport): string {
  const { traps, savings, requests, complete, change } = report;
  const isLog = report.input === 'log';
  const rules = new Set(traps.flatMap((trap) => (trap.safe ? trap.rules : []))).size;
  const blocked = traps.filter(({ obstacle }) => obstacle === 'already-blocked').length;
  const others = traps.filter(({ safe }) => !safe).length - blocked;
  const costly = report.existingRules.filter((rule) => rule.code === 'blocks-value').length;
  const read = isLog ? `${count(requests, 'request')} from crawlers` : count(requests, 'URL');
  const sentences = complete
    ? []
    : ['No answer: some input could not be used, so no rule is proved safe.'];
  if (rules > 0)
    sentences.push(
      `${count(rules, 'rule')} would stop ${about(savings.estimated)}${shareText(savings.requests, requests)} of ${isLog ? "crawlers' requests" : 'the crawled URLs'}${spared(report)}.`,
    );
  if (others > 0 && complete)
    sentences.push(
      `${count(others, rules > 0 ? 'more trap' : 'trap')} ${others === 1 ? 'has' : 'have'} no rule that is safe and would help.`,
    );
  if (blocked > 0 && complete)
    sentences.push(`robots.txt already blocks ${count(blocked, 'trap')}.`);
  if (change) sentences.push(changeSentence(change));
  if (traps.length === 0 && complete) sentences.push(`No crawler trap found in ${read}.`);
  if (costly > 0)
    sentences.push(
      `${count(costly, 'existing rule')} ${costly === 1 ? 'blocks' : 'block'} URLs that matter in search.`,
    );
  return sentences.join(' ');
}

function changeBlocks(change: CrawlChange): Block[] {
  const { days, all, blocked, movedTo, crawlers } = change;
  const row = (name: Text, rates: { before: number; after: number }) => [
    name,
    Math.round(rates.before),
    Math.round(rates.after),
  ];
  return section(
    'Before and after',
    paragraph(
      `Requests a day, in the ${count(days.before, 'day')} before the change and the ${count(days.after, 'day')} after it.`,
    ),
    table(
      ['', 'Before', 'After'],
      [
        row('All', all),
        row('URLs that are now blocked', blocked),
        ...crawlers.slice(0, 5).map((each) => row(`  by ${each.agent}`, each.blocked)),
        ...movedTo.map((each) =>
          row(`More requests to ${each.name}${each.trap ? ` (trap ${each.trap})` : ''}`, each),
        ),
      ],
    ),
  );
}

function openLine({ name, folder, reason, value }: LeftOpen): Text {
  const worth = valueText(value);
  const why =
    reason === 'has-value' && worth ? worth : `${REASONS[reason]}${worth && ` (${worth})`}`;
  return [
    'Keep ',
    code(name),
    folder === '/' || name.startsWith(folder) ? '' : ` in ${folder}`,
    `: ${why}.`,
  ];
}

function existingBlocks(rules: readonly ExistingRule[]): Block[] {
  const having = (wanted: ExistingRule['code']) => rules.filter((rule) => rule.code === wanted);
  const named = (some: ExistingRule[]): string =>
    list(
      // A file repeats its rules in each group.
      [...new Set(some.map(({ pattern }) => pattern))].map((pattern) => {
        const lines = some.flatMap((rule) => (rule.pattern === pattern ? rule.line : []));
        return `${pattern} (${lineList(lines)})`;
      }),
      MOST_LINES,
    );
  const [dead, idle] = [having('no-effect'), having('matches-nothing')];
  return section(
    'Existing rules',
    bullets([
      ...having('blocks-value').map(
        ({ line, pattern, cost }): Text => [
          `Line ${line}, `,
          code(`Disallow: ${pattern}`),
          toned('bad', `, blocks ${valueText(cost)}`),
          `, as on ${cost.examples[0]}`,
        ],
      ),
      ...(dead.length > 0
        ? [`Redundant, since no URL becomes allowed without them: ${named(dead)}.`]
        : []),
      ...(idle.length > 0
        ? [
            `No URL that was read matches ${named(idle)}. That is normal when crawlers obey a rule, so it is no reason to remove one.`,
          ]
        : []),
    ]),
  );
}

/** The report on a site's crawler traps, conclusion first. */
export function trapsReport(report: TrapReport): Report {
  const { traps, notes, leftOpen, existingRules, change, complete } = report;
  const isClean = traps.length === 0 && !existingRules.some((rule) => rule.code === 'blocks-value');
  const hidden = leftOpen.length - MOST_LINES;
  const hasSafe = traps.some(({ safe }) => safe);
  const stopped = traps.reduce((total, trap) => total + (trap.safe ? trap.savings.requests : 0), 0);
  return {
    title: 'Crawler traps',
    conclusion: conclusionOf(report),
    tone: !complete ? 'bad' : isClean ? 'good' : 'warning',
    blocks: [
      paragraph(
        ...notes.map(({ severity, message }) =>
          toned(severity === 'error' ? 'bad' : severity, message),
        ),
        ...(traps.some(({ estimated }) => estimated)
          ? [
              'There are too many different URLs to keep, so requests, URLs, bytes and times are estimates from a sample. Costs are exact.',
            ]
          : []),
        ...(stopped > report.savings.requests * 1.02
          ? ['A URL can be in several traps, so their figures add up to more than the total.']
          : []),
      ),
      ...(change ? changeBlocks(change) : []),
      ...traps.flatMap((trap) => trapBlocks(trap, report)),
      ...section(
        'Left open',
        bullets([
          ...leftOpen.slice(0, MOST_LINES).map(openLine),
          ...(hidden > 0 ? [`And ${formatNumber(hidden)} more.`] : []),
        ]),
      ),
      ...existingBlocks(existingRules),
      ...(hasSafe
        ? section(
            'What a rule cannot do',
            paragraph(
              "A rule stops crawling, not indexing. If a trap's URLs are already in search results, serve noindex first, and add the rule once they are gone.",
            ),
          )
        : []),
    ],
  };
}

// What to do first: the findings of the site, the logs and the file, ranked by what they cost.
import type { Finding } from '../../core/lint/index.ts';
import { type LogFinding, type LogSummary, sum } from '../../core/logs/index.ts';
import { count, formatNumber, list, ruleText } from '../../core/phrases/index.ts';
import type { AuditResult, SiteFinding } from '../../jobs/audit/index.ts';
import type { ProbeFinding } from '../../jobs/probe/index.ts';
import { SEVERITY_TONES } from '../lint/index.ts';
import { type Block, present, type Text, type Tone, toned } from '../report/index.ts';
import { about, shareText, TRAP_KINDS } from '../traps/index.ts';
import { type FindingGroup, IN_CORRECTED_FILE } from './findings.ts';
import type { GroupedResults, SiteResults } from './report.ts';

const ACTIONS_SHOWN = 3;
const CAUSES_SHOWN = 4;

/** A loss comes before waste, and waste before what is known to cost no clicks. */
const RANKS = { loss: 0, waste: 1, other: 2, warning: 3 };

export interface Action {
  rank: number;
  /** The part of all clicks, or of all crawlers' requests, that is at stake. */
  share: number;
  tone: Tone;
  title: string;
  cost?: string | undefined;
  message: string;
  steps: Text[];
  /** Where the corrected file does it: the action in a few words. */
  inFile?: string | undefined;
}

/** These cost the whole site, whichever pages were read. */
const WHOLE_SITE = ['file-unreachable', 'noindex-everywhere'];

function titleOf({ code, data, line, fix, isCorrected }: SiteFinding): string {
  if ('rule' in data)
    return `${fix && isCorrected ? 'Open' : 'Review'} what line ${line} of robots.txt blocks`;
  if (code.startsWith('sitemap')) return 'Fix the sitemap';
  if (code === 'noindex-everywhere') return 'Remove noindex from the site';
  if (code === 'preferences-contradict') return 'State one preference';
  return code === 'content-lost' ? 'Let crawlers load the content' : 'Fix how robots.txt is served';
}

const BLOCKED_THINGS: Partial<Record<SiteFinding['code'], [string, string]>> = {
  'clicked-url-blocked': ['page', 'pages'],
  'sitemap-url-blocked': ['page', 'pages'],
  'sitemap-blocked': ['sitemap', 'sitemaps'],
  'noindex-unseen': ['page with noindex', 'pages with noindex'],
  'redirect-unseen': ['redirect', 'redirects'],
};

function summaryOf(finding: SiteFinding): string {
  const [one, many] = BLOCKED_THINGS[finding.code] ?? [
    'URL that pages need',
    'URLs that pages need',
  ];
  const rule = 'rule' in finding.data ? ruleText(finding.data.rule) : 'A rule';
  return `${rule} blocks ${count(finding.count, one, many)}`;
}

function siteAction({ findings }: FindingGroup, audit: AuditResult): Action {
  const [first] = findings as [SiteFinding];
  const { code, severity, message, fix, noFix, advice } = first;
  const total = audit.clicks?.total ?? 0;
  const isWhole = WHOLE_SITE.includes(code);
  const clicks = isWhole ? total : (first.clicks ?? 0);
  // A resource is counted on the first page that loads it, so only pages can be known to have no clicks.
  const isFree = total > 0 && clicks === 0 && code.startsWith('sitemap-url');
  const steps = first.isCorrected
    ? [IN_CORRECTED_FILE]
    : [fix ? 'The details give an edit for you to decide on.' : noFix?.message, advice];
  return {
    rank: severity !== 'error' ? RANKS.warning : isFree ? RANKS.other : RANKS.loss,
    share: isWhole ? 1 : clicks / (total || 1),
    tone: SEVERITY_TONES[severity],
    title: titleOf(first),
    cost: clicks > 0 ? `pages with ${formatNumber(clicks)} of ${count(total, 'click')}` : undefined,
    inFile: first.isCorrected ? summaryOf(first) : undefined,
    message,
    steps: present(steps),
  };
}

const LOG_ADVICE: Record<LogFinding['code'], [title: (agent: string) => string, step: string]> = {
  'crawler-refused': [
    (agent) => `Let ${agent} through the firewall`,
    'Find the rule of the firewall, the CDN or the server that began on that day, and exempt the verified crawler. If you mean to refuse it, say so in robots.txt.',
  ],
  'crawler-throttled': [
    (agent) => `Raise the rate limit for ${agent}`,
    'Exempt the verified crawler from the rate limit. It crawls less while it gets 429.',
  ],
  'robots-txt-fails': [
    (agent) => `Serve robots.txt to ${agent}`,
    'Exempt /robots.txt from the firewall and the rate limit, and serve it as a static file.',
  ],
};

function logAction({ code, severity, data, message }: LogFinding, logs: LogSummary): Action {
  const [title, step] = LOG_ADVICE[code];
  const total = sum(logs.crawlers, ({ requests }) => requests);
  const isLoss = severity === 'error' && data.isOngoing;
  // All of the site's clicks rest on Googlebot's requests.
  const whole = data.agent === 'Googlebot' ? data.requests : total;
  return {
    rank: isLoss ? RANKS.loss : RANKS.warning,
    share: data.failed / whole,
    tone: isLoss ? 'bad' : 'warning',
    title: title(data.agent),
    cost: count(data.failed, 'request'),
    message,
    steps: [data.isOngoing ? step : 'It has ended. Find the cause, so that it does not return.'],
  };
}

function probeAction({ data, message }: ProbeFinding): Action {
  return {
    rank: RANKS.other,
    share: 0,
    tone: 'warning',
    title: `Check how the firewall treats ${list(data.agents, 3)}`,
    message,
    steps: [
      "Look for the real crawler in the CDN's or the server's log. A firewall may rightly refuse a forged name, so never exempt a crawler by its User-Agent alone.",
    ],
  };
}

function lintAction({ severity, line, message, fix }: Finding, isCorrected: boolean): Action {
  const step =
    fix?.automatic && isCorrected
      ? IN_CORRECTED_FILE
      : fix && 'The details give an edit, and what it changes.';
  return {
    rank: severity === 'error' ? RANKS.loss : RANKS.warning,
    share: 0,
    tone: SEVERITY_TONES[severity],
    title: `Fix line ${line} of robots.txt`,
    message,
    steps: step ? [step] : [],
  };
}

function trapActions({ traps, corrected }: SiteResults): Action[] {
  const safe = traps?.traps.filter((trap) => trap.safe) ?? [];
  if (!traps || safe.length === 0) return [];
  const { savings, requests } = traps;
  const kinds = [...new Set(safe.map(({ kind }) => TRAP_KINDS[kind].toLowerCase()))].join(', ');
  const isCorrected = safe.every(({ id }) => corrected?.traps.includes(id));
  const lost = `Crawlers waste requests on ${kinds}`;
  return [
    {
      rank: RANKS.waste,
      share: savings.requests / requests,
      tone: 'warning',
      title: `Block ${count(safe.length, 'crawler trap')}`,
      cost: `${about(savings.estimated)}${formatNumber(savings.requests)} of ${count(requests, 'request')}`,
      inFile: isCorrected ? lost : undefined,
      message: `${lost}. Rules would stop ${shareText(savings.requests, requests)} of their requests, and block no page that is known to have value.`,
      steps: [isCorrected ? IN_CORRECTED_FILE : 'The details give the rules.'],
    },
  ];
}

/** All that is worth doing, the most important first. */
export function actionsOf(results: GroupedResults): Action[] {
  const { audit, logs, corrected, causes, untold } = results;
  const isGrave = ({ severity }: { severity: string }): boolean => severity !== 'note';
  return [
    ...causes
      .filter(({ findings }) => findings.some(isGrave))
      .map((cause) => siteAction(cause, audit as AuditResult)),
    ...(logs?.findings.map((finding) => logAction(finding, logs)) ?? []),
    // A log shows what a probe only suspects.
    ...(logs ? [] : (audit?.probe?.findings ?? []))
      .filter(({ data }) => data.agents.length > 0)
      .map(probeAction),
    ...trapActions(results),
    ...untold.filter(isGrave).map((finding) => lintAction(finding, Boolean(corrected))),
  ].sort((a, b) => a.rank - b.rank || b.share - a.share);
}

/** To publish the corrected file is one action, which leaves room for those that no file can do. */
function withOneForFile(actions: readonly Action[]): readonly Action[] {
  const done = actions.filter(({ inFile }) => inFile);
  const [first] = done;
  if (!first || done.length < 2 || actions.length <= ACTIONS_SHOWN) return actions;
  const shown = done.filter(({ rank }, at) => at < CAUSES_SHOWN || rank === RANKS.waste);
  const rest = done.length - shown.length;
  const publish: Action = {
    ...first,
    title: 'Publish the corrected robots.txt',
    cost: undefined,
    message: `It fixes ${count(done.length, 'problem')}:`,
    steps: [
      ...shown.map(
        ({ inFile, cost }): Text => [`${inFile}`, toned('strong', cost ? ` (${cost})` : '')],
      ),
      ...(rest > 0 ? [toned('quiet', `and ${formatNumber(rest)} more`)] : []),
    ],
  };
  return actions.flatMap((action) => (action === first ? publish : action.inFile ? [] : action));
}

export function actionBlocks(actions: readonly Action[]): Block[] {
  return withOneForFile(actions)
    .slice(0, ACTIONS_SHOWN)
    .map(({ tone, title, cost, message, steps }, at) => ({
      kind: 'finding',
      tone,
      label: `${at + 1}. ${title}`,
      code: cost,
      message,
      details: steps.map((step) => (typeof step === 'string' ? toned('strong', step) : step)),
    }));
}

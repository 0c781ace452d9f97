// Every finding's data, and the words that are made from it.
import type { Rule } from '../../core/engine/index.ts';
import {
  agentText,
  count,
  crawlerSetText,
  formatNumber,
  list,
  ruleText,
  shorten,
} from '../../core/phrases/index.ts';
import type { Evidence, Use } from '../../core/usage/index.ts';
import type { FetchReport } from '../../io/http/index.ts';
import { fetchMeaning, outcomeText, REDIRECTS_FOLLOWED } from '../../io/robots-fetch/index.ts';
import type { SitemapNote, SitemapReport } from '../../io/sitemap/index.ts';

/** From sitemaps.org. The size is uncompressed. */
export const SITEMAP_LIMITS = { entries: 50_000, size: 52_428_800 };

/** What is known only once every URL has been counted. */
interface FindingTotals {
  count: number;
  agents: string[];
}

type WithReport = { report: FetchReport };
type Unread = Pick<SitemapReport, 'parent' | 'entries'> & {
  failure: NonNullable<SitemapReport['failure']>;
};
type WithEvidence = { evidence: Evidence };

const who = (agents: string[]): string => list(agents.map(agentText), 4);
const quoted = ({ text, line }: Evidence): string =>
  `${shorten(text, 200)}${line ? ` (robots.txt, line ${line})` : ''}`;
const listedBy = (parent: string | null): string => (parent ? `, which ${parent} lists,` : '');

function notServed({ report }: WithReport): string {
  return [`No file was served: ${outcomeText(report)}.`, ...fetchMeaning(report)].join(' ');
}

function keptFrom(one: string, consequence: string, many?: string) {
  return ({ rule }: { rule: Rule }, totals: FindingTotals): string =>
    `${ruleText(rule)} keeps ${who(totals.agents)} from ${count(totals.count, one, many)}. ${consequence}`;
}

const MESSAGES = {
  'file-unreachable': notServed,
  'file-challenged': notServed,
  'file-forbidden': notServed,
  'file-missing': notServed,
  'file-redirect-broken': ({ target, status }: { target: string; status: number }) =>
    `The file redirects to ${shorten(target, 200)}, which answers HTTP ${status}. Crawlers get no rules, so everything is allowed.`,
  'file-redirected': (data: { redirects: number; target: string; isPage: boolean }) => {
    const where = `${count(data.redirects, 'redirect leads', 'redirects lead')} to ${shorten(data.target, 200)}`;
    if (data.redirects > REDIRECTS_FOLLOWED)
      return `${where}. Crawlers may stop after ${REDIRECTS_FOLLOWED}, and then take everything for allowed.`;
    return data.isPage
      ? `${where}, which crawlers read as this site's robots.txt.`
      : `${where}, whose rules govern this origin too.`;
  },
  'wrong-content-type': ({ contentType }: { contentType: string | null }) =>
    `The file is served ${contentType ? `as ${shorten(contentType, 80)}` : 'with no content type'}. RFC 9309 asks for text/plain, and a strict crawler may ignore anything else.`,
  'twin-unreachable': ({ twin, site, report }: WithReport & { twin: string; site: string }) =>
    `${twin} gives no robots.txt: ${outcomeText(report)}. Crawlers that come by that name stop, and never see a redirect to ${site}.`,
  'twin-differs': (
    data: WithReport & {
      twin: string;
      site: string;
      path: string;
      there: 'allowed' | 'blocked';
      crawlers: string;
    },
  ) => {
    const { twin, site, report, path, there, crawlers } = data;
    const serves =
      report.state === 'found'
        ? 'serves other rules than'
        : `has no file (${outcomeText(report)}), unlike`;
    return `${twin} ${serves} ${site}: for ${crawlers}, ${shorten(path, 200)} is ${there} there and ${there === 'blocked' ? 'allowed' : 'blocked'} here.`;
  },
  'sitemap-missing': ({ parent, failure }: Unread) =>
    `This sitemap${listedBy(parent)} is missing: ${failure.message}.`,
  'sitemap-unreadable': ({ parent, failure, entries }: Unread) =>
    `This sitemap${listedBy(parent)} cannot be read${entries > 0 ? ` past ${count(entries, 'entry', 'entries')}` : ''}: ${failure.message}.`,
  'sitemap-malformed': ({ notes }: { notes: SitemapNote[] }) =>
    `This sitemap could be read, but ${list(notes.map(({ message }) => message))}.`,
  'sitemap-too-large': ({ entries, size }: { entries: number; size: number }) =>
    `This sitemap has ${count(entries, 'entry', 'entries')} in ${formatNumber(size)} bytes, uncompressed. Search engines read at most ${formatNumber(SITEMAP_LIMITS.entries)} entries and 50 MB.`,
  'sitemap-bad-url': (_: object, totals: FindingTotals) =>
    `Crawlers ignore ${count(totals.count, 'entry', 'entries')} of this sitemap, which must hold absolute URLs.`,
  'clicked-url-blocked': keptFrom(
    'page with clicks',
    'A page that cannot be read loses its snippet in search results, and then its ranking.',
    'pages with clicks',
  ),
  'sitemap-blocked': keptFrom('sitemap', 'A blocked sitemap is never read.'),
  'sitemap-url-blocked': keptFrom(
    'sitemap URL',
    'A sitemap asks for the crawl that this rule forbids.',
  ),
  'sitemap-image-blocked': keptFrom(
    'image that a sitemap lists',
    'A blocked image stays out of image search.',
    'images that sitemaps list',
  ),
  'sitemap-url-gone': (_: object, totals: FindingTotals) =>
    `This sitemap lists ${count(totals.count, 'page that answers', 'pages that answer')} 404 or 410, among those that were read.`,
  'sitemap-url-noindex': ({ evidence }: WithEvidence, totals: FindingTotals) =>
    `This sitemap asks for ${count(totals.count, 'page')} to be indexed that ${who(totals.agents)} may not index: ${quoted(evidence)}`,
  'noindex-everywhere': ({ evidence }: WithEvidence, totals: FindingTotals) =>
    `${totals.count > 1 ? `All ${count(totals.count, 'open page')} that were read say` : 'The home page, the only open page that was read, says'} noindex, so the site leaves search: ${quoted(evidence)}`,
  'noindex-unseen': keptFrom(
    'page with noindex',
    'A noindex that is never fetched is never seen, so the URL can stay in search results.',
    'pages with noindex',
  ),
  'preferences-contradict': (
    data: { use: Use; yes: Evidence; no: Evidence },
    totals: FindingTotals,
  ) =>
    `On ${count(totals.count, 'page')}, ${data.use} is granted by ${quoted(data.yes)} and refused by ${quoted(data.no)}. Each crawler acts on the one that it reads.`,
  'canonical-blocked': keptFrom(
    'canonical URL',
    'A page hands its place in search to a URL that cannot be read.',
  ),
  'hreflang-blocked': keptFrom(
    'hreflang alternate',
    'An alternate that cannot be read cannot link back, so the pair is ignored.',
  ),
  'redirect-blocked': keptFrom(
    'redirect target',
    'An allowed URL redirects there, and the crawler gets no page.',
  ),
  'redirect-unseen': keptFrom(
    'URL that has moved',
    'A redirect that is never fetched is never followed, so the new URL does not take over its place in search.',
    'URLs that have moved',
  ),
  'resource-blocked': keptFrom(
    'stylesheet, script or preload',
    'Search engines then render the pages without them.',
    'stylesheets, scripts or preloads',
  ),
  'frame-blocked': keptFrom('frame', 'The page is rendered without what the frame shows.'),
  'image-blocked': keptFrom('image', 'A blocked image is neither rendered nor indexed.'),
  'font-blocked': keptFrom('font', 'Pages are rendered in another font, and icon fonts vanish.'),
  'icon-blocked': keptFrom('icon', 'Search results show the site without its icon.'),
  'manifest-blocked': keptFrom('web app manifest', 'Its name and icons are not seen.'),
  'preview-blocked': keptFrom('preview image', 'Links that people share show no picture.'),
  'resource-host-unreachable': ({ report }: WithReport, totals: FindingTotals) =>
    `This file is unreachable: ${outcomeText(report)}. While it is, crawlers may fetch nothing from a host that serves ${count(totals.count, 'resource')} of these pages.`,
  'api-blocked': keptFrom(
    'request that fills a page',
    'The crawler gets the page without that text or those links.',
    'requests that fill pages',
  ),
  'request-blocked': keptFrom(
    'request that a page makes',
    'No loss of text or links was traced to that, among the requests that the audit sent.',
    'requests that pages make',
  ),
  'content-lost': (
    data: Record<'words' | 'links' | 'lostWords' | 'lostLinks', number>,
    { agents, count: pages }: FindingTotals,
  ) =>
    `Rendered for ${crawlerSetText(agents)}, ${pages > 1 ? `${count(pages, 'page')} lose content. One` : 'a page'} loses ${formatNumber(data.lostWords)} of its ${count(data.words, 'word')} and ${formatNumber(data.lostLinks)} of its ${count(data.links, 'link')}.`,
};

export type SiteCode = keyof typeof MESSAGES;
export type FindingData<Code extends SiteCode> = Parameters<(typeof MESSAGES)[Code]>[0];
/** The findings about one rule of a file. */
export type RuleCode = {
  [Code in SiteCode]: 'rule' extends keyof FindingData<Code> ? Code : never;
}[SiteCode];

export function findingMessage(code: SiteCode, data: object, totals: FindingTotals): string {
  return MESSAGES[code](data as never, totals);
}

/** The mistake may lie in the page or the sitemap, and then robots.txt should stay as it is. */
export const ADVICE: Partial<Record<SiteCode, string>> = {
  'file-redirect-broken':
    'Exempt /robots.txt from the redirect. Middleware that adds a language to each path often causes this.',
  'clicked-url-blocked':
    'If all that the rule blocks belongs in search, delete the rule, so that new pages are open too. A page that should leave search needs noindex, and no rule.',
  'sitemap-url-gone': 'Redirect the pages that have moved, and take the others out of the sitemap.',
  'sitemap-too-large': 'Split it, and list the parts in a sitemap index.',
  'sitemap-url-blocked':
    'If these pages are meant to stay blocked, take them out of the sitemap, and leave the rule.',
  'sitemap-image-blocked':
    'If these images are meant to stay blocked, take them out of the sitemap, and leave the rule.',
  'sitemap-url-noindex':
    'Take these pages out of the sitemap. Remove the noindex only from those that belong in search.',
  'noindex-everywhere':
    'If this is the public site, remove it where it is set for all pages, and keep it on those that should stay out of search.',
  'noindex-unseen':
    'Let crawlers fetch the page, and keep the noindex. A page that must stay private needs a login.',
  'preferences-contradict':
    'Remove or change the one that you do not mean. Until then, a careful crawler takes the refusal.',
  'canonical-blocked':
    'If the target is meant to stay blocked, point the canonical link at an allowed URL, and leave the rule.',
  'hreflang-blocked':
    'If the alternate is meant to stay blocked, remove the hreflang link, and leave the rule.',
  'redirect-blocked':
    'If the target is meant to stay blocked, redirect elsewhere or stop listing the URL, and leave the rule.',
  'frame-blocked': 'If the frame is no part of what the page should be found by, leave the rule.',
  'api-blocked': 'Open only what gives public content, or put that content in the HTML.',
  'content-lost': 'The findings on its blocked requests give the edits.',
};

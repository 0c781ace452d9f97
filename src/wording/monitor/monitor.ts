import { distinctBy } from '../../core/collections/index.ts';
import { count, formatNumber, list } from '../../core/phrases/index.ts';
import { outcomeText } from '../../io/robots-fetch/index.ts';
import {
  isAlert,
  type MonitorFindings,
  type SiteEvent,
  type Version,
  type WatchedSite,
  worstFirst,
} from '../../jobs/monitor/index.ts';
import {
  type Block,
  bullets,
  type Cell,
  heading,
  paragraph,
  type Report,
  section,
  table,
  toned,
} from '../report/index.ts';
import { eventLook, timeText, versionDetails } from './versions.ts';

const MOST_QUIET_SITES = 10;

function titleOf({ site, name }: WatchedSite): string {
  return name ? `${name} (${site})` : site;
}

type PresentState = WatchedSite & { events: SiteEvent[] };

/** Each site with all that is wrong with it now, whether new or reported before. */
function presentStates({ sites, changes }: MonitorFindings): PresentState[] {
  const latest = new Map<string, Version>();
  for (const version of changes)
    if ((version.time ?? '') >= (latest.get(version.site)?.time ?? ''))
      latest.set(version.site, version);
  return sites.map((each) => ({
    ...each,
    events: [...(latest.get(each.site)?.events ?? []), ...each.standing],
  }));
}

function errorWith({ events }: PresentState, wanted: SiteEvent['code']): SiteEvent | undefined {
  return events.find(({ code, severity }) => code === wanted && severity === 'error');
}

function conclusion(sites: readonly PresentState[]): string {
  const having = (wanted: WatchedSite['status']): number =>
    sites.filter(({ status }) => status === wanted).length;
  const suffering = (wanted: SiteEvent['code']): number =>
    sites.filter((each) => errorWith(each, wanted)).length;
  const changed = having('changed');
  const silent = having('no-answer');
  const first = having('first');
  const same = having('unchanged');
  const closed = suffering('search-shut-out');
  const noindex = suffering('home-noindex');
  const homeless = suffering('home-blocked');
  const unread = sites.filter(({ home }) => home?.state === 'unread').length;
  const of = (amount: number): string =>
    `${formatNumber(amount)} of ${count(sites.length, 'site')}`;
  return [
    closed > 0 && `${count(closed, 'site is', 'sites are')} closed to Google or Bing.`,
    noindex > 0 && `${count(noindex, 'home page has', 'home pages have')} noindex.`,
    homeless > 0 &&
      `${count(homeless, 'home page is', 'home pages are')} blocked for Google or Bing.`,
    changed > 0 && `${of(changed)} changed for crawlers.`,
    silent > 0 && `robots.txt could not be read on ${of(silent)}.`,
    first > 0 && `Recorded ${count(first, 'site')} for the first time.`,
    same > 0 &&
      `Nothing changed for crawlers on ${same === sites.length ? '' : 'the other '}${count(same, 'site')}.`,
    unread > 0 && `${count(unread, 'home page')} could not be checked for noindex.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function changeBlocks(version: Version, title: string, runTime: string): Block[] {
  const { time, events } = version;
  const findings = events
    .filter(({ code, data }) => !(code === 'first-seen' && data.isClosed))
    .map((each): Block => ({ kind: 'finding', ...eventLook(each), message: each.message }));
  const when = time && time >= runTime ? '' : ` (recorded ${timeText(time)})`;
  return [heading(title + when), ...findings, bullets(versionDetails(version))];
}

function searchCell(site: PresentState): Cell {
  const { home, mayFetchHome, sitemaps } = site;
  const worst =
    errorWith(site, 'search-shut-out') ??
    errorWith(site, 'home-noindex') ??
    errorWith(site, 'home-blocked');
  if (worst) return toned('bad', eventLook(worst).label);
  if (sitemaps === null) return toned('warning', 'not known');
  if (!mayFetchHome) return 'closed, as expected';
  if (home?.state === 'unread') return toned('warning', 'allowed; page not read');
  return home ? toned('good', 'indexable') : 'allowed';
}

function siteTable(sites: readonly PresentState[]): Block {
  const rows = sites.map((each) => {
    const alerts = each.events.filter((event) => isAlert(event)).map(eventLook);
    const looks = distinctBy(alerts, ({ label }) => label);
    const cells: Cell[] = [
      titleOf(each),
      searchCell(each),
      outcomeText(each.report),
      each.sitemaps ?? '',
      timeText(each.since).slice(0, 10),
      looks.flatMap(({ tone, label }, at) => [at > 0 ? ', ' : '', toned(tone, label)]),
    ];
    return {
      cells,
      worst: alerts.some(({ tone }) => tone === 'bad') ? 0 : alerts.length > 0 ? 1 : 2,
    };
  });
  return table(
    ['Site', 'Home page in search', 'robots.txt', 'Sitemaps', 'Same since', 'Alerts'],
    rows.sort((a, b) => a.worst - b.worst).map(({ cells }) => cells),
  );
}

/** What a run of the monitor found, most harmful first. `allSites` adds a table of every site's present state. */
export function monitorReport(findings: MonitorFindings, { allSites = true } = {}): Report {
  const { status, time, changes } = findings;
  const sites = presentStates(findings);
  const titles = new Map(sites.map((each) => [each.site, titleOf(each)]));
  const title = ({ site }: Version): string => titles.get(site) ?? site;
  const isQuiet = ({ events }: Version): boolean =>
    events.every((each) => eventLook(each).tone === 'quiet');
  const news = changes.filter((each) => !isQuiet(each));
  const reworded = [...new Set(changes.filter((each) => isQuiet(each) && each.diff).map(title))];
  const standing = sites
    .flatMap((each) => each.standing.map((event) => ({ event, title: titleOf(each) })))
    .sort((a, b) => worstFirst(a.event, b.event));
  const unread = sites.flatMap((each) =>
    each.home?.state === 'unread' ? [[titleOf(each), each.home.outcome]] : [],
  );
  const all = [...news.flatMap(({ events }) => events), ...standing.map(({ event }) => event)];
  const isCalm = status === 'unchanged' && all.length + unread.length === 0;
  return {
    title: `robots.txt of ${count(sites.length, 'site')}, ${timeText(time)} UTC`,
    conclusion: conclusion(sites),
    tone: all.some(({ severity }) => severity === 'error') ? 'bad' : isCalm ? 'good' : 'warning',
    blocks: [
      ...news.flatMap((version) => changeBlocks(version, title(version), time)),
      ...section(
        'Reported before, and not fixed',
        table(
          [],
          standing.map(({ title, event }) => [title, event.message]),
        ),
      ),
      ...section('Home pages that could not be read', table([], unread)),
      paragraph(
        reworded.length > 0 &&
          toned(
            'quiet',
            `The file changed with no effect on crawlers: ${list(reworded, MOST_QUIET_SITES)}.`,
          ),
      ),
      ...(allSites ? section('All sites', siteTable(sites)) : []),
    ],
  };
}

import { setImmediate as nextTurn } from 'node:timers/promises';
import { getOrMake } from '../../core/collections/index.ts';
import {
  type Agent,
  type AgentInput,
  crawlersFor,
  type Dialect,
  resolveAgents,
} from '../../core/crawlers/index.ts';
import { parse, type Robots, requestPath } from '../../core/engine/index.ts';
import {
  A_FUNCTION,
  A_SIGNAL,
  A_STRING,
  CHECKED_LATER,
  checkOptions,
  OptionError,
} from '../../core/options/index.ts';
import {
  accessByCrawler,
  CRAWLER_OPTIONS,
  type Flip,
  flipFinder,
  meantCrawlers,
} from '../../core/sets/index.ts';
import {
  AN_INDEX,
  type Archive,
  type ArchiveOptions,
  openArchive,
  twinsOf,
} from '../../io/archive/index.ts';
import { originOfSite } from '../../io/site-list/index.ts';
import { type RecordedAnswer, Timeline, type Version } from './timeline.ts';

// These bound the memory that a long history takes.
const MOST_VERSIONS = 20_000;
const MOST_DIFFS = 1000;

export interface HistoryOptions extends ArchiveOptions {
  /** The path of any archive, or several. */
  archive: string | readonly string[];
  /** A URL or path of the site, whose verdict is followed. */
  url?: string | undefined;
  /** Whom to follow. By default the AI crawlers for `shutOut`, and every crawler for `url`. */
  agents?: readonly AgentInput[] | undefined;
  /** How to read the files, instead of each crawler's own way. */
  dialect?: Dialect | undefined;
}

/** A stretch in which a crawler could fetch no page. Its times are those of versions. */
export interface ShutOut {
  agent: string;
  from: string | null;
  /** It was so in the first known file, and may have been for longer. */
  isFromStart: boolean;
  /** Null while it lasts. */
  until: string | null;
}

export interface UrlHistory {
  url: string;
  /** The crawlers that were asked about. */
  agents: string[];
  /** For whom it was blocked in the first known file, and in the last. */
  blockedAtFirst: string[];
  blockedAtLast: string[];
  flips: (Flip & { time: string | null })[];
}

export interface History {
  site: string;
  /** Whether any version gave rules. If none did, nothing below says that anything was allowed. */
  hasRules: boolean;
  /** Oldest first; none where the archive lacks the site. Only the newest 1,000 have their `diff`. */
  versions: Version[];
  /** Past 20,000 versions, how many after the first are not listed. They count in all else. */
  omitted: number;
  /** How many versions changed the rules in effect, and the time of the last that did. */
  changed: { times: number; last: string | null };
  shutOut: ShutOut[];
  /** The crawlers for which some version was too intricate to judge, so that `shutOut` may be wrong. */
  undecided: string[];
  /** Whether `shutOut` follows the AI crawlers, and not a choice of the caller's. */
  isAboutAi: boolean;
  url: UrlHistory | null;
  /** Where the archive lacks the site: the same host that it has under the other scheme, or with or without www. */
  similar: string[];
  /** How many records of the archive could not be read. */
  damaged: number;
  /** Its files from which no answer was read. */
  skipped: string[];
}

async function storedTwins(archive: Archive, site: string): Promise<string[]> {
  const found: string[] = [];
  for (const twin of twinsOf(site))
    if (URL.canParse(twin) && (await archive.at(twin))) found.push(twin);
  return found;
}

/** Follows who is shut out, file by file. */
class ShutOutTracker {
  readonly stretches: ShutOut[] = [];
  readonly undecided = new Set<string>();
  readonly #lasting = new Map<string, ShutOut>();
  readonly #options: { agents: readonly string[]; dialect: Dialect | undefined };
  #isFromStart = true;

  constructor(agents: readonly string[], dialect: Dialect | undefined) {
    this.#options = { agents, dialect };
  }

  add(robots: Robots, time: string | null): void {
    const all = this.#options.agents.length > 0 ? accessByCrawler(robots, this.#options) : [];
    for (const { agent, level } of all) {
      const lasting = this.#lasting.get(agent);
      // What is not known neither starts a stretch nor ends one.
      if (level === 'undecided') this.undecided.add(agent);
      else if (level !== 'closed' && lasting) {
        lasting.until = time;
        this.#lasting.delete(agent);
      } else if (level === 'closed' && !lasting) {
        const stretch = { agent, from: time, isFromStart: this.#isFromStart, until: null };
        this.#lasting.set(agent, stretch);
        this.stretches.push(stretch);
      }
    }
    this.#isFromStart = false;
  }
}

/** Copies of results that hold on to no file's text, and share their long lists of crawlers. */
function compactCopier(): <Result>(result: Result) => Result {
  const lists = new Map<string, string[]>();
  const shared = (agents: string[]): string[] => getOrMake(lists, agents.join('\n'), () => agents);
  const copy = (value: unknown, key = ''): unknown => {
    if (typeof value === 'string') return structuredClone(value);
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value))
      return key === 'agents' ? shared(value) : value.map((item) => copy(item));
    return Object.fromEntries(
      Object.entries(value).map(([name, item]) => [name, copy(item, name)]),
    );
  };
  return (result) => copy(result) as typeof result;
}

async function* answersOf(archive: Archive, site: string, signal: AbortSignal | undefined) {
  for await (const answer of archive.eachVersion(site)) {
    yield answer;
    await nextTurn();
    signal?.throwIfAborted();
  }
}

async function followUrl(
  url: string,
  answers: AsyncIterable<RecordedAnswer>,
  agents: readonly Agent[],
  dialect: Dialect | undefined,
): Promise<UrlHistory> {
  const path = requestPath(url);
  const compact = compactCopier();
  const between = (before: Robots, after: Robots): Flip[] =>
    flipFinder(before, after, agents, dialect)(path);
  const blockedIn = (robots = parse('')): string[] =>
    between(parse(''), robots).flatMap((flip) => flip.agents);
  const flips: UrlHistory['flips'] = [];
  let first: Robots | undefined;
  let last: Robots | undefined;
  for await (const { time, robots } of answers) {
    if (!robots) continue;
    for (const flip of last ? between(last, robots) : [])
      flips.push(compact({ time: time?.toISOString() ?? null, ...flip }));
    first ??= robots;
    last = robots;
  }
  return {
    url,
    agents: agents.map(({ name }) => name),
    blockedAtFirst: blockedIn(first),
    blockedAtLast: blockedIn(last),
    flips,
  };
}

/** Each version of a site's robots.txt in an archive, with what it changed. A bare host means https. */
export async function history(address: string, options: HistoryOptions): Promise<History> {
  checkOptions(options, {
    archive: CHECKED_LATER,
    url: A_STRING,
    ...CRAWLER_OPTIONS,
    index: AN_INDEX,
    onProgress: A_FUNCTION,
    signal: A_SIGNAL,
  });
  const { archive: paths, url, agents, dialect, ...opening } = options;
  if (!paths) throw new OptionError('archive', 'the path of an archive, or several');
  const site = originOfSite(address);
  const followed = url === undefined ? undefined : site + requestPath(url, site);
  const names =
    (agents && resolveAgents(agents).map(({ name }) => name)) ??
    crawlersFor('ai').map(({ token }) => token);
  const archive = await openArchive(paths, opening);
  try {
    const timeline = new Timeline(site, {}, dialect);
    const tracker = new ShutOutTracker(names, dialect);
    const compact = compactCopier();
    const versions: Version[] = [];
    let crawlers: Agent[] = [];
    const changed: History['changed'] = { times: 0, last: null };
    let omitted = 0;
    for await (const answer of answersOf(archive, site, options.signal)) {
      const version = timeline.step(answer);
      if (version.diff?.status === 'different') {
        changed.times++;
        changed.last = version.time;
      }
      versions.push(compact(version));
      const older = versions[versions.length - 1 - MOST_DIFFS];
      if (older) older.diff = null;
      // The first stays, since it says where the history begins.
      if (versions.length > MOST_VERSIONS) omitted += versions.splice(1, 1).length;
      if (!answer.robots) continue;
      tracker.add(answer.robots, version.time);
      if (followed) {
        const named = meantCrawlers([answer.robots], { agents, dialect });
        const keys = new Set(named.map(({ name }) => name.toLowerCase()));
        crawlers = [...named, ...crawlers.filter(({ name }) => !keys.has(name.toLowerCase()))];
      }
    }
    const hasRules = timeline.known !== undefined;
    const again = answersOf(archive, site, options.signal);
    return {
      site,
      hasRules,
      versions,
      omitted,
      changed,
      shutOut: tracker.stretches,
      undecided: [...tracker.undecided],
      isAboutAi: !agents,
      url: followed && hasRules ? await followUrl(followed, again, crawlers, dialect) : null,
      similar: versions.length === 0 ? await storedTwins(archive, site) : [],
      damaged: archive.damaged,
      skipped: archive.skipped,
    };
  } finally {
    await archive.close();
  }
}

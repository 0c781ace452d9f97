import {
  type Agent,
  type AgentInput,
  DIALECTS,
  type Dialect,
  resolveOneCrawler,
} from '../crawlers/index.ts';
import { type Robots, requestPath } from '../engine/index.ts';
import { CHECKED_LATER, checkOptions, type OptionRules, oneOf } from '../options/index.ts';
import { withoutPassword } from '../secrets/index.ts';
import {
  byUse,
  type Evidence,
  type Preferences,
  preferencesFor,
  readContentUsage,
  readSignalHeader,
  reservationInFile,
  settleReservation,
  USES,
  type Use,
  type UseAnswer,
  weigh,
} from '../usage/index.ts';
import {
  directivesIn,
  type Refusable,
  refusedBy,
  type TagReader,
  tagReader,
} from './directives.ts';
import {
  type HeadersInput,
  headerLines,
  isHeaders,
  type Link,
  mayBeJoined,
  readLinks,
} from './headers.ts';
import { type PageTags, RSL_TYPE, readTags } from './html-tags.ts';

/** A page, the crawler that asks, and as much as the caller has of what the site says. */
export interface UsageInput {
  url: string | URL;
  agent: AgentInput;
  /** The site's robots.txt, from `parse`. */
  robots?: Robots | null | undefined;
  /** The page's response headers. */
  headers?: HeadersInput | null | undefined;
  html?: string | null | undefined;
  /** The parsed JSON of /.well-known/tdmrep.json. */
  tdmrep?: unknown;
  /** By default the crawler's own. */
  dialect?: Dialect | undefined;
  /** What `unavailable_after` is compared with; by default the present. */
  now?: Date | undefined;
}

export interface Usage extends Record<Use, UseAnswer> {
  /** Whether robots.txt lets the crawler fetch the page at all; null without `robots`. */
  allowed: boolean | null;
  /** False where a header or tag says `noindex`, or `nofollow`. */
  index: boolean;
  follow: boolean;
  /** The headers and tags that make those false. */
  restrictions: { index: Evidence[]; follow: Evidence[] };
  /** `ai-train` for the images on the page, which `noimageai` refuses too. */
  imageTraining: UseAnswer;
  /** The addresses of the RSL licences that apply. They are not read, and change no verdict. */
  licenses: string[];
  /** Where to ask for the mining rights that TDMRep reserves. */
  tdmPolicy: string | null;
}

const INPUT: OptionRules<UsageInput> = {
  url: CHECKED_LATER,
  agent: CHECKED_LATER,
  robots: ['a file from parse()', (value) => value === null || 'forAgent' in Object(value)],
  headers: ["a Headers, or Node's rawHeaders", (value) => value === null || isHeaders(value)],
  html: ['a string', (value) => value === null || typeof value === 'string'],
  tdmrep: [
    'parsed JSON, not its text',
    (value) => !/^\s*\[/.test(typeof value === 'string' ? value : ''),
  ],
  dialect: oneOf(DIALECTS),
  now: ['a Date', (value) => value instanceof Date && !Number.isNaN(value.getTime())],
};

/** A crawler asks about many pages of one site under one name. */
const lastRead = new WeakMap<Robots, { key: string; preferences: Preferences }>();

function preferencesOf(robots: Robots, agent: Agent, dialect: Dialect): Preferences {
  const key = `${dialect} ${agent.tokens}`;
  let last = lastRead.get(robots);
  if (last?.key !== key) {
    last = { key, preferences: preferencesFor(robots, agent, { dialect }) };
    lastRead.set(robots, last);
  }
  return last.preferences;
}

const PREFERENCE_HEADERS = [
  ['Content-Signal', 'content-signal-header', readSignalHeader],
  ['Content-Usage', 'content-usage-header', readContentUsage],
] as const;
const TDM_TAGS = ['tdm-reservation', 'tdm-policy'];
const IMAGE_PATH = /^[^?]*\.(?:avif|bmp|gif|jpe?g|png|svg|tiff?|webp)(?:\?|$)/i;

function tagText({ name, content }: PageTags['metas'][number]): string {
  return `<meta name="${name}" content="${content}">`;
}

/** A bare `rel="license"` in a page is nearly always a Creative Commons deed, not RSL. */
function isRslLink({ href, rel, type }: Link, isHeader: boolean): boolean {
  if (!/(?:^|\s)license(?:\s|$)/i.test(rel)) return false;
  return type ? type.toLowerCase().startsWith(RSL_TYPE) : isHeader || /\.xml$/i.test(href);
}

function licensesOf(url: string, lines: readonly string[], links: readonly Link[]): string[] {
  return [
    ...lines.flatMap(readLinks).filter((link) => isRslLink(link, true)),
    ...links.filter((link) => isRslLink(link, false)),
  ].map(({ href }) => URL.parse(href, URL.parse(url)?.href)?.href ?? (href || url));
}

function reservationOf(
  { headers, tdmrep }: UsageInput,
  path: string,
  metas: PageTags['metas'],
): ReturnType<typeof settleReservation> {
  const named = (name: string): PageTags['metas'] => metas.filter((each) => each.name === name);
  return settleReservation([
    reservationInFile(tdmrep, path),
    {
      source: 'tdmrep-header',
      values: headerLines(headers, 'tdm-reservation').flatMap((line) =>
        line.split(',').map((value) => ({ value, text: `tdm-reservation: ${value.trim()}` })),
      ),
      policy: headerLines(headers, 'tdm-policy')[0],
    },
    {
      source: 'tdmrep-meta',
      values: named('tdm-reservation').map((tag) => ({ value: tag.content, text: tagText(tag) })),
      policy: named('tdm-policy')[0]?.content,
    },
  ]);
}

/** Each X-Robots-Tag line and robots meta tag, with the directives that it gives the reader. */
function directiveLines(
  headers: UsageInput['headers'],
  metas: PageTags['metas'],
  reader: TagReader,
): (readonly [source: 'x-robots-tag' | 'meta', text: string, directives: string[]])[] {
  const isJoined = mayBeJoined(headers, 'x-robots-tag');
  return [
    ...headerLines(headers, 'x-robots-tag').map(
      (line) =>
        ['x-robots-tag', `X-Robots-Tag: ${line}`, directivesIn(line, reader, isJoined)] as const,
    ),
    ...metas
      .filter(({ name }) => !TDM_TAGS.includes(name))
      .map((tag) => ['meta', tagText(tag), directivesIn(tag.content, reader)] as const),
  ];
}

/** The directives that a page's headers and tags give a crawler. `none` is given as `noindex`. */
export function pageDirectives(
  { headers, html, now }: Pick<UsageInput, 'headers' | 'html' | 'now'>,
  agent: Agent,
): Set<string> {
  const reader = tagReader(agent, now?.getTime() ?? Date.now());
  const { metas } = readTags(html ?? '', ['robots', ...reader.names]);
  const words = directiveLines(headers, metas, reader).flatMap(([, , each]) => each);
  return new Set(words.map((word) => (word === 'none' ? 'noindex' : word)));
}

/**
 * Says whether a page may be used for search, for AI answers and for AI training, from every place
 * where a site can say so. Between sources a refusal wins, and silence is `unstated`.
 */
export function usage(input: UsageInput): Usage {
  checkOptions(input, INPUT);
  const { url, robots, headers, html } = input;
  const agent = resolveOneCrawler(input.agent);
  const dialect = input.dialect ?? agent.dialect;
  const path = requestPath(url, robots?.origin);
  const preferences = robots ? preferencesOf(robots, agent, dialect) : undefined;

  const reader = tagReader(agent, input.now?.getTime() ?? Date.now());
  const { metas, links } = readTags(html ?? '', ['robots', ...reader.names, ...TDM_TAGS]);
  const directives = directiveLines(headers, metas, reader);
  const refusals = (...things: Refusable[]): Evidence[] =>
    directives
      .filter(([, , words]) =>
        words.some((word) => refusedBy(word, reader).some((each) => things.includes(each))),
      )
      .map(([source, text]) => ({ source, verdict: 'no', text }));

  const statements = PREFERENCE_HEADERS.map(([name, source, read]) => {
    const value = headerLines(headers, name.toLowerCase()).join(', ');
    return { source, text: `${name}: ${value}`, stated: value ? read(value) : {} };
  });
  const reservation = reservationOf(input, path, metas);
  const answer = (use: Use, ...alsoRefusing: Refusable[]): UseAnswer =>
    weigh([
      ...(preferences?.decide(use, path).evidence ?? []),
      ...statements.flatMap(({ source, text, stated: { [use]: verdict } }) =>
        verdict ? [{ source, verdict, text }] : [],
      ),
      ...refusals(use, ...alsoRefusing),
      ...(use === 'ai-train' ? reservation.evidence : []),
    ]);

  const [type] = headerLines(headers, 'content-type');
  const isImage = type === undefined ? IMAGE_PATH.test(path) : /^\s*image\//i.test(type);
  const imageTraining = answer('ai-train', 'images');
  const restrictions = { index: refusals('index'), follow: refusals('follow') };
  const licenses = [
    ...(preferences?.licenses.map((each) => each.url) ?? []),
    ...licensesOf(String(url), headerLines(headers, 'link'), links),
  ];
  return {
    ...byUse((use) => (use === 'ai-train' && isImage ? imageTraining : answer(use))),
    allowed: robots?.isAllowed(path, agent, { dialect }) ?? null,
    index: restrictions.index.length === 0,
    follow: restrictions.follow.length === 0,
    restrictions,
    imageTraining,
    licenses: [...new Set(licenses.map(withoutPassword))],
    tdmPolicy: reservation.policy,
  };
}

/** One source grants a use that another refuses. */
export interface Contradiction {
  use: Use;
  yes: Evidence[];
  no: Evidence[];
}

/**
 * The uses on which a site disagrees with itself about a page. `noindex` beside `search=yes` is
 * none: that is how a site keeps one page out of search.
 */
export function contradictions(usage: Usage): Contradiction[] {
  return USES.flatMap((use) => {
    const { evidence } = usage[use];
    const isNoindex = ({ source }: Evidence): boolean =>
      use === 'search' && (source === 'meta' || source === 'x-robots-tag');
    const yes = evidence.filter(({ verdict }) => verdict === 'yes');
    const no = evidence.filter((each) => each.verdict === 'no' && !isNoindex(each));
    return yes.length > 0 && no.length > 0 ? [{ use, yes, no }] : [];
  });
}

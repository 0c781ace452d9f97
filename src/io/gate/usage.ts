// What a page may be used for, by its own tags and its site's files.

import { LRUCache } from 'lru-cache';
import { challengeVendor, type SuspectAnswer } from '../../core/content/index.ts';
import {
  A_SIGNAL,
  atLeast,
  CHECKED_LATER,
  checkOptions,
  OptionError,
} from '../../core/options/index.ts';
import { USES } from '../../core/usage/index.ts';
import { encodingOf, FetchError, MAX_TIMER, TimeLimit, unlessAborted } from '../http/index.ts';
import { fetchRobots, isAnswered } from '../robots-fetch/index.ts';
import type {
  CheckOptions,
  GateFetchInit,
  GateUsage,
  Page,
  PageWithUsage,
  UnknownSource,
  UsageOptions,
} from './api.ts';
import {
  backoff,
  type FileStatus,
  LONGEST_LIFETIME,
  SHORTEST_LIFETIME,
  statedLifetime,
} from './cache-entry.ts';
import { GateError, retry } from './events.ts';
import type { GateContext } from './gate.ts';
import { webOrigin } from './judge.ts';
import { paymentOf } from './payment.ts';
import {
  exchange,
  gatedFetch,
  type PacedRequest,
  rawHeadersOf,
  readPageHeaders,
} from './request.ts';
import { parseJson } from './store.ts';

const STATES = ['found', 'missing', 'blocked', 'unreadable'] as const;

/** `blocked`: robots.txt keeps the crawler from the file. `unreadable`: it is no list in JSON. */
export type TdmrepState = (typeof STATES)[number];

interface TdmrepEntry {
  /** Undefined while the site has given no answer. */
  answer: { state: TdmrepState; rules?: unknown[] } | undefined;
  expiresAt: number;
  failures: number;
  /** The fetch that failed last. */
  outage?: FileStatus;
}

type TdmrepRequest = Pick<PacedRequest, 'signal' | 'maxWait' | 'proxy'>;

const PATH = '/.well-known/tdmrep.json';
/** Nearly every site has no such file, so this holds as many sites as the files' cache does. */
const CACHE_BYTES = 32 * 1024 * 1024;
const SITE_BYTES = 200;
/** Parsed JSON takes several times the room of its text. */
const JSON_GROWTH = 3;

/** Each origin's TDMRep file, fetched like a page, and kept like a robots.txt. */
export class TdmrepFiles {
  readonly #context: GateContext;
  readonly #pending = new Map<string, Promise<TdmrepEntry>>();
  readonly #known = new LRUCache<string, TdmrepEntry>({
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ answer, outage }) =>
      SITE_BYTES + JSON_GROWTH * JSON.stringify([answer?.rules, outage]).length,
  });

  constructor(context: GateContext) {
    this.#context = context;
  }

  /** Rejects with a GateError, whose verdict is `retry`, while there is no answer. */
  async get(
    origin: string,
    { signal, ...turn }: TdmrepRequest,
  ): Promise<NonNullable<TdmrepEntry['answer']>> {
    let known = this.#known.get(origin);
    if (!known || known.expiresAt <= this.#context.clock.now()) {
      const pending = this.#pending.get(origin) ?? this.#refresh(origin, known, turn);
      this.#pending.set(origin, pending);
      known = await unlessAborted(pending, signal);
    }
    if (known.answer) return known.answer;
    throw new GateError(origin + PATH, retry('unreachable', known.outage ?? null, known.expiresAt));
  }

  async forget(origin: string): Promise<void> {
    this.#known.delete(origin);
    await this.#context.store?.set(`tdmrep:${origin}`, '', 1);
  }

  async #refresh(
    origin: string,
    own: TdmrepEntry | undefined,
    turn: TdmrepRequest,
  ): Promise<TdmrepEntry> {
    const { store, clock } = this.#context;
    const key = `tdmrep:${origin}`;
    try {
      let known = parseJson(await store?.get(key)) as TdmrepEntry | undefined;
      const isSound = STATES.includes(known?.answer?.state as TdmrepState);
      if (!(known && isSound && known.expiresAt > clock.now())) {
        known = await this.#fetch(origin, own, turn);
        if (known.failures === 0) await store?.set(key, JSON.stringify(known), LONGEST_LIFETIME);
      }
      this.#known.set(origin, known);
      return known;
    } catch (error) {
      if (!(error instanceof GateError)) throw error;
      // Else each page would take the turn first, and the file would never be read.
      if (turn.maxWait !== undefined && error.code === 'crawl-delay') {
        const left = Math.min(MAX_TIMER, Number(error.result.retryAt) - clock.now());
        setTimeout(() => this.get(origin, { proxy: turn.proxy }).catch(() => {}), left).unref?.();
      }
      // The site may not be asked yet, and the last answer stands.
      if (own?.answer) return own;
      throw error;
    } finally {
      this.#pending.delete(origin);
    }
  }

  async #fetch(
    origin: string,
    known: TdmrepEntry | undefined,
    turn: TdmrepRequest,
  ): Promise<TdmrepEntry> {
    const context = this.#context;
    const fetched = await fetchRobots(
      {
        request: async (url, options = {}) =>
          (await exchange(context, String(url), { ...options, ...turn })).response,
      },
      origin + PATH,
    ).catch((error) => {
      if (error instanceof GateError && error.result.verdict === 'disallow') return undefined;
      throw error;
    });
    const now = context.clock.now();
    if (!fetched)
      return { answer: { state: 'blocked' }, expiresAt: now + SHORTEST_LIFETIME, failures: 0 };

    const { report, bytes, headers, answers } = fetched;
    if (!isAnswered(report)) {
      const failures = (known?.failures ?? 0) + 1;
      const expiresAt = now + backoff(failures, headers, now);
      const outage = { ...report, stale: false, fetchedAt: now, expiresAt, hash: null };
      return { answer: known?.answer, expiresAt, failures, outage };
    }
    const rules = parseJson(new TextDecoder().decode(bytes));
    const answer = Array.isArray(rules)
      ? { state: 'found' as const, rules }
      : { state: report.state === 'missing' ? report.state : ('unreadable' as const) };
    const lifetime = statedLifetime(answers, now);
    return { answer, expiresAt: now + (lifetime ?? LONGEST_LIFETIME), failures: 0 };
  }
}

function isHtml(contentType: string | null | undefined): boolean {
  return !contentType || /html/i.test(contentType);
}

/** The tags that count are ASCII, so of all encodings only UTF-16 matters. */
function textOf(body: Uint8Array): string {
  return new TextDecoder(encodingOf(body)).decode(body);
}

const NO_SUCH_PAGE = [404, 410];

/** An error page or a challenge says nothing of the page. */
function failureOf(answer: SuspectAnswer): FetchError | undefined {
  const { status, headers, body } = answer;
  const vendor = challengeVendor(answer);
  if (vendor)
    return new FetchError('challenge', `a bot challenge from ${vendor} came in the page's place`);
  if (status < 400 || NO_SUCH_PAGE.includes(status)) return undefined;
  const price = status === 402 && paymentOf(headers, body && textOf(body)).price;
  const cost = price ? `, and costs ${price}` : '';
  return new FetchError('connection', `the page answered HTTP ${status}${cost}`);
}

/** Not by `instanceof`, since undici and node-fetch have classes of their own. */
function isResponse(page: Page | Response): page is Response {
  return typeof (page as Response | null)?.clone === 'function';
}

interface ReadPage extends Page {
  url: string;
  failure?: FetchError | undefined;
}

/** A response that was redirected is the page at its last address. */
async function readPage(url: string, page: Page | Response): Promise<ReadPage> {
  if (!isResponse(page)) {
    checkOptions(page, { headers: CHECKED_LATER, html: CHECKED_LATER });
    return { url, headers: page.headers, html: page.html };
  }
  const { headers, status } = page;
  const hasTags = isHtml(headers.get('content-type'));
  if (hasTags && page.bodyUsed)
    throw new OptionError('page', 'a Response whose body is unread, or { headers, html }');
  const body = new Uint8Array(hasTags ? await page.clone().arrayBuffer() : []);
  const last = page.redirected ? page.url : url;
  const failure = failureOf({ url: last, status, headers: readPageHeaders(headers), body });
  return failure ? { url: last, failure } : { url: last, headers, html: textOf(body) };
}

/** All that `usage` reads beside robots.txt. */
export interface UsageSources {
  /** Of the page, after any redirects. */
  url: string;
  status: number;
  headers: string[];
  html: string | undefined;
  tdmrep: unknown;
  tdmrepState: TdmrepState;
}

/** Tags count in a page's head, so a longer page loses nothing by the cut. */
const MOST_PAGE_BYTES = 4 * 1024 * 1024;

/** Fetches a page and its site's tdmrep.json. */
export async function usageSources(
  context: GateContext,
  address: string,
  request: PacedRequest,
): Promise<UsageSources> {
  const { response } = await exchange(context, address, request);
  const { url, status, headers, rawHeaders } = response;
  const body = isHtml(response.header('content-type'))
    ? (await response.read(MOST_PAGE_BYTES)).bytes
    : undefined;
  response.cancel();
  const failure = failureOf({ url, status, headers, body: body ?? new Uint8Array() });
  if (failure) throw failure;
  const { state, rules } = await context.tdmrepFiles.get(webOrigin(url), {
    signal: request.signal,
  });
  const html = body && textOf(body);
  return { url, status, headers: rawHeaders, html, tdmrep: rules, tdmrepState: state };
}

const USAGE_RULES = { signal: A_SIGNAL, timeout: atLeast(1) };
const RESERVES_ALL = [{ location: '/', 'tdm-reservation': 1 }];

function unknownSource(source: UnknownSource['source'], error: unknown): UnknownSource {
  if (!(error instanceof GateError || error instanceof FetchError)) throw error;
  const retryAt = error instanceof GateError ? error.result.retryAt : undefined;
  return { source, code: error.code, message: error.message, retryAt };
}

/** `end` is on the clock of `performance.now`. */
async function usageOf(
  { settings, judge, clock, tdmrepFiles }: GateContext,
  { url, html, headers: given, failure }: ReadPage,
  { signal, proxy }: CheckOptions,
  end: number,
): Promise<GateUsage> {
  const left = (): number => Math.max(1, Math.ceil(end - performance.now()));
  const origin = webOrigin(url);
  const file = await new TimeLimit(left(), signal).wait(
    judge.loadUnlessBackedOff(url, { signal, proxy }),
  );
  if ('verdict' in file) throw new GateError(url, file);
  const { robots, report } = file;
  const result = judge.decide(file, url, undefined);
  if (result.reason === 'private-address') throw new GateError(url, result);
  // A file that cannot be read may hold a refusal.
  if (!robots) throw new GateError(url, retry('unreachable', report, report.expiresAt));

  const unknown = failure ? [unknownSource('page', failure)] : [];
  const maxWait = failure ? 0 : Number.isFinite(end) ? left() : undefined;
  const [{ usage }, tdmrep] = await Promise.all([
    // It brings an HTML parser, which most crawlers never need.
    import('../../core/page-usage/index.ts'),
    new TimeLimit(left(), signal)
      .wait(tdmrepFiles.get(origin, { signal, maxWait, proxy }))
      .catch((error) => void unknown.push(unknownSource('tdmrep', error))),
  ]);
  const headers = (given && rawHeadersOf.get(given)) ?? given;
  const input = { url, agent: settings.agent, robots, headers, html, now: new Date(clock.now()) };
  const found: GateUsage = {
    ...usage({ ...input, tdmrep: tdmrep?.rules }),
    ...(failure && { index: null, follow: null }),
    allowed: result.verdict === 'allow',
    tdmrep: tdmrep?.state ?? 'unknown',
    unknown,
  };
  const atWorst = tdmrep ? found : usage({ ...input, tdmrep: RESERVES_ALL });
  for (const use of [...USES, 'imageTraining'] as const)
    if (found[use].verdict !== 'no' && (failure || atWorst[use].verdict === 'no'))
      found[use] = { ...found[use], verdict: 'unknown' };
  return found;
}

export async function pageUsage(
  context: GateContext,
  url: string,
  page: Page | Response,
  call: UsageOptions,
): Promise<GateUsage> {
  checkOptions(call, USAGE_RULES);
  const { signal, timeout = Number.POSITIVE_INFINITY } = call;
  const end = performance.now() + timeout;
  const read = await new TimeLimit(timeout, signal).wait(readPage(url, page));
  if (read.failure) throw read.failure;
  return usageOf(context, read, { signal }, end);
}

export async function fetchWithUsage(
  context: GateContext,
  url: string,
  { timeout = context.settings.timeout, ...init }: GateFetchInit & Pick<UsageOptions, 'timeout'>,
): Promise<PageWithUsage> {
  const signal = init.signal ?? undefined;
  checkOptions({ signal, timeout }, USAGE_RULES);
  const end = performance.now() + timeout;
  const limit = new TimeLimit(timeout, signal);
  const whole = { maxWait: timeout, ...init, signal: limit.signal };
  const response = await limit.wait(gatedFetch(context, url, whole));
  const body = await limit.wait(response.clone().arrayBuffer());
  const payment =
    response.status === 402
      ? paymentOf(readPageHeaders(response.headers), textOf(new Uint8Array(body)))
      : null;
  const page = await readPage(url, response);
  return {
    response,
    usage: await usageOf(context, page, { signal, proxy: init.proxy }, end),
    payment,
  };
}

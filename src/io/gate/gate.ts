// Reads a gate's options, and puts its parts together.
import { LRUCache } from 'lru-cache';
import { parseGiven } from '../../core/content/index.ts';
import { type Agent, DIALECTS, resolveAgent } from '../../core/crawlers/index.ts';
import {
  A_BOOLEAN,
  A_FUNCTION,
  A_SIGNAL,
  atLeast,
  CHECKED_LATER,
  checkOptions,
  OptionError,
  type OptionRule,
  type OptionRules,
  oneOf,
} from '../../core/options/index.ts';
import {
  DEFAULT_TIMEOUT,
  HTTP_OPTION_RULES,
  HttpClient,
  type HttpResponse,
  hookHeaders,
  webUrl,
} from '../http/index.ts';
import type { CheckOptions, Clock, Gate, GateOptions, GateResult, SeedOptions } from './api.ts';
import { SECOND, seederOf, seedFromText } from './cache-entry.ts';
import { EventRecorder, safeListener, warnOfStoreError } from './events.ts';
import { FileCache } from './file-cache.ts';
import { GateJudge, webOrigin } from './judge.ts';
import { BackOffs, ExpiringMap, type ReleaseSlot, ServerLookup, sleep } from './limits.ts';
import { exchange, gatedFetch, type PacedRequest, readPageHeaders } from './request.ts';
import { CHECK_RULES, Scheduler, WAIT_RULES } from './scheduler.ts';
import { GuardedStore } from './store.ts';
import {
  fetchWithUsage,
  pageUsage,
  TdmrepFiles,
  type UsageSources,
  usageSources,
} from './usage.ts';

const MIB = 1024 * 1024;
/** The proxies whose connections are kept for the next request. */
const MOST_PROXIES = 100;

/** The options, checked and with their defaults. */
export interface GateSettings extends GateOptions {
  agent: Agent;
  userAgent: string;
  timeout: number;
  maxCacheBytes: number;
  maxBodyBytes: number;
  minDelay: number;
  maxConcurrent: number;
  minDelayPerAddress: number;
  maxConcurrentPerAddress: number;
  serverOf(origin: string): string;
}

function isStore(value: unknown): boolean {
  const store = Object(value);
  return [store.get, store.set].every(A_FUNCTION[1]) && !('sendCommand' in store);
}

const RULES: OptionRules<GateOptions> = {
  agent: CHECKED_LATER,
  ...HTTP_OPTION_RULES,
  dialect: oneOf(DIALECTS),
  forbiddenIsClosed: A_BOOLEAN,
  maxCacheBytes: atLeast(1),
  maxBodyBytes: atLeast(1),
  minDelay: atLeast(0),
  maxDelay: atLeast(0),
  maxConcurrent: atLeast(1),
  minDelayPerAddress: atLeast(0),
  maxConcurrentPerAddress: atLeast(1),
  store: ['an object with get and set; for Redis, pass redisStore(client)', isStore],
  onStoreError: A_FUNCTION,
  onEvent: A_FUNCTION,
  clock: ['an object with now()', (value) => typeof Object(value).now === 'function'],
  signal: A_SIGNAL,
};

const A_DATE: OptionRule = ['a Date', (value) => value instanceof Date && !Number.isNaN(+value)];
const SEED_RULES: OptionRules<SeedOptions> = { at: A_DATE, maxAge: atLeast(0) };

function readSettings(options: GateOptions, job: JobOptions | undefined): GateSettings {
  if (options?.agent === undefined)
    throw new OptionError('agent', "given: a gate needs the crawler's name, such as KestrelBot");
  checkOptions(options, RULES);
  const agent = resolveAgent(options.agent);
  const { userAgent = typeof options.agent === 'string' ? options.agent.trim() : agent.name } =
    options;
  if (userAgent === '*')
    throw new OptionError('agent', 'a name to send; with the agent *, give a userAgent');
  return {
    ...options,
    agent: { ...agent, dialect: options.dialect ?? agent.dialect },
    userAgent,
    timeout: options.timeout ?? DEFAULT_TIMEOUT,
    maxCacheBytes: options.maxCacheBytes ?? 224 * MIB,
    maxBodyBytes: options.maxBodyBytes ?? 64 * MIB,
    minDelay: Math.ceil(options.minDelay ?? 0),
    maxConcurrent: Math.floor(options.maxConcurrent ?? 4),
    minDelayPerAddress: Math.ceil(options.minDelayPerAddress ?? 0),
    maxConcurrentPerAddress: Math.floor(options.maxConcurrentPerAddress ?? 64),
    serverOf: job?.serverOf ?? ((origin) => origin),
  };
}

/** What a job may ask of its gate beyond what a crawler can. */
interface JobOptions {
  /** Runs just before every request, each redirect hop too. What it throws ends that call. */
  onRequest?: ((url: string, kind: 'robots' | 'page') => void | Promise<void>) | undefined;
  /** How much of a robots.txt is downloaded. By default, what crawlers read. */
  maxFileBytes?: number | undefined;
  /** Origins for which it gives one name share one pace. */
  serverOf?: ((origin: string) => string) | undefined;
}

/** The parts of one gate, through which each reaches the others. */
export class GateContext {
  readonly settings: GateSettings;
  readonly job: JobOptions | undefined;
  readonly clock: Required<Clock>;
  readonly events: EventRecorder;
  readonly store: GuardedStore | undefined;
  readonly files: FileCache;
  readonly tdmrepFiles = new TdmrepFiles(this);
  readonly backOffs: BackOffs;
  readonly judge: GateJudge;
  readonly scheduler: Scheduler;
  readonly servers: ServerLookup;
  readonly #http: HttpClient;
  readonly #proxied = new LRUCache<string, HttpClient>({
    max: MOST_PROXIES,
    memoMethod: (proxy) =>
      new HttpClient({ ...this.settings, resolve: this.servers.resolve, proxy }),
  });

  constructor(options: GateOptions, job?: JobOptions) {
    const settings = readSettings(options, job);
    const { agent, allowPrivate, store, clock } = settings;
    const now = clock ? () => clock.now() : () => Date.now();
    this.settings = settings;
    this.job = job;
    this.servers = new ServerLookup(settings.resolve);
    this.#http = new HttpClient({ ...settings, resolve: this.servers.resolve });
    this.clock = { now, sleep: clock?.sleep?.bind(clock) ?? sleep };
    this.events = new EventRecorder(now, settings.onEvent);

    const onStoreError = safeListener('onStoreError', settings.onStoreError ?? warnOfStoreError);
    const onOutage = (error: unknown): void => {
      this.events.counters.storeOutages++;
      onStoreError(error);
    };
    // Sites answer crawlers differently, and a private file must not reach a gate that refuses them.
    const scope = `${agent.name.toLowerCase()}${allowPrivate ? '+private' : ''}:`;
    this.store = store && new GuardedStore(store, scope, onOutage);

    // For a job, time stands still, so that a site gives one answer for the whole run.
    const start = now();
    this.files = new FileCache(this, job ? () => start : now);
    this.backOffs = new BackOffs(now, this.store);
    this.judge = new GateJudge(settings, this.files, this.backOffs);
    this.scheduler = new Scheduler(this);
  }

  /** The client for a call that may name a proxy. The gate's own proxy comes first. */
  clientFor(proxy: string | undefined): HttpClient {
    return proxy && !this.settings.proxy ? this.#proxied.memo(proxy) : this.#http;
  }
}

/** A browser drops a resource's request without a word, so its slot must come back soon. */
const RESOURCE_HOLD = 2 * SECOND;

function gateOf(context: GateContext): Gate {
  const { settings, judge, files, tdmrepFiles, scheduler, events, store, clock } = context;
  /** The slots that `wait` has handed out, by URL, until `report` frees them or they expire. */
  const held = new ExpiringMap<{ release: ReleaseSlot; until: number }[]>(() => performance.now());
  const heldFor = (url: string) =>
    held.get(url)?.filter(({ until }) => until > performance.now()) ?? [];

  async function checkInFull(url: string, call: CheckOptions = {}): Promise<GateResult> {
    checkOptions(call, CHECK_RULES);
    return events.verdict(url, judge.checkCached(url, call) ?? (await judge.check(url, call)));
  }

  return {
    userAgent: settings.userAgent,

    // Not async, which gains a cached check 5%.
    check(input, call) {
      const url = typeof input === 'string' ? input : String(input);
      const result = call === undefined && judge.checkCached(url, call);
      return result ? Promise.resolve(events.verdict(url, result)) : checkInFull(url, call);
    },

    checkCached(input) {
      const url = String(input);
      const result = judge.checkCached(url, undefined);
      return result && events.verdict(url, result);
    },

    async wait(input, call = {}) {
      checkOptions(call, WAIT_RULES);
      const url = String(input);
      const hold = call.hold ? (call.resource ? RESOURCE_HOLD : settings.timeout) : 0;
      const options = { ...call, hold, isReported: call.hold };
      const { result, release } = await scheduler.admit(url, options);
      if (hold && result.verdict === 'allow') {
        const key = webUrl(url)?.href ?? url;
        const slots = [...heldFor(key), { release, until: performance.now() + hold }];
        held.set(key, slots, Math.max(...slots.map(({ until }) => until)));
      }
      return result;
    },

    async report(input, answer) {
      if (answer !== undefined && !Number.isInteger(answer?.status))
        throw new OptionError('status', 'an HTTP status, such as 429');
      const url = webUrl(input)?.href;
      if (!url) return;
      if (answer) await scheduler.recordAnswer(url, answer.status, readPageHeaders(answer.headers));
      const [oldest] = heldFor(url);
      if (!oldest) return;
      oldest.until = 0;
      oldest.release();
      if (heldFor(url).length === 0) held.delete(url);
    },

    fetch: (input, init) => gatedFetch(context, input, init),

    async file(url, call = {}) {
      checkOptions(call, CHECK_RULES);
      const { report, robots, policy, zone } = await judge.load(webOrigin(url), call);
      return { report, robots, policy, zone };
    },

    usage: (url, page = {}, call = {}) => pageUsage(context, String(url), page, call),

    fetchWithUsage: (url, init = {}) => fetchWithUsage(context, String(url), init),

    headersFor: (url, method = 'GET') => hookHeaders(settings.headersFor, String(url), method),

    async seed(site, robotsTxt, options = {}) {
      checkOptions(options, SEED_RULES);
      if (typeof robotsTxt !== 'string' && !(robotsTxt instanceof Uint8Array))
        throw new OptionError('robotsTxt', 'a string or bytes');
      // Bytes are what a site served. A string may be a path that was given by mistake.
      if (typeof robotsTxt === 'string') parseGiven('robotsTxt', robotsTxt);
      const origin = webOrigin(site);
      const time = options.at?.getTime() ?? clock.now();
      await files.replace(origin, await seedFromText(origin, robotsTxt, time, options.maxAge));
    },

    seedFrom(archive, options = {}) {
      checkOptions(options, SEED_RULES);
      if (typeof archive?.at !== 'function' || 'length' in Object(archive))
        throw new OptionError('archive', 'what openArchive gives');
      files.seeder = seederOf(archive, options, clock.now());
    },

    async invalidate(site) {
      const origin = webOrigin(site);
      await Promise.all([files.invalidate(origin), tdmrepFiles.forget(origin)]);
    },

    override(site, robotsTxt) {
      const origin = webOrigin(site);
      if (robotsTxt === null) judge.overrides.delete(origin);
      else
        judge.overrides.set(
          origin,
          parseGiven('robotsTxt', robotsTxt, origin).forAgent(settings.agent),
        );
    },

    stats: () => ({
      ...structuredClone(events.counters),
      cachedFiles: files.memory.size,
      cacheBytes: files.memory.bytes,
      isStoreDown: store?.isDown ?? false,
    }),
  };
}

/** A gate fetches, caches and obeys the robots.txt of every site that one crawler visits. */
export function createGate(options: GateOptions): Gate {
  const context = new GateContext(options);
  const gate = gateOf(context);
  contexts.set(gate.fetch, context);
  return gate;
}

/** By a gate's `fetch`, which a copy of the gate has too. */
const contexts = new WeakMap<Gate['fetch'], GateContext>();

/** Lets a job read sitemaps through a crawler's gate, sharing its files and its pace. */
export function sharedGate(gate: Gate): Pick<JobGate, 'file' | 'request'> {
  const context = contexts.get(gate?.fetch);
  if (!context) throw new OptionError('gate', 'what createGate gives');
  return {
    file: gate.file,
    async request(url, request = {}) {
      const { response, release } = await exchange(context, String(url), request);
      // The crawler fetches pages while a sitemap is half read, and must not wait on itself.
      release();
      return response;
    },
  };
}

export interface JobGate extends Gate {
  /** As `HttpClient.request`, each hop in its turn. Rejects with a GateError where one has none. */
  request(url: string | URL, options?: PacedRequest): Promise<HttpResponse>;
  /** Fetches all that `usage` reads beside robots.txt. Rejects where a source gives no answer. */
  usageSources(url: string | URL, options?: PacedRequest): Promise<UsageSources>;
}

/**
 * A gate for one run of a job. Each site gives one answer for the whole run, and a Crawl-delay
 * counts from the last answer, that for robots.txt included.
 */
export function createJobGate(options: GateOptions, job: JobOptions = {}): JobGate {
  const context = new GateContext(options, job);
  return {
    ...gateOf(context),
    usageSources: (url, request = {}) => usageSources(context, String(url), request),
    request: async (url, request = {}) => (await exchange(context, String(url), request)).response,
  };
}

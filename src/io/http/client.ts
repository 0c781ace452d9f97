import {
  A_BOOLEAN,
  A_FUNCTION,
  A_STRING,
  atLeast,
  OptionError,
  type OptionRules,
} from '../../core/options/index.ts';
import { TimeLimit, unlessAborted } from './abort.ts';
import { type Resolver, systemResolver, type Zone } from './addresses.ts';
import { type Fetch, sendThrough } from './callers-fetch.ts';
import type { Connector } from './connect.ts';
import type { Hop, HopResponse, RequestKind, ResponseHead } from './messages.ts';
import { type ProxyChooser, readProxies } from './proxy.ts';
import {
  BAD_REDIRECT,
  ChainCookies,
  endlessRedirects,
  MAX_REDIRECTS,
  redirectedRequest,
  redirectOf,
} from './redirects.ts';
import type { Failure, Redirect } from './report.ts';
import { asFetchError, FetchError } from './report.ts';
import { HttpResponse } from './response.ts';
import { createTransport } from './transport.ts';
import { sentUrl } from './url.ts';

export const DEFAULT_TIMEOUT = 15_000;

export interface HttpOptions {
  userAgent: string;
  /** Fetch private and loopback addresses too. A public site still cannot lead to one. */
  allowPrivate?: boolean | undefined;
  /** The milliseconds that one fetch may take, redirects and body included. */
  timeout?: number | undefined;
  /** An HTTP or SOCKS proxy's URL, or false for none. By default, as the environment says. */
  proxy?: string | false | undefined;
  /** Makes the requests in place of the built-in client. */
  fetch?: Fetch | undefined;
  /** Looks host names up in place of the system's resolver. */
  resolve?: Resolver | undefined;
  connect?: Connector | undefined;
  /** Gives more headers for each request, robots.txt and each redirect too, such as a signature. */
  headersFor?: HeadersHook | undefined;
}

export const HTTP_OPTION_RULES: OptionRules<HttpOptions> = {
  userAgent: A_STRING,
  allowPrivate: A_BOOLEAN,
  timeout: atLeast(1),
  proxy: ['a URL or false', (value) => value === false || typeof value === 'string'],
  fetch: A_FUNCTION,
  resolve: A_FUNCTION,
  connect: A_FUNCTION,
  headersFor: A_FUNCTION,
};

type HookResult = Headers | Record<string, string> | undefined;

/** Gives more headers for one request. They are not carried over to its redirect. */
export type HeadersHook = (request: {
  url: string;
  method: string;
}) => HookResult | Promise<HookResult>;

/** By lower-case name. Throws for a name or a value that no header can have. */
export async function hookHeaders(
  hook: HeadersHook | undefined,
  url: string,
  method: string,
): Promise<Record<string, string>> {
  return hook ? Object.fromEntries(new Headers(await hook({ url, method }))) : {};
}

export interface RequestOptions {
  method?: string | undefined;
  /** By lower-case name. */
  headers?: Record<string, string> | undefined;
  body?: Uint8Array | undefined;
  signal?: AbortSignal | undefined;
  timeout?: number | undefined;
  /** By default `page`. */
  kind?: RequestKind | undefined;
  /** The zone of the answer that named this URL. Leave it out only for a URL that the user gave. */
  namedBy?: Zone | undefined;
  /** Send the cookies that a redirect sets on to its target. By default, for all but a `page`. */
  keepsCookies?: boolean | undefined;
  /** With false, a redirect is the answer. */
  follow?: boolean | undefined;
  /** Is told of each redirect before it is followed. */
  onRedirect?: ((head: ResponseHead) => void) | undefined;
  /**
   * Runs before each request, the first too, with the URL as it will be sent. What it throws ends
   * the fetch, and is thrown as is.
   */
  beforeHop?: ((url: string, namedBy: Zone | undefined) => void | Promise<void>) | undefined;
}

/** An HttpClient, or what adds rules or limits to one. */
export type Requester = Pick<HttpClient, 'request'>;

function hopFailure(thrown: unknown, namedBy: Zone | undefined): FetchError {
  const error = asFetchError(thrown);
  return error.code === 'private-address' && namedBy === 'public'
    ? new FetchError('public-to-private', `${error.message}, and a public site led to it`)
    : error;
}

/** Fetches strangers' URLs: within a time limit, hop by hop, and never from public to private. */
export class HttpClient {
  readonly #options: HttpOptions;
  readonly #proxyFor: ProxyChooser;
  #transport: ReturnType<typeof createTransport> | undefined;

  constructor(options: HttpOptions) {
    if (!/^[ -~]+$/.test(options.userAgent)) {
      const error = new OptionError('userAgent', 'printable ASCII');
      error.message = `A User-Agent header must be printable ASCII, and ${JSON.stringify(options.userAgent)} is not.`;
      throw error;
    }
    this.#options = options;
    this.#proxyFor = readProxies(options.fetch ? false : options.proxy);
  }

  /** Resolves with any status. Rejects with a FetchError, or with the reason of an aborted signal. */
  async request(address: string | URL, options: RequestOptions = {}): Promise<HttpResponse> {
    const {
      userAgent,
      allowPrivate = false,
      timeout = DEFAULT_TIMEOUT,
      headersFor,
    } = this.#options;
    const { kind = 'page', keepsCookies = kind !== 'page', signal } = options;
    const destination = this.#destinationOf(address);
    if (!destination) throw new FetchError('bad-url', 'it is not an http or https URL');
    const limit = new TimeLimit(options.timeout ?? timeout, signal);
    const redirects: Redirect[] = [];
    const failed = ({ code, message, cause }: Omit<Failure, 'data'> & ErrorOptions): FetchError =>
      Object.assign(new FetchError(code, message, { cause }), { redirects });
    const cookies = keepsCookies ? new ChainCookies() : undefined;
    const requested = new Set<string>();
    let hop: Hop = {
      ...destination,
      method: options.method ?? 'GET',
      headers: { 'user-agent': userAgent, accept: '*/*', ...options.headers },
      body: options.body,
      kind,
      signal: limit.signal,
      mayBePrivate: allowPrivate && options.namedBy !== 'public',
    };
    for (let { namedBy } = options; ; ) {
      const url = hop.url.origin + hop.target;
      const cookie = cookies?.headerFor(hop.url, hop.headers.cookie);
      const asked = `${hop.method} ${url} ${cookie}`;
      if (requested.has(asked) || redirects.length > MAX_REDIRECTS)
        throw failed(endlessRedirects(redirects.length));
      requested.add(asked);
      await options.beforeHop?.(url, namedBy);
      signal?.throwIfAborted();
      const more =
        headersFor && (await unlessAborted(hookHeaders(headersFor, url, hop.method), signal));
      const sent = { ...hop, headers: { ...hop.headers, ...(cookie && { cookie }), ...more } };
      const answer = await limit.wait(this.#send(sent)).catch((thrown) => {
        signal?.throwIfAborted();
        throw failed(hopFailure(thrown, namedBy));
      });
      const { status, headers, rawHeaders } = answer;
      const redirect = options.follow === false ? null : redirectOf({ url, status, headers });
      if (!redirect)
        return new HttpResponse(url, answer, redirects, { limit, isPatient: kind === 'sitemap' });

      answer.body.close();
      options.onRedirect?.({ url, status, headers, rawHeaders });
      redirects.push(redirect);
      cookies?.keep(hop.url, headers);
      const next = this.#destinationOf(redirect.to);
      if (!next) throw failed(BAD_REDIRECT);
      hop = {
        ...hop,
        ...redirectedRequest(hop, status, next.url),
        ...next,
        mayBePrivate: hop.mayBePrivate && answer.zone === 'private',
      };
      if (namedBy !== 'public') namedBy = answer.zone;
    }
  }

  #destinationOf(address: string | URL): Pick<Hop, 'url' | 'target'> | null {
    const typed = sentUrl(address);
    if (!typed) return null;
    const url = new URL(typed);
    // A `fetch` parses the URL again, and escapes more of it.
    return { url, target: (this.#options.fetch ? url.href : typed).slice(url.origin.length) };
  }

  async #send(hop: Hop): Promise<HopResponse> {
    const { fetch, resolve = systemResolver, connect } = this.#options;
    if (fetch) return sendThrough(fetch, hop, resolve);
    this.#transport ??= createTransport({ resolve, connect }, this.#proxyFor);
    return this.#transport(hop);
  }
}

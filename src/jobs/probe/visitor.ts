// One request under a borrowed User-Agent, and what came of it.

import { setTimeout as sleep } from 'node:timers/promises';
import { challengeVendor, errorPageIn } from '../../core/content/index.ts';
import { findCrawler } from '../../core/crawlers/index.ts';
import { parse, type Robots, SIZE_LIMIT } from '../../core/engine/index.ts';
import { FetchError, HttpClient, type HttpOptions } from '../../io/http/index.ts';

export const BROWSER =
  'Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36';

const KNOWN_HEADERS: Record<string, string> = {
  Googlebot: 'Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)',
  bingbot: 'Mozilla/5.0 (compatible; bingbot/2.0; +http://www.bing.com/bingbot.htm)',
  Applebot: 'Mozilla/5.0 (compatible; Applebot/0.3; +http://www.apple.com/go/applebot)',
};

/** Firewalls look for the token, so the others get the form that most operators use. */
export function userAgentOf(token: string): string {
  const docs = findCrawler(token)?.docs;
  const usual = `Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; ${token}/1.0${docs ? `; +${docs}` : ''})`;
  return KNOWN_HEADERS[token] ?? usual;
}

/** Milliseconds between requests to a public site, so that the probe's own pace is not refused. */
const PAUSE = 250;

export interface Reception {
  kind: 'served' | 'missing' | 'refused' | 'challenge' | 'payment' | 'redirect' | 'no-answer';
  status: number | null;
  /** The firewall's vendor, the price, the other host, or why no answer came. */
  detail: string | null;
  /** The body, read as a robots.txt file, where it was served. */
  robots?: Robots;
}

class LeavesSite extends Error {}

/** A host and its `www` twin are one site. */
export const siteOf = (url: string): string => new URL(url).hostname.replace(/^www\./, '');

export class Visitor {
  requests = 0;
  readonly #client: HttpClient;
  readonly #signal: AbortSignal | undefined;
  #pause = 0;

  constructor(http: HttpOptions, signal: AbortSignal | undefined) {
    this.#client = new HttpClient(http);
    this.#signal = signal;
  }

  async visit(url: string, userAgent: string): Promise<Reception> {
    const signal = this.#signal;
    try {
      const response = await this.#client.request(url, {
        headers: { 'user-agent': userAgent, accept: 'text/html,*/*;q=0.8' },
        signal,
        // A borrowed name is sent only to the user's own site.
        beforeHop: async (hop) => {
          if (siteOf(hop) !== siteOf(url)) throw new LeavesSite(new URL(hop).host);
          if (this.#pause > 0) await sleep(this.#pause, undefined, { signal });
          this.requests++;
        },
      });
      this.#pause = response.zone === 'public' ? PAUSE : 0;
      const { status, headers } = response;
      const { bytes: body } = await response.read(SIZE_LIMIT + 1);
      if (status === 402)
        return { kind: 'payment', status, detail: response.header('crawler-price') ?? null };
      const vendor = challengeVendor({ url: response.url, status, headers, body });
      if (vendor) return { kind: 'challenge', status, detail: vendor };
      if (status === 404 || status === 410) return { kind: 'missing', status, detail: null };
      if (!response.ok) return { kind: 'refused', status, detail: null };
      return { kind: 'served', status, detail: null, robots: parse(body) };
    } catch (error) {
      if (error instanceof LeavesSite)
        return { kind: 'redirect', status: null, detail: error.message };
      if (!(error instanceof FetchError)) throw error;
      return { kind: 'no-answer', status: null, detail: error.message };
    }
  }
}

/** Some firewalls send their refusal with status 200. It counts only where the browser got a real page. */
export function besideBrowser(got: Reception, browser: Reception): Reception {
  const isErrorPage = ({ robots }: Reception): boolean => Boolean(robots && errorPageIn(robots));
  return isErrorPage(got) && !isErrorPage(browser)
    ? { kind: 'refused', status: got.status, detail: 'an error page' }
    : got;
}

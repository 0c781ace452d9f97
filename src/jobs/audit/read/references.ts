import { decodeBuffer } from 'encoding-sniffer';
import { challengeVendor } from '../../../core/content/index.ts';
import { URL_LIMIT } from '../../../core/engine/index.ts';
import { type HttpResponse, webUrl } from '../../../io/http/index.ts';
import { SkippedError } from '../reasons.ts';
import type { Via } from '../types.ts';

/** As much as Googlebot fetches of one file. */
export const LARGEST_BODY = 15 * 1024 * 1024;

/** Throws SkippedError for a bot challenge. */
export async function readBody(
  response: HttpResponse,
  limit: number,
): ReturnType<HttpResponse['read']> {
  const { url, status, headers } = response;
  const body = await response.read(limit);
  const vendor = challengeVendor({ url, status, headers, body: body.bytes });
  if (vendor) throw new SkippedError({ code: 'challenge', data: { vendor } });
  return body;
}

/** The text of a page, stylesheet or script. Throws SkippedError for an error status too. */
export async function readText(
  response: HttpResponse,
  isWanted: boolean,
): Promise<{ text: string; truncated: boolean }> {
  const { status, ok } = response;
  // An error page is read too, since it may be a challenge.
  const { bytes, truncated } = await readBody(response, isWanted || !ok ? LARGEST_BODY : 0);
  if (!ok) throw new SkippedError({ code: 'status', data: { status } });
  const charset = /charset="?([\w-]+)/i.exec(response.header('content-type') ?? '')?.[1] ?? '';
  const text = decodeBuffer(Buffer.from(bytes), {
    transportLayerEncodingLabel: charset,
    defaultEncoding: 'utf-8',
  });
  return { text, truncated: truncated && isWanted };
}

/** An address as a file writes it, and what it is there for. A script may write one relative to its page. */
export type RawReference = [via: Via, address: string | undefined, isFromPage?: boolean];

export interface Reference {
  via: Via;
  url: string;
}

/** Each once, as an absolute http or https URL. */
export function resolved(named: readonly RawReference[], base: string): Reference[] {
  const references = new Map<string, Reference>();
  for (const [via, address = ''] of named) {
    const url = /^\s*(?:#|data:|$)/i.test(address) ? undefined : webUrl(address, base)?.href;
    if (url && url.length <= URL_LIMIT) references.set(`${via} ${url}`, { via, url });
  }
  return [...references.values()];
}

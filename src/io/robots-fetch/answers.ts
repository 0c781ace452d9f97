// What a chain of answers to /robots.txt means. Live and stored answers both end up here.

import { type Chunks, joinBytes } from '../../core/bytes/index.ts';
import { challengeVendor, type SuspectAnswer, startsAsBinary } from '../../core/content/index.ts';
import { SIZE_LIMIT } from '../../core/engine/index.ts';
import { COOKIE_MARK, shownRedirect } from '../../core/secrets/index.ts';
import {
  BAD_REDIRECT,
  brokenBody,
  decoded,
  endlessRedirects,
  type Failure,
  type FailureCode,
  FetchError,
  type FetchReport,
  type FileState,
  firstBytes,
  isPacked,
  isPlainAnswer,
  MAX_REDIRECTS,
  type ResponseHeaders,
  redirectOf,
  type StoredMessage,
  unpackedBody,
  webUrl,
} from '../http/index.ts';

/** One byte more than crawlers read, which shows the engine that the file is cut. */
export const USUAL_DOWNLOAD = SIZE_LIMIT + 1;

/** One answer, with its body decompressed. */
export interface Answer {
  url: string;
  status: number;
  headers: ResponseHeaders;
  body: Uint8Array;
  /** The body goes on past `body`. */
  truncated?: boolean | undefined;
  /** Why the body could not be read. */
  failure?: Failure | undefined;
}

export function failureOf(error: unknown): Failure {
  if (!(error instanceof FetchError)) throw error;
  const { code, message, cause } = error;
  const systemCode = code === 'connection' && Object(Object(cause).cause ?? cause).code;
  return { code, message, ...(systemCode && { systemCode }) };
}

/** Brotli and raw deflate have no mark to be known by, so they are tried on what is no text. */
async function unpackedByTrial(
  bytes: Uint8Array,
  maxBytes: number,
): Promise<Awaited<ReturnType<typeof firstBytes>> | undefined> {
  if (!startsAsBinary(bytes)) return undefined;
  for (const coding of ['br', 'deflate']) {
    const read = await firstBytes(decoded([bytes], [coding]), maxBytes).catch(() => undefined);
    if (read && isPlainAnswer(read.bytes)) return read;
  }
  return undefined;
}

type ReadBody = Pick<Answer, 'body' | 'truncated' | 'failure'>;

/** Reads a body that may still be compressed, with no label. */
export async function readBody(chunks: Chunks, maxBytes: number): Promise<ReadBody> {
  const pieces: Uint8Array[] = [];
  try {
    const read = await firstBytes(unpackedBody(chunks), maxBytes, pieces);
    const { bytes, truncated } = (await unpackedByTrial(read.bytes, maxBytes)) ?? read;
    return { body: bytes, truncated };
  } catch (error) {
    // The start of an error page may be enough to show a challenge.
    return { body: joinBytes(pieces), failure: failureOf(error) };
  }
}

/** `readBody` for a stored body. Most are plain text, which takes no waiting. */
export function readStoredBody(body: StoredMessage['body']): ReadBody | Promise<ReadBody> {
  if (typeof body === 'function') return readBody(body(), USUAL_DOWNLOAD);
  return isPacked(body) || startsAsBinary(body) ? readBody([body], USUAL_DOWNLOAD) : { body };
}

/** Whether an answer with this status holds the file. A 206 is part of one. */
export function holdsFile(status: number): boolean {
  return status >= 200 && status < 300 && status !== 206;
}

function isEndless(answers: readonly Answer[], target: string): boolean {
  return answers.length > MAX_REDIRECTS || answers.some(({ url }) => url === target);
}

/** The address whose answer comes next in a chain; null once the chain is whole. */
export function nextAddress(answers: readonly Answer[]): string | null {
  const last = answers.at(-1);
  const target = last && redirectOf(last)?.to;
  return target && webUrl(target) && !isEndless(answers, target) ? target : null;
}

/** Why a chain ends in a redirect. */
function deadEnd(answers: readonly Answer[], target: string): Failure {
  if (!webUrl(target)) return { ...BAD_REDIRECT };
  if (!isEndless(answers, target))
    return { code: 'not-stored', message: 'no answer is stored for the target of a redirect' };
  if (answers.some(({ headers }) => headers['set-cookie'] ?? headers[COOKIE_MARK]))
    return { code: 'cookie-loop', message: 'the redirects set a cookie and never end' };
  return endlessRedirects(answers.length);
}

function faultOf(last: Answer): Failure | null {
  const { status, body, truncated, failure } = last;
  const challenge = challengeFailure(last);
  if (challenge || !holdsFile(status)) return challenge;
  // A copy that was cut short of what crawlers read may lack rules.
  return failure ?? (truncated && body.length < SIZE_LIMIT ? failureOf(brokenBody()) : null);
}

const STATE_AFTER_FAILURE: Partial<Record<FailureCode, FileState>> = {
  'too-many-redirects': 'missing',
  'private-address': 'refused',
};

function stateOf(status: number | null, failure: Failure | null): FileState {
  if (failure || status === null)
    return (failure && STATE_AFTER_FAILURE[failure.code]) ?? 'unreachable';
  if (holdsFile(status)) return 'found';
  // A 407 is the proxy's word, not the site's.
  const isMissing = status >= 400 && status < 500 && status !== 429 && status !== 407;
  return isMissing ? 'missing' : 'unreachable';
}

/** Whether the site said what its file is, or that it has none. */
export function isAnswered({ state }: FetchReport): boolean {
  return state === 'found' || state === 'missing';
}

export interface RobotsFile {
  report: FetchReport;
  /** Empty unless the file was found. */
  bytes: Uint8Array;
}

/**
 * What the answers to a request for `url` mean: each redirect in turn, and then the last answer.
 * `broke` says why the next request got no answer at all.
 */
export function readAnswers(
  url: string,
  answers: readonly Answer[],
  {
    maxBytes = USUAL_DOWNLOAD,
    broke,
  }: { maxBytes?: number | undefined; broke?: Failure | undefined } = {},
): RobotsFile {
  const hops = answers.flatMap((answer) => redirectOf(answer) ?? []);
  const redirects = hops.map(({ from, status, to }) => ({
    from: shownRedirect(from),
    status,
    to: shownRedirect(to),
  }));
  const last = hops.length < answers.length ? answers.at(-1) : undefined;
  const target = hops.at(-1)?.to ?? url;
  const failure = last ? faultOf(last) : (broke ?? deadEnd(answers, target));
  const status = last?.status ?? null;
  const state = stateOf(status, failure);
  const file = state === 'found' ? last : undefined;
  const bytes = file?.body.subarray(0, maxBytes) ?? new Uint8Array();
  const truncated = file !== undefined && (file.truncated === true || file.body.length > maxBytes);
  const contentType = last?.headers['content-type']?.[0] ?? null;
  return {
    report: { url, state, status, redirects, contentType, size: bytes.length, truncated, failure },
    bytes,
  };
}

export function challengeFailure(answer: SuspectAnswer): Failure | null {
  const vendor = challengeVendor(answer);
  if (!vendor) return null;
  const message = `a bot challenge from ${vendor} came in the site's place, with HTTP ${answer.status}`;
  return { code: 'challenge', data: { vendor }, message };
}

import { CHALLENGE_BYTES, mayHoldChallenge } from '../../core/content/index.ts';
import {
  type Failure,
  type HttpResponse,
  headersOf,
  type Requester,
  type RequestOptions,
  type ResponseHead,
  type ResponseHeaders,
  shownUrl,
  type Zone,
} from '../http/index.ts';
import {
  type Answer,
  failureOf,
  holdsFile,
  type RobotsFile,
  readAnswers,
  readBody,
  USUAL_DOWNLOAD,
} from './answers.ts';

/** A `maxBytes` far past what crawlers read, for a report on how large an over-long file is. */
export const LARGEST_DOWNLOAD = 8 * 1024 * 1024;
/** The status is known by then, so an error page that stalls is not waited for. */
const TIME_FOR_AN_ERROR_PAGE = 2000;

/**
 * An answer fit to be stored. The body is decompressed, so the headers that told of its form on
 * the wire are renamed, as Common Crawl does: `X-Crawler-Content-Encoding`.
 */
export interface LiveAnswer extends Answer, ResponseHead {}

export interface FetchedRobots extends RobotsFile {
  /** Of the last answer. */
  headers: ResponseHeaders;
  /** Pass it as `namedBy` when you fetch the file's sitemaps. */
  zone: Zone;
  /** Each redirect, then the last answer. The bodies of redirects, 404s and 410s are not read. */
  answers: LiveAnswer[];
}

export interface RobotsRequest extends RequestOptions {
  /** By default one byte more than crawlers read, which shows the engine that the file is cut. */
  maxBytes?: number | undefined;
}

const WIRE_FORM = /^(?:content-encoding|transfer-encoding|content-length)$/i;

function withoutBody({ url, status, rawHeaders: sent }: ResponseHead): LiveAnswer {
  const rawHeaders = sent.map((text, at) => {
    if (at % 2 === 0) return WIRE_FORM.test(text) ? `X-Crawler-${text}` : text;
    return sent[at - 1]?.toLowerCase() === 'location' && text.includes('@')
      ? shownUrl(text, url)
      : text;
  });
  return { url, status, headers: headersOf(rawHeaders), rawHeaders, body: new Uint8Array() };
}

async function lastAnswer(response: HttpResponse, maxBytes: number): Promise<LiveAnswer> {
  const answer = withoutBody(response);
  const read = (size: number) => readBody(response.stream(Number.POSITIVE_INFINITY), size);
  if (holdsFile(answer.status)) return { ...answer, ...(await read(maxBytes)) };
  const timer = setTimeout(() => response.cancel(), TIME_FOR_AN_ERROR_PAGE);
  try {
    if (mayHoldChallenge(answer.status)) answer.body = (await read(CHALLENGE_BYTES)).body;
    return answer;
  } finally {
    clearTimeout(timer);
    response.cancel();
  }
}

/**
 * Fetches the robots.txt at a URL. Whatever the site does, it resolves; only an abort rejects.
 * For a conditional request, give `headers` and look for a `report.status` of 304.
 */
export async function fetchRobots(
  http: Requester,
  url: string,
  { maxBytes = USUAL_DOWNLOAD, ...options }: RobotsRequest = {},
): Promise<FetchedRobots> {
  const answers: LiveAnswer[] = [];
  const onRedirect = (head: ResponseHead): void => void answers.push(withoutBody(head));
  let response: HttpResponse | undefined;
  let broke: Failure | undefined;
  try {
    response = await http.request(url, { ...options, kind: 'robots', onRedirect });
    answers.push(await lastAnswer(response, maxBytes));
  } catch (error) {
    broke = failureOf(error);
    // The answers themselves show what kind of endless chain it is.
    if (broke.code === 'too-many-redirects') broke = undefined;
  }
  return {
    ...readAnswers(shownUrl(url), answers, { maxBytes, broke }),
    headers: response?.headers ?? {},
    zone: response?.zone ?? 'public',
    answers,
  };
}

import { errorPageIn, HEADLINE_WITHIN, hidesRules } from '../../core/content/index.ts';
import { parse, type Robots, SIZE_LIMIT } from '../../core/engine/index.ts';
import type { Failure, ResponseHeaders } from '../http/index.ts';
import {
  type Answer,
  isAnswered,
  nextAddress,
  type RobotsFile,
  readAnswers,
  readStoredBody,
} from '../robots-fetch/index.ts';
import type { StoredRecord, StoredResponse } from './captures.ts';
import { type Capture, UNDATED } from './captures.ts';
import { keyOfUrl } from './keys.ts';

/** What an origin answered to a request for its robots.txt. */
export interface ArchivedAnswer extends RobotsFile {
  origin: string;
  /** When it was stored; null where the archive does not say. */
  time: Date | null;
  /** The file, which is empty where the site has none. Null where the site gave no answer. */
  robots: Robots | null;
  /** Of the last response, by lower-case name. */
  headers: ResponseHeaders;
}

export interface CaptureStore {
  /** Oldest first. */
  captures(key: string): Capture[];
  read(capture: Capture): StoredRecord;
}

/** A crawler follows a redirect within this time, so the target's record belongs to the same fetch. */
const SAME_FETCH = 60 * 60 * 1000;

const NOT_STORED: Failure = {
  code: 'not-stored',
  message: 'the record repeats an earlier one that is not stored',
};

/** The response that a capture holds, or that it repeats. */
function responseOf(
  store: CaptureStore,
  captures: Capture[],
  capture: Capture,
): StoredResponse | Failure {
  const record = store.read(capture);
  if (!('sameAs' in record)) return 'failure' in record ? record.failure : record;
  const { url, digest } = record.sameAs;
  const candidates = url
    ? store.captures(keyOfUrl(url) ?? '').filter(({ time }) => time <= capture.time)
    : captures.slice(0, digest ? undefined : captures.indexOf(capture));
  for (const candidate of candidates.toReversed()) {
    const earlier = store.read(candidate);
    if (!('body' in earlier) || (digest ? earlier.digest !== digest : earlier.status >= 300))
      continue;
    const { status, headers } = record.own ?? earlier;
    return { ...earlier, status, headers };
  }
  return NOT_STORED;
}

/** The record of a redirect's target that was in force at a time, or that came with the redirect. */
function targetAt(captures: Capture[], time: number, redirected: number): Capture | undefined {
  const latest = captures.findLast((each) => each.time <= time);
  if (latest && latest.time >= redirected) return latest;
  const next = captures.find((each) => each.time >= redirected);
  return next && next.time <= redirected + SAME_FETCH ? next : latest;
}

/** Nearly every real file is ruled out without a parse. */
function isErrorPage(body: Uint8Array, isOfKind: (robots: Robots) => boolean): boolean {
  const bytes = Buffer.from(body.buffer, body.byteOffset, body.length);
  const holds = (size: number): boolean => isOfKind(parse(bytes.subarray(0, size)));
  // A character takes up to three bytes. Most web pages are cleared by their start.
  return !bytes.includes('isallow:') && holds(3 * HEADLINE_WITHIN + 3) && holds(bytes.length);
}

/** Whether an answer of 2xx only puts off or refuses the request. Crawlers find no rules in it, but it ends no opt-out. */
export function withholdsFile(status: number | null, body: Uint8Array): boolean {
  if (body.length === 0) return status === 202;
  return isErrorPage(body, (robots) => {
    const page = errorPageIn(robots);
    return page !== undefined && page.status !== 404 && page.status !== 410;
  });
}

const SAVED_ERROR_PAGE: Failure = {
  code: 'not-stored',
  message: 'an error page or a Git LFS pointer is stored in place of the file',
};

/** A text that was stored as a site's file is read as `parse` would read it, unless it is an error page. */
function asGiven(address: string, answers: Answer[]): RobotsFile {
  const last = answers.at(-1) as Answer;
  if (isErrorPage(last.body, hidesRules))
    return readAnswers(address, answers.slice(0, -1), { broke: SAVED_ERROR_PAGE });
  const blank = { ...last, body: new Uint8Array(), truncated: false };
  const { report } = readAnswers(address, [...answers.slice(0, -1), blank]);
  const bytes = last.body.subarray(0, SIZE_LIMIT + 1);
  const truncated = last.truncated === true || bytes.length < last.body.length;
  return last.failure
    ? readAnswers(address, answers)
    : { report: { ...report, size: bytes.length, truncated }, bytes };
}

/**
 * What came of the request that `first` records, with its redirects as they stood at a time. `onTarget`
 * learns the captures of each redirect's target on the way.
 */
export async function answerOf(
  store: CaptureStore,
  address: string,
  own: Capture[],
  first: Capture,
  time: number,
  onTarget?: (captures: Capture[]) => void,
): Promise<RobotsFile & { time: number; headers: ResponseHeaders; textName: string | undefined }> {
  let capture: Capture | undefined = first;
  const answers: Answer[] = [];
  let broke: Failure | undefined;
  let isBare = false;
  let textName: string | undefined;
  let since = capture.time;
  for (let url = address, captures = own; capture; ) {
    if (capture.time <= time) since = Math.max(since, capture.time);
    const response = responseOf(store, captures, capture);
    if ('code' in response) {
      broke = response;
      break;
    }
    const { status, headers, body, cut, fault } = response;
    const read = await readStoredBody(body);
    const truncated = cut || read.truncated;
    answers.push({
      url,
      status,
      headers,
      body: read.body,
      truncated,
      failure: fault ?? read.failure,
    });
    isBare = response.isBare === true;
    textName = response.textName;
    const next = nextAddress(answers);
    if (next === null) break;
    const key = keyOfUrl(next) ?? '';
    // Two spellings of an address share a key, and one may lead to the other.
    const spent: Capture = capture;
    captures =
      key === keyOfUrl(url) ? captures.filter((each) => each !== spent) : store.captures(key);
    url = next;
    onTarget?.(captures);
    capture = targetAt(captures, time, capture.time);
  }
  const { report, bytes } = isBare
    ? asGiven(address, answers)
    : readAnswers(address, answers, { broke });
  const headers = (report.status !== null && answers.at(-1)?.headers) || {};
  return { report, bytes, time: since, headers, textName };
}

/** The answer that an origin's captures give at a time. */
export async function answerAt(
  store: CaptureStore,
  origin: string,
  own: Capture[],
  time: number,
  onTarget?: (captures: Capture[]) => void,
): Promise<ArchivedAnswer | undefined> {
  const capture = own.findLast((each) => each.time <= time);
  if (!capture) return undefined;
  const address = `${origin}/robots.txt`;
  const {
    report,
    bytes,
    time: since,
    headers,
  } = await answerOf(store, address, own, capture, time, onTarget);
  let robots: Robots | undefined;
  return {
    origin,
    time: since === UNDATED ? null : new Date(since),
    report,
    bytes,
    // Not before it is asked for: a job that has met the same bytes has no need of it.
    get robots() {
      if (!isAnswered(report)) return null;
      robots ??= parse(bytes, { url: address });
      return robots;
    },
    headers,
  };
}

/** Whether two answers have the same route, status and bytes. Headers such as Date do not count. */
export function isSameAnswer(a: RobotsFile, b: RobotsFile): boolean {
  const outcome = ({ report }: RobotsFile): string =>
    JSON.stringify([report.state, report.status, report.redirects, report.failure?.code]);
  return outcome(a) === outcome(b) && Buffer.compare(a.bytes, b.bytes) === 0;
}

/** Each answer that differs from the one before. The target of a redirect may change by itself. */
export async function* versionsOf(
  store: CaptureStore,
  origin: string,
  own: Capture[],
): AsyncGenerator<ArchivedAnswer> {
  let last: ArchivedAnswer | undefined;
  for (let time = own[0]?.time; time !== undefined; ) {
    const now: number = time;
    const changes: number[] = [];
    const noteNext = (captures: Capture[]): void => {
      const next = captures.find((each) => each.time > now);
      if (next) changes.push(next.time);
    };
    noteNext(own);
    const answer = (await answerAt(store, origin, own, now, noteNext)) as ArchivedAnswer;
    if (!last || !isSameAnswer(last, answer)) yield answer;
    last = answer;
    time = changes.length > 0 ? Math.min(...changes) : undefined;
  }
}

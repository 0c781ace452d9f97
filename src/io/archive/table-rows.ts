// JSON Lines and Parquet: a row for each answer, with a URL and a text.

import { hash } from 'node:crypto';
import { isUnmarkedUtf16, UNMARKED_UTF_16 } from '../../core/content/index.ts';
import { encodeText } from '../../core/engine/index.ts';
import { shorten } from '../../core/phrases/index.ts';
import { instantOf, readTypedMoment, readUnixTime } from '../../core/time/index.ts';
import type { Failure } from '../http/index.ts';
import type { StoredRecord } from './captures.ts';
import { type Digest, NO_DIGEST, RECORD_LIMIT, type Sink, UNDATED } from './captures.ts';
import { keyOfSite } from './keys.ts';
import type { Take } from './pieces.ts';

/** The names that each column goes by, the surest first. Case and underscores do not matter. */
export const COLUMNS = {
  url: ['url', 'robots_url', 'uri', 'origin', 'fqdn', 'hostname', 'host', 'site', 'domain'],
  text: ['text', 'robots_txt', 'robotstxt', 'robots', 'content', 'body'],
  status: ['status', 'status_code', 'http_status', 'fetch_status', 'http_code', 'response_code'],
  time: ['time', 'fetch_time', 'fetched_at', 'crawl_date', 'crawled_at', 'timestamp', 'date'],
  location: ['location', 'fetch_redirect'],
  error: ['error', 'fetch_error'],
};

type AnswerRow = Partial<Record<keyof typeof COLUMNS, unknown>>;

/** The status of a request that got no response. Crawlers write 0 or -1, or fill in an error. */
const FAILED = -1;

const folded = (name: string): string => name.toLowerCase().replace(/[_ -]/g, '');

const MEANINGS = new Map(
  Object.entries(COLUMNS).flatMap(([column, names]) =>
    names.map((name, rank) => [folded(name), { column: column as keyof AnswerRow, rank }] as const),
  ),
);

/** Where datatrove and Dolma keep all but the text: an object, or a string of JSON. */
const METADATA = /^meta(?:data)?$/i;

/** The columns of a table that answers are made from; undefined if they cannot make one. */
export function columnsToRead(names: readonly string[]): string[] | undefined {
  const meaningOf = (name: string): string | undefined => MEANINGS.get(folded(name))?.column;
  const meanings = names.map(meaningOf);
  const nested = names.filter((name) => METADATA.test(name));
  const canAnswer = meanings.includes('text') && (meanings.includes('url') || nested.length > 0);
  return canAnswer ? [...names.filter(meaningOf), ...nested] : undefined;
}

function parsedObject(json: unknown): object | undefined {
  try {
    return Object(typeof json === 'string' ? JSON.parse(json) : json);
  } catch {
    return undefined;
  }
}

function readRow(json: string): AnswerRow | undefined {
  const parsed = parsedObject(json);
  if (!parsed) return undefined;
  const row = knownColumns(parsed);
  const name = Object.keys(parsed).find((each) => METADATA.test(each));
  if (name === undefined) return row;
  const { text, ...inner } = knownColumns(parsedObject(Reflect.get(parsed, name)) ?? {});
  if (row.url === undefined) return { ...inner, ...row };
  // Beside a URL of the row's own, the metadata may be about other things, so only what fits counts.
  const isUrl = (value: unknown): boolean => /^https?:\/\//i.test(String(value));
  if (!isUrl(row.url) && isUrl(inner.url) && /\/robots\.txt$/.test(String(inner.url)))
    row.url = inner.url;
  if (/^[2-5]\d\d$/.test(String(inner.status))) row.status ??= inner.status;
  if (Number.isFinite(timeOf(inner.time))) row.time ??= inner.time;
  return row;
}

function knownColumns(parsed: object): AnswerRow {
  const row: AnswerRow = {};
  const ranks: Partial<Record<keyof AnswerRow, number>> = {};
  let hasNullStatus = false;
  for (const [name, value] of Object.entries(parsed)) {
    const meaning = MEANINGS.get(name) ?? MEANINGS.get(folded(name));
    hasNullStatus ||= value === null && meaning?.column === 'status';
    if (!meaning || value === null || meaning.rank >= (ranks[meaning.column] ?? Infinity)) continue;
    row[meaning.column] = value;
    ranks[meaning.column] = meaning.rank;
  }
  // A table that keeps statuses has none for a request that got no response.
  if (hasNullStatus && row.text === '') row.status ??= FAILED;
  return row;
}

/** NaN for what is no time. One without a zone is in UTC. */
export function timeOf(value: unknown): number {
  if (value === undefined || value === '') return UNDATED;
  const text = String(value).trim();
  const stamp = /^((?:19|2\d)\d\d)(\d\d)(\d\d)(?:(\d\d)(\d\d)(\d\d))?$/.exec(text);
  if (stamp) {
    const [, year, month, day, hour = '00', minute = '00', second = '00'] = stamp;
    return timeOf(`${year}-${month}-${day}T${hour}:${minute}:${second}Z`);
  }
  const moment = typeof value === 'number' ? readUnixTime(value) : readTypedMoment(text);
  return moment ? Math.floor(instantOf(moment)) : Number.NaN;
}

/** Undefined for a row that does not say what came of the request. */
function statusOf({ status = 200, text, error }: AnswerRow): number | undefined {
  const code = /^(?:ok|success|found)$/i.test(String(status)) ? 200 : Number(status);
  if (/^(?:0|-\d+)$/.test(String(status)) || (error && !(code >= 300))) return FAILED;
  const isAnswer = Number.isInteger(code) && code >= 200 && code <= 999;
  return isAnswer && (typeof text === 'string' || code > 200) ? code : undefined;
}

/** Why a table that starts with this text gave no answer at all. */
export function tableFault(opening: string): string {
  if (isUnmarkedUtf16(opening)) return `it is ${UNMARKED_UTF_16}`;
  if (/^\s*(?:\[\s*\{[^\n]*\}\s*,\s*\{|[[\s]*\{[ \r]*\n)/.test(opening))
    return "it does not have a row on each line, as `jq -c '.[]'` writes an array";
  const { time } = readRow(/\{.*\}/.exec(opening)?.[0] ?? '') ?? {};
  if (Number.isNaN(timeOf(time)))
    return `its first row has the time ${shorten(JSON.stringify(time), 80)}. Write times with the year first, as 2026-03-31`;
  return `no row has both a URL (${COLUMNS.url.join(', ')}) and a text (${COLUMNS.text.join(', ')}), with any status as a number and any time as 2026-03-31`;
}

const URL_FIRST = /^\{"url": ?"([!#-[\]-~]+)"/;
const MOST_REMEMBERED = 100_000;

/**
 * A great many sites serve the same file. Rows that are the same after their URL give the same
 * answer, so this keeps the time of each such rest by its digest, and it is parsed only once.
 */
const knownRests = new Map<string, number>();

function readUrlAndTime(line: Buffer): { url: unknown; time: number; digest: Digest } {
  const [opening, plainUrl] = URL_FIRST.exec(line.toString('latin1', 0, 300)) ?? [];
  const rest = opening && hash('sha256', line.subarray(opening.length), 'hex');
  const digest: Digest = rest
    ? [Number.parseInt(rest.slice(0, 12), 16), Number.parseInt(rest.slice(12, 24), 16)]
    : NO_DIGEST;
  const known = rest && knownRests.get(rest);
  if (typeof known === 'number') return { url: plainUrl, time: known, digest };

  // JSON is as valid read in Latin-1, which is twice as fast.
  const json = line.toString('latin1');
  const row = readRow(json);
  const status = row && statusOf(row);
  const time = status ? timeOf(row.time) : Number.NaN;
  const url = /[^ -~]/.test(String(row?.url)) ? readRow(line.toString())?.url : row?.url;
  // A redirect's meaning depends on its site, and so does a rest that repeats the URL.
  if (
    !opening ||
    !rest ||
    status !== 200 ||
    url !== plainUrl ||
    json.includes(`"${url}"`, opening.length)
  )
    return { url, time, digest: NO_DIGEST };
  if (knownRests.size >= MOST_REMEMBERED) knownRests.clear();
  knownRests.set(rest, time);
  return { url, time, digest };
}

/** Gives one row, as a line of JSON, to an index. */
export function offerRow(
  sink: Sink,
  line: Buffer,
  offset: number | undefined,
  fileTime: number,
): void {
  const { url, time, digest } = readUrlAndTime(line);
  const key = typeof url === 'string' && keyOfSite(url.trim());
  if (!key || Number.isNaN(time)) sink.damaged();
  else sink.add(key, time === UNDATED ? fileTime : time, line, offset, { digest });
}

export function takeLines(sink: Sink, isInPlace: boolean, fileTime: number): Take {
  let isSkipping = false;
  return (piece, offset, isLast) => {
    let at = 0;
    // A line of JSON holds no CR, so a file with no LF ends its lines with that.
    const lineEnd = piece.includes(10) ? 10 : 13;
    while (at < piece.length) {
      const found = piece.indexOf(lineEnd, at);
      if (found < 0 && !isLast) {
        if (!isSkipping && piece.length - at <= RECORD_LIMIT) break;
        if (!isSkipping) sink.damaged();
        isSkipping = true;
        return piece.length;
      }
      let end = found < 0 ? piece.length : found;
      const next = end + 1;
      // Blanks and a byte order mark; also the brackets and commas of an array with a row a line.
      while (at < end && BEFORE_ROW.includes(piece[at] as number)) at++;
      while (at < end && AFTER_ROW.includes(piece[end - 1] as number)) end--;
      if (at < end && !isSkipping)
        offerRow(sink, piece.subarray(at, end), isInPlace ? offset + at : undefined, fileTime);
      isSkipping = false;
      at = next;
    }
    return Math.min(at, piece.length);
  };
}

const BEFORE_ROW = [...Buffer.from('\ufeff \t\r[')];
const AFTER_ROW = [...Buffer.from(' \t\r,]\x1a')];

const NO_RESPONSE: Failure = {
  code: 'not-stored',
  message: 'the archive says that the request failed',
};

/** The answer in a row that `offerRow` has passed. */
export function readTableRow(line: Buffer): StoredRecord | undefined {
  const json = line.toString('latin1');
  const isEscaped = /\\u(?!00[0-7])/.test(json);
  const row = readRow(isEscaped ? line.toString() : json);
  const status = row && statusOf(row);
  if (!status) return undefined;
  if (status === FAILED) return { failure: NO_RESPONSE };
  if (status === 304) return { sameAs: {} };
  const bytesOf = (value: unknown): Uint8Array => {
    const text = typeof value === 'string' ? value : '';
    return isEscaped ? encodeText(text) : Buffer.from(text, 'latin1');
  };
  const headers = row.location
    ? { location: [Buffer.from(bytesOf(row.location)).toString('latin1')] }
    : {};
  return { status, headers, body: bytesOf(row.text), cut: false, isBare: row.status === undefined };
}

import { type Moment, readMoment, readTypedMoment, readUnixTime } from '../../time/index.ts';
import { detached, type LineReading, type LoggedRequest, targetOf } from '../request.ts';
import type { Columns, LogFieldRole } from './field-names.ts';
import { RecentRequests } from './repeats.ts';

/** What is special about one maker's logs. `index.ts` lists them all. */
export interface LogFormat {
  /** Reads a line of text, if it is in this format. */
  read?(line: string, readJson: (text: string) => LogRecord | undefined): LogRecord | undefined;
  /** The same for a line of JSON, where that is faster than to parse all of it. */
  skim?(line: string): LogRecord | undefined;
  /** What the server says about itself, in the same stream. */
  serverMessage?: RegExp;
  /** Names that only this maker gives to fields. JSON or a table that has one is in this format. */
  fields?: Partial<Record<LogFieldRole, string>>;
  /** The milliseconds in one unit of the field `duration`. */
  durationUnit?: number;
  isCdn?: boolean;
  /** It leaves out the field of a header that was not sent. */
  omitsEmptyFields?: boolean;
  /** It writes a request several times, under one `requestId`. */
  repeatsRequests?: boolean;
  /** Whether a record is no visitor's request. */
  isInternal?(record: LogRecord): boolean;
  /** A `+` in a path may have been a space. */
  writesPlusForSpace?: boolean;
  /** Undoes what the server did to the URL. */
  decodeUrl?(url: string, record: LogRecord): string;
  /** The same for the User-Agent and the referrer. */
  decodeHeader?(header: string): string;
}

/** The values of one entry in a log. */
export class LogRecord {
  readonly columns: Columns;
  readonly #values: readonly (string | undefined)[];
  readonly #hasJsonEscapes: boolean;

  constructor(columns: Columns, values: readonly (string | undefined)[], hasJsonEscapes = false) {
    this.columns = columns;
    this.#values = values;
    this.#hasJsonEscapes = hasJsonEscapes;
  }

  /** The first field of a role that is not empty, given its `columns`. Logs write a dash for nothing. */
  first(indexes: readonly number[] | undefined): string | undefined {
    for (let at = 0; indexes && at < indexes.length; at++) {
      const value = this.#values[indexes[at] as number];
      if (!value || value === '-') continue;
      return this.#hasJsonEscapes && value.includes('\\') ? JSON.parse(`"${value}"`) : value;
    }
    return undefined;
  }
}

const REQUEST_LINE = /^[A-Z]+ \S/;
const TIME_OF_DAY = /^\d\d?:\d\d/;
const LONGEST_TIME = 60;
const MOST_REMEMBERED = 10_000;
const LONGEST_REMEMBERED = 1000;

function timeOf(record: LogRecord): Moment | undefined {
  const { columns } = record;
  const date = record.first(columns.date);
  const time = record.first(columns.time) ?? date;
  if (!time || time.length > LONGEST_TIME) return undefined;
  const isApart = date && TIME_OF_DAY.test(time);
  const moment = isApart
    ? readMoment(date, time)
    : (readUnixTime(Number(time)) ?? readMoment(time));
  return (
    moment ?? readTypedMoment((isApart ? `${date} ${time}` : time).replace(/^\[|\]$| @(?= )/g, ''))
  );
}

function amount(text: string | undefined, unit = 1): number | undefined {
  const number = Number.parseFloat(text ?? '') * unit;
  return number >= 0 && Number.isFinite(number) ? number : undefined;
}

/** Most lines are a browser's, so a field is worked out only when it is asked for. */
class RecordRequest implements LoggedRequest {
  declare readonly time: Moment;
  declare readonly userAgent: string;
  declare private readonly record: LogRecord;
  declare private readonly columns: Columns;

  constructor(record: LogRecord, time: Moment, userAgent: string) {
    this.time = time;
    this.userAgent = userAgent;
    this.record = record;
    this.columns = record.columns;
  }

  get target(): string {
    const { record, columns } = this;
    const line = record.first(columns.requestLine) ?? '';
    let url = REQUEST_LINE.test(line) ? line : (record.first(columns.url) ?? '');
    if (url[0] !== '/' && REQUEST_LINE.test(url)) url = targetOf(url);
    else {
      // Some exports put the host before the path.
      const host = url[0] !== '/' && this.host;
      if (host && url.startsWith(`${host}/`)) url = url.slice(host.length);
      const query = record.first(columns.query);
      if (query && !url.includes('?')) url += query.startsWith('?') ? query : `?${query}`;
    }
    return columns.format.decodeUrl?.(url, record) ?? url;
  }

  get plusMayBeSpace(): boolean {
    return this.columns.format.writesPlusForSpace ?? false;
  }

  get status(): number {
    const status = Number(this.record.first(this.columns.status));
    return Number.isInteger(status) && status > 0 && status < 1000 ? status : 0;
  }

  get host(): string | undefined {
    return this.record.first(this.columns.host);
  }

  get visitor(): string | undefined {
    return this.record.first(this.columns.address);
  }

  get forwardedFor(): string | undefined {
    return this.record.first(this.columns.forwardedFor);
  }

  get bytes(): number | undefined {
    return amount(this.record.first(this.columns.bytes));
  }

  get referrer(): string | undefined {
    const logged = this.record.first(this.columns.referrer);
    return logged && (this.columns.format.decodeHeader?.(logged) ?? logged);
  }

  get serverTime(): number | undefined {
    const { record, columns } = this;
    return (
      amount(record.first(columns.seconds), 1000) ??
      amount(record.first(columns.milliseconds)) ??
      amount(record.first(columns.microseconds), 0.001) ??
      amount(record.first(columns.duration), columns.format.durationUnit ?? Number.NaN)
    );
  }
}

/** Turns one log's records into requests. */
export class RecordReader {
  /** Whether a CDN wrote any of them. */
  sawCdn = false;
  /** How many lines the log has had so far. */
  lines = 0;
  readonly #readWrapped: (line: string) => LineReading;
  #recent: RecentRequests | undefined;
  readonly #decoded = new Map<string, string>();

  constructor(readWrapped: (line: string) => LineReading) {
    this.#readWrapped = readWrapped;
  }

  read(record: LogRecord): LineReading {
    const { columns } = record;
    const { format } = columns;
    if (format.isInternal?.(record)) return 'other';
    if (!columns.url) return this.#withoutRequest(record);
    const time = timeOf(record);
    if (!time)
      return (record.first(columns.time) ?? record.first(columns.date))
        ? 'unclear-time'
        : 'unknown-format';
    if (!columns.userAgent && !format.omitsEmptyFields) return 'no-user-agent';
    if (format.repeatsRequests && this.#isRepeat(record.first(columns.requestId))) return 'other';
    if (format.isCdn) this.sawCdn = true;
    return new RecordRequest(
      record,
      time,
      this.#userAgent(record.first(columns.userAgent) ?? '', format),
    );
  }

  #withoutRequest(record: LogRecord): LineReading {
    const { columns } = record;
    const wrapped = record.first(columns.wrapped);
    const inner = wrapped ? this.#readWrapped(wrapped.trim()) : 'unknown-format';
    if (inner !== 'unknown-format') return inner;
    const { level, userAgent, status } = columns;
    return (level && !userAgent && !status) || record.first(columns.stream) === 'stderr'
      ? 'other'
      : inner;
  }

  #userAgent(logged: string, { decodeHeader }: LogFormat): string {
    // Logstash keeps the quotes of the line that it split.
    const header = logged[0] === '"' && logged.endsWith('"') ? logged.slice(1, -1) : logged;
    if (!decodeHeader) return header;
    if (header.length > LONGEST_REMEMBERED) return decodeHeader(header);
    // Decoding costs more than all else that is done with a line, and few headers are new.
    let decoded = this.#decoded.get(header);
    if (decoded === undefined) {
      if (this.#decoded.size === MOST_REMEMBERED) this.#decoded.clear();
      decoded = detached(decodeHeader(header));
      this.#decoded.set(detached(header), decoded);
    }
    return decoded;
  }

  /** Whether the format is one that writes a request several times. */
  get sawRepeats(): boolean {
    return this.#recent !== undefined;
  }

  #isRepeat(id: string | undefined): boolean {
    this.#recent ??= new RecentRequests();
    return id !== undefined && this.#recent.isRepeat(id, this.lines);
  }
}

import { columnsInOrder } from './field-names.ts';
import { type LogFormat, LogRecord } from './record.ts';

/** An access line, unless Caddy is set up to log otherwise. */
const ACCESS_LINE =
  /^\{"level":"\w+","ts":([\d.]+),"logger":"http\.log\.access[^"]*","msg":"[\w ]*","request":\{"remote_ip":"[^"]*","remote_port":"\d*","client_ip":"([^"\\]*)","proto":"[^"]*","method":"\w*","host":"([^"\\]*)","uri":"([^"\\]*)","headers":\{([^}]*)\}(?:,"tls":\{[^}]*\})?\},(?:"bytes_read":\d+,)?"user_id":"[^"\\]*","duration":([\d.e-]+),"size":(\d+),"status":(\d+),"resp_headers":/;
const USER_AGENT = /"User-Agent":\["([^"\\]*)"\]/;
const REFERRER = /"Referer":\["([^"\\]*)"\]/;
const FORWARDED = /"X-Forwarded-For":\["([^"\\]*)"\]/;
const ANY_FORWARDED = /"(?:X-Forwarded-For|Cf-Connecting-Ip)":/;
/** The console form: the time, the level and the logger, then a message and the JSON. */
const CONSOLE_LINE =
  /^(?:[^\t{]*(?:\| |: ))?([^\t|{]{10,40})\t([^\t]{1,20})\t([^\t]*)\t[^{]*\{(.*)/s;

export const caddy: LogFormat = {
  fields: { mark: 'request.headers resp_headers' },
  durationUnit: 1000,
  omitsEmptyFields: true,
  // A request that failed gets a second entry.
  isInternal: (record) =>
    record.first(record.columns.logger)?.startsWith('http.log.error') ?? false,

  read(line, readJson) {
    const [, ts, level, logger, rest] = (line.includes('\t') && CONSOLE_LINE.exec(line)) || [];
    return ts
      ? readJson(`${JSON.stringify({ ts, level, logger }).slice(0, -1)},${rest}`)
      : undefined;
  },

  // Most of a line is headers, which differ from client to client, and which nobody asks for.
  skim(line) {
    const values = ACCESS_LINE.exec(line);
    if (!values || !line.endsWith('}}')) return undefined;
    const headers = values[5] as string;
    const userAgent = USER_AGENT.exec(headers)?.[1];
    const forwardedFor = ANY_FORWARDED.test(headers) ? FORWARDED.exec(headers)?.[1] : '';
    const referrer = headers.includes('Referer":') ? REFERRER.exec(headers)?.[1] : '';
    if (userAgent === undefined || forwardedFor === undefined || referrer === undefined)
      return undefined;
    values.push(userAgent, forwardedFor, referrer);
    return new LogRecord(COLUMNS, values);
  },
};

const COLUMNS = columnsInOrder(
  caddy,
  '- time address host url - duration bytes status userAgent forwardedFor referrer',
);

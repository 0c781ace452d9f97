import { percentDecoded } from '../request.ts';
import type { LogFormat } from './record.ts';

// The makers that write JSON or a table, and so need little more than their names for the fields.

export const cloudflare: LogFormat = {
  fields: {
    time: 'EdgeStartTimestamp EdgeEndTimestamp',
    url: 'ClientRequestURI ClientRequestPath',
    status: 'EdgeResponseStatus',
    userAgent: 'ClientRequestUserAgent',
    host: 'ClientRequestHost',
    bytes: 'EdgeResponseBytes',
    referrer: 'ClientRequestReferer',
    milliseconds: 'OriginResponseDurationMs EdgeTimeToFirstByteMs',
    source: 'ClientRequestSource',
  },
  isCdn: true,
  isInternal: (record) => (record.first(record.columns.source) ?? 'eyeball') !== 'eyeball',
};

export const fastly: LogFormat = {
  fields: {
    source: 'fastly_is_edge connection.fastly_is_edge',
    mark: 'fastly_server response_state',
  },
  isCdn: true,
  // A request that passes through a shield is logged there too.
  isInternal: (record) => /^(?:false|0)$/i.test(record.first(record.columns.source) ?? ''),
};

export const akamai: LogFormat = {
  fields: {
    time: 'reqTimeSec',
    query: 'queryStr',
    address: 'cliIP',
    milliseconds: 'turnAroundTimeMSec',
  },
  isCdn: true,
  omitsEmptyFields: true,
  // A path has no first slash.
  decodeUrl: (url) => (url[0] === '/' ? url : `/${url}`),
  decodeHeader: (header) =>
    percentDecoded(header.includes('%20') ? header : header.replaceAll('+', '%20')),
};

export const vercel: LogFormat = {
  fields: {
    time: 'proxy.timestamp',
    url: 'proxy.path',
    status: 'proxy.statusCode',
    userAgent: 'proxy.userAgent',
    host: 'proxy.host',
    address: 'proxy.clientIp',
    bytes: 'proxy.responseByteSize',
    referrer: 'proxy.referer',
    mark: 'deploymentId',
  },
  isCdn: true,
  omitsEmptyFields: true,
  // The request stands beside each line that its function prints.
  repeatsRequests: true,
  isInternal: (record) =>
    !record.first(record.columns.url) || record.first(record.columns.status) === '-1',
};

export const azureFrontDoor: LogFormat = {
  fields: {
    url: 'properties.requestUri',
    status: 'properties.httpStatusCode',
    userAgent: 'properties.userAgent',
    address: 'properties.clientIp',
    bytes: 'properties.responseBytes',
    referrer: 'properties.referer',
    seconds: 'properties.timeTaken',
  },
  isCdn: true,
};

export const googleCloud: LogFormat = {
  fields: {
    url: 'httpRequest.requestUrl',
    status: 'httpRequest.status',
    userAgent: 'httpRequest.userAgent',
    address: 'httpRequest.remoteIp',
    bytes: 'httpRequest.responseSize',
    referrer: 'httpRequest.referer',
    seconds: 'httpRequest.latency',
  },
};

export const traefik: LogFormat = {
  fields: { time: 'StartUTC', status: 'DownstreamStatus', bytes: 'DownstreamContentSize' },
  durationUnit: 1e-6,
};

export const iis: LogFormat = {
  fields: { userAgent: 'cs(User-Agent)' },
  durationUnit: 1,
  writesPlusForSpace: true,
  // W3C logs hold no spaces. IIS writes `+`, and other servers percent-encode them.
  decodeHeader: (header) =>
    /%(?:25)?20| /.test(header) ? percentDecoded(header) : header.replaceAll('+', ' '),
};

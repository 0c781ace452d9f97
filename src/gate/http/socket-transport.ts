import { isIP, type LookupFunction, type Socket } from 'node:net';
import { pipeline, type Readable, type Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { buildConnector, type Dispatcher, EnvHttpProxyAgent } from 'undici';
import { addressesOf, type Resolver, type Zone, zoneOf } from './addresses.ts';
import { FetchError } from './failure.ts';
import type { Proxies } from './proxy.ts';
import {
  type Hop,
  type HopResponse,
  privateAddressError,
  type ResponseHeaders,
  type Transport,
  zoneBeforeHop,
} from './transport.ts';

/** Opens a connection to one of the addresses that passed the guard, and to no other. */
export type Connector = (target: buildConnector.Options, addresses: string[]) => Promise<Socket>;

export interface SocketOptions {
  resolve: Resolver;
  connect?: Connector | undefined;
  proxies: Proxies;
  timeout: number;
}

/** Short, so that a survey of many hosts does not pile up idle sockets. */
const KEEP_ALIVE = 2000;

const DECOMPRESSORS = new Map<string, () => Transform>([
  ['gzip', createUnzip],
  ['x-gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
]);

/** Any other name is a server's slip, such as `utf-8`, on a body that is not compressed. */
const NOT_OFFERED = ['zstd', 'compress', 'x-compress'];

function systemConnector(timeout: number): Connector {
  return (target, addresses) =>
    new Promise((resolve, reject) => {
      const all = addresses.map((address) => ({ address, family: isIP(address) }));
      const lookup: LookupFunction = (_hostname, _options, found) =>
        process.nextTick(found, null, all);
      const connect = buildConnector({ lookup, autoSelectFamily: true, timeout });
      connect(target, (error, socket) => (error ? reject(error) : resolve(socket)));
    });
}

/** undici takes ECONNRESET for the end of a body that has no length, and so half a file for a whole. */
function keepResetFatal(error: NodeJS.ErrnoException): void {
  if (error.code === 'ECONNRESET') error.code = 'ECONNABORTED';
}

// `fetch` would do this, but it takes a compressed stream that breaks off for a whole one.
function decompress(body: Readable, headers: ResponseHeaders): Readable {
  const codings =
    headers['content-encoding']
      ?.join()
      .toLowerCase()
      .match(/[\w-]+/g) ?? [];
  if (headers['content-length']?.[0] === '0') return body;
  return codings.slice(-2).reduceRight((stream, coding) => {
    if (NOT_OFFERED.includes(coding)) return stream.destroy(new Error(`Cannot read ${coding}.`));
    const decompressor = DECOMPRESSORS.get(coding);
    return decompressor ? pipeline(stream, decompressor(), () => {}) : stream;
  }, body);
}

/** Connections are pooled by zone, so the zone of each answer is known and no reuse crosses it. */
export function socketTransport(options: SocketOptions): Transport {
  const { resolve, proxies, timeout, connect = systemConnector(timeout) } = options;

  async function connectWithin(zone: Zone, target: buildConnector.Options): Promise<Socket> {
    const all = await addressesOf(target.hostname, resolve);
    const addresses = all.filter((address) => zoneOf(address) === zone);
    if (addresses.length === 0) throw privateAddressError(target.hostname);
    return (await connect(target, addresses)).prependListener('error', keepResetFatal);
  }

  const poolFor = (zone: Zone): Dispatcher =>
    new EnvHttpProxyAgent({
      ...proxies,
      proxyTunnel: false,
      keepAliveTimeout: KEEP_ALIVE,
      keepAliveMaxTimeout: KEEP_ALIVE,
      maxHeaderSize: 64 * 1024,
      connect: (target, done) =>
        connectWithin(zone, target).then(
          (socket) => done(null, socket),
          (error) => done(error, null),
        ),
    });
  const pools = { public: poolFor('public'), private: poolFor('private') };

  async function send(hop: Hop, zone: Zone): Promise<HopResponse> {
    const { url, method, body, signal } = hop;
    const response = await pools[zone].request({
      origin: url.origin,
      path: url.href.slice(url.origin.length),
      method,
      headers: { 'accept-encoding': 'gzip, br', ...hop.headers },
      body,
      signal,
    });
    const status = response.statusCode;
    const headers: ResponseHeaders = Object.create(null);
    for (const [name, value = []] of Object.entries(response.headers))
      headers[name] = [value].flat();
    const isEmpty = method === 'HEAD' || status === 204 || status === 304;
    return {
      status,
      headers,
      body: isEmpty ? response.body : decompress(response.body, headers),
      zone,
    };
  }

  if (proxies.httpProxy || proxies.httpsProxy)
    return async (hop) => send(hop, await zoneBeforeHop(hop, resolve));
  return (hop) =>
    send(hop, 'public').catch((error) => {
      const isPrivate = error instanceof FetchError && error.code === 'private-address';
      if (isPrivate && hop.mayBePrivate) return send(hop, 'private');
      throw error;
    });
}

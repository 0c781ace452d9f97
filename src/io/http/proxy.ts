import type { Socket } from 'node:net';
import ipaddr from 'ipaddr.js';
import { OptionError } from '../../core/options/index.ts';
import { MAX_TIMER } from './abort.ts';
import { bareHost, isAddress } from './addresses.ts';
import { builtin } from './builtin.ts';
import { FetchError } from './report.ts';
import { isWithin } from './url.ts';

/** The proxy that a URL goes through, if any. */
export type ProxyChooser = (url: URL) => URL | undefined;

const USUAL_PORTS: Record<string, number | undefined> = {
  'http:': 80,
  'https:': 443,
  'socks:': 1080,
  'socks4:': 1080,
  'socks4a:': 1080,
  'socks5:': 1080,
  'socks5h:': 1080,
};

export function portOf(url: URL): number {
  return Number(url.port || USUAL_PORTS[url.protocol]);
}

function readAddress(setting: string, value: string): URL {
  const url = URL.parse(value.includes('://') ? value : `http://${value}`);
  if (url?.hostname && USUAL_PORTS[url.protocol]) return url;
  const expected = 'an address such as http://proxy.example:3128 or socks5://proxy.example:1080';
  const error = new OptionError('proxy', expected);
  // The value is not shown, since it may hold a password.
  error.message = `${setting} is not ${expected}.`;
  throw error;
}

function variable(name: string): string | undefined {
  const env = globalThis.process?.env;
  return (env?.[name.toLowerCase()] ?? env?.[name])?.trim();
}

function firstProxy(...names: string[]): URL | undefined {
  const name = names.find(variable);
  return name ? readAddress(name, variable(name) as string) : undefined;
}

/** One item of NO_PROXY: `*`, a domain, an address or a CIDR range, perhaps with a port. */
function exempts(item: string, url: URL): boolean {
  if (item === '*') return true;
  const [, name = item, port] = /^(\[.*\]|[^:]*):(\d+)$/.exec(item) ?? [];
  if (port && Number(port) !== portOf(url)) return false;
  const host = bareHost(url);
  if (!isAddress(host)) return isWithin(host.replace(/\.$/, ''), name.replace(/^\*?\.|\.$/g, ''));
  const [network = '', bits] = name.replace(/[[\]]/g, '').split('/');
  const range = `${network}/${bits ?? (network.includes(':') ? 128 : 32)}`;
  if (!ipaddr.isValidCIDR(range)) return false;
  const [address, cidr] = [ipaddr.parse(host), ipaddr.parseCIDR(range)];
  return address.kind() === cidr[0].kind() && address.match(cidr);
}

/** Without a `proxy`, reads the environment. */
export function readProxies(proxy: string | false | undefined): ProxyChooser {
  if (proxy !== undefined) {
    const only = proxy ? readAddress('The proxy', proxy) : undefined;
    return () => only;
  }
  const plain = firstProxy('HTTP_PROXY', 'ALL_PROXY');
  const secure = firstProxy('HTTPS_PROXY', 'ALL_PROXY', 'HTTP_PROXY');
  const exempt =
    variable('NO_PROXY')
      ?.toLowerCase()
      .match(/[^\s,]+/g) ?? [];
  return (url) => {
    const chosen = url.protocol === 'https:' ? secure : plain;
    return chosen && !exempt.some((item) => exempts(item, url)) ? chosen : undefined;
  };
}

/** The name and password of a proxy's URL, as bytes. */
function credentialsOf({ username, password }: URL): [name: Buffer, password: Buffer] {
  // Not `decodeURIComponent`, which throws on a `%` that stands for itself.
  const bytes = (text: string): Buffer =>
    Buffer.from(
      text.replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16))),
      'latin1',
    );
  return [bytes(username), bytes(password)];
}

export function proxyHeaders(proxy: URL): Record<string, string> {
  if (!proxy.username && !proxy.password) return {};
  const [name, password] = credentialsOf(proxy);
  const token = Buffer.concat([name, Buffer.from(':'), password]).toString('base64');
  return { 'proxy-authorization': `Basic ${token}` };
}

function refusal(detail: string): FetchError {
  return new FetchError('proxy', `the proxy opened no connection to the site (${detail})`);
}

function httpTunnel(socket: Socket, proxy: URL, site: URL): Promise<void> {
  const path = `${site.hostname}:${portOf(site)}`;
  const headers = { host: path, connection: 'keep-alive', ...proxyHeaders(proxy) };
  return new Promise((resolve, reject) => {
    builtin('http')
      .request({ method: 'CONNECT', path, headers, createConnection: () => socket })
      .on('connect', ({ statusCode = 0 }) =>
        statusCode >= 200 && statusCode < 300 ? resolve() : reject(refusal(`HTTP ${statusCode}`)),
      )
      .on('error', reject)
      .end();
  });
}

async function socksTunnel(socket: Socket, proxy: URL, site: URL): Promise<void> {
  const { SocksClient } = await import('socks');
  // The library would wait for a socket that has closed meanwhile.
  if (socket.destroyed) throw refusal('it hung up');
  const [userId = '', password = ''] = credentialsOf(proxy).map(String);
  const type = proxy.protocol.startsWith('socks4') ? 4 : 5;
  // Only its message is kept: the library's error holds the password.
  await SocksClient.createConnection({
    command: 'connect',
    existing_socket: socket,
    proxy: { host: bareHost(proxy), port: portOf(proxy), type, userId, password },
    destination: { host: bareHost(site), port: portOf(site) },
    timeout: MAX_TIMER,
  }).catch(({ message }: Error) => Promise.reject(refusal(message)));
}

/** Turns a connection to the proxy into one to the site, whose name the proxy looks up. */
export function tunnel(socket: Socket, proxy: URL, site: URL): Promise<void> {
  return (proxy.protocol.startsWith('http') ? httpTunnel : socksTunnel)(socket, proxy, site);
}

import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { createGate, type Gate, type GateOptions } from 'robotwise/gate';
import { printTable, retainedBytes } from '../measure.ts';

const FETCHES = Number(process.env.SOAK_FETCHES ?? 100_000);
const STAGES = 5;
const WIDTH = 250;
const TIMEOUT = 400;
/** Well under the 19 kB that a kept stream costs, even if only one kind of fault leaked it. */
const MOST_GROWTH_A_FETCH = 200;

const OK = 'HTTP/1.1 200 OK\r\n';
const STALLED = `${OK}Content-Length: 999\r\n\r\nUser-agent: *`;
const CUT_GZIP = gzipSync('User-agent: *\nDisallow: /till/\n').toString('latin1', 0, 25);

/** By the first label of the host that is asked for. */
const FAULTS: Record<string, (socket: Socket) => void> = {
  reset: (socket) => socket.resetAndDestroy(),
  silent: () => {},
  stalled: (socket) => socket.write(STALLED),
  short: (socket) => socket.end(STALLED),
  gzip: (socket) => socket.end(`${OK}Content-Encoding: gzip\r\n\r\n${CUT_GZIP}`, 'latin1'),
  garbage: (socket) => socket.write('220 mail ready\r\n'),
  chunks: (socket) => socket.write(`${OK}Transfer-Encoding: chunked\r\n\r\nzz\r\n`),
};

/** Both the faulty sites and a proxy that never answers CONNECT. */
async function faultyServer(): Promise<{ port: number; close(): void }> {
  const server = createServer((socket) => {
    socket
      .on('error', () => {})
      .on('data', (request) => {
        const fault = /^GET .*\r\nhost: (\w+)/is.exec(String(request))?.[1] ?? 'silent';
        FAULTS[fault]?.(socket);
      });
  });
  await once(server.listen({ port: 0, host: '127.0.0.1', backlog: 4 * WIDTH }), 'listening');
  return { port: (server.address() as AddressInfo).port, close: () => server.close() };
}

function gateWith(options: Partial<GateOptions>): Gate {
  // The cache is kept small, so that only leaks grow, and the 330 bytes that hold a new host's
  // address for 10 minutes.
  const limits = { timeout: TIMEOUT, maxCacheBytes: 200_000, maxConcurrent: WIDTH };
  return createGate({
    agent: 'KestrelBot',
    allowPrivate: true,
    proxy: false,
    ...limits,
    ...options,
  });
}

/** Each makes one fetch, and says whether it failed as it should. Every name is on loopback. */
function faultyFetches(port: number): ((serial: number) => Promise<boolean>)[] {
  const crawl = new AbortController();
  // A gate remembers each failing site for a minute or so. On this clock that is soon over.
  const clock = { now: () => Math.round(performance.now() * 1000) };
  const files = gateWith({ clock, signal: crawl.signal });
  const pages = gateWith({ signal: crawl.signal });
  const proxied = gateWith({ clock, proxy: `http://127.0.0.1:${port}` });
  const nameless = gateWith({ clock, resolve: async () => [] });
  const page = (fault: string): string => `http://${fault}.localhost:${port}/`;
  for (const fault of Object.keys(FAULTS)) pages.override(page(fault), '');
  const retries = async (gate: Gate, url: string): Promise<boolean> =>
    (await gate.check(url)).verdict === 'retry';
  const rejects = (work: Promise<unknown>): Promise<boolean> =>
    work.then(
      () => false,
      () => true,
    );
  return [
    ...Object.keys(FAULTS).flatMap((fault) => [
      (serial: number) => retries(files, `http://${fault}.${serial}.localhost:${port}/`),
      () => rejects(pages.fetch(page(fault)).then((response) => response.text())),
    ]),
    (serial) => retries(proxied, `https://site.${serial}.localhost/`),
    (serial) => retries(nameless, `http://site-${serial}.example/`),
    async () => {
      // The body is never read.
      await pages.fetch(page('stalled')).catch(() => {});
      return true;
    },
    () =>
      rejects(
        pages
          .fetch(page('stalled'), { signal: AbortSignal.timeout(20) })
          .then((response) => response.text()),
      ),
  ];
}

function openSockets(): number {
  return process.getActiveResourcesInfo().filter((kind) => kind === 'TCPSocketWrap').length;
}

export async function run(): Promise<void> {
  const server = await faultyServer();
  const fetches = faultyFetches(server.port);
  const socketsBefore = openSockets();
  const stages: { done: number; bytes: number; sockets: number }[] = [];
  let [done, surprises] = [0, 0];
  for (let stage = 1; stage <= STAGES; stage++) {
    const work = async (): Promise<void> => {
      while (done < (FETCHES * stage) / STAGES) {
        const serial = done++;
        if (!(await fetches[serial % fetches.length]?.(serial))) surprises++;
      }
    };
    await Promise.all(Array.from({ length: WIDTH }, work));
    await sleep(3 * TIMEOUT);
    stages.push({ done, bytes: retainedBytes(), sockets: openSockets() - socketsBefore });
  }
  server.close();
  printTable(
    `Faulty fetches of ${fetches.length} kinds through the gate, on loopback`,
    ['Fetches', 'Memory retained', 'Sockets open'],
    stages.map(({ done, bytes, sockets }) => [
      done.toLocaleString('en'),
      `${(bytes / 2 ** 20).toFixed(1)} MiB`,
      sockets,
    ]),
  );
  const growth = ((stages.at(-1)?.bytes ?? 0) - (stages[0]?.bytes ?? 0)) / (done - done / STAGES);
  if (surprises > 0) throw new Error(`${surprises} faulty fetches did not fail.`);
  if (growth > MOST_GROWTH_A_FETCH || stages.some(({ sockets }) => sockets > 0))
    throw new Error(`The gate leaks: ${Math.round(growth)} bytes a fetch, or sockets.`);
}

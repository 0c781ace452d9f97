import { execFileSync } from 'node:child_process';
import { gzipSync } from 'node:zlib';
import robotsParser from 'robots-parser';
import { parse } from 'robotwise';
import { HOSTILE_PATH, hostileFiles } from '../hostile.ts';
import { type Bench, bestTime, bundle, formatMs, printTable, retainedBytes } from '../measure.ts';
import { AGENT, buildWorkloads, type Visit } from '../workloads.ts';

/** One of each dialect. */
const AGENTS = [AGENT, 'KestrelBot'];

// Each peer has a loop of its own, so that no call site is shared between them.
function runPeer(visits: Visit[], agent: string, kept?: unknown[]): number {
  let allowed = 0;
  for (const { robotsUrl, text, urls } of visits) {
    const robots = robotsParser(robotsUrl, text);
    for (const url of urls) if (robots.isAllowed(url, agent)) allowed++;
    kept?.push(robots);
  }
  return allowed;
}

function runOurs(
  visits: Visit[],
  agent: string,
  input: 'text' | 'bytes',
  kept?: unknown[],
): number {
  let allowed = 0;
  for (const visit of visits) {
    const robots = parse(visit[input], { url: visit.robotsUrl });
    for (const url of visit.urls) if (robots.isAllowed(url, agent)) allowed++;
    kept?.push(robots);
  }
  return allowed;
}

async function speedRow(name: string, visits: Visit[], agent: string): Promise<string[]> {
  const best = { peer: Infinity, text: Infinity, bytes: Infinity };
  // In turns, so that a busy moment of the machine falls on all alike.
  for (let round = 0; round < 3; round++) {
    best.peer = Math.min(best.peer, await bestTime(() => runPeer(visits, agent), 1));
    for (const input of ['text', 'bytes'] as const) {
      best[input] = Math.min(best[input], await bestTime(() => runOurs(visits, agent, input), 8));
    }
  }
  const urls = visits.reduce((sum, visit) => sum + visit.urls.length, 0);
  const ours = (ms: number): string => `${formatMs(ms / urls)} (${(best.peer / ms).toFixed(1)}×)`;
  return [name, agent, formatMs(best.peer / urls), ours(best.text), ours(best.bytes)];
}

/** Each text is decoded afresh and then let go, so it counts as far as the parser holds on to it. */
function retainedPerHost(visits: Visit[], run: (visits: Visit[], kept: unknown[]) => void): number {
  const kept: unknown[] = [];
  const before = retainedBytes();
  for (const visit of visits) run([{ ...visit, text: Buffer.from(visit.bytes).toString() }], kept);
  return (retainedBytes() - before) / kept.length;
}

const TIME_ONE_CHECK = `
  import { readFileSync } from 'node:fs';
  import { parse } from 'robotwise';
  const [bytes, start] = [readFileSync(0), performance.now()];
  parse(bytes).isAllowed(process.argv[1], process.argv[2]);
  console.log(performance.now() - start);`;

/** In a new process, so that nothing is compiled yet. */
function firstCheckMs(input: Uint8Array, agent: string): number {
  const args = ['--input-type=module', '-e', TIME_ONE_CHECK, HOSTILE_PATH, agent];
  return Math.min(...[1, 2, 3].map(() => Number(execFileSync(process.execPath, args, { input }))));
}

export async function run({ sites }: Bench): Promise<void> {
  const workloads = buildWorkloads(sites);
  const rows = [];
  for (const agent of AGENTS)
    for (const [name, visits] of Object.entries(workloads))
      rows.push(await speedRow(name, visits, agent));
  printTable(
    'Time a URL, parsing included',
    ['Workload', 'Crawler', 'robots-parser', 'robotwise, text', 'robotwise, bytes'],
    rows,
  );

  const peer = retainedPerHost(workloads.crawl, (visits, kept) => runPeer(visits, AGENT, kept));
  const ours = retainedPerHost(workloads.crawl, (visits, kept) =>
    runOurs(visits, AGENT, 'text', kept),
  );
  const kB = (bytes: number): string => `${(bytes / 1000).toFixed(2)} kB`;
  printTable(
    'Retained a host after the crawl workload',
    ['robots-parser', 'robotwise', 'Ratio'],
    [[kB(peer), kB(ours), (ours / peer).toFixed(2)]],
  );
  const entry = gzipSync(await bundle('src/entries/robotwise.ts', true));
  console.log(`\nThe robotwise entry, minified and gzipped: ${kB(entry.length)}`);

  printTable(
    "A process's first check, of a 2 KiB URL against a hostile 500 KiB file",
    ['File', 'google', 'rfc9309'],
    hostileFiles().map(([name, bytes]) => [
      name,
      ...AGENTS.map((agent) => formatMs(firstCheckMs(bytes, agent))),
    ]),
  );
}

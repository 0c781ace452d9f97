import { execFile } from 'node:child_process';
import { appendFileSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import type { Site } from '../../scripts/data.ts';
import { parse } from '../../src/entries/robotwise.ts';
import { FORMATS } from '../../test/jobs/logs/formats.ts';
import { HEADERS, type Hit } from '../../test/jobs/logs/log-lines.ts';
import { findProgram } from '../../test/support/programs.ts';
import {
  type Bench,
  bestTime,
  formatMs,
  printTable,
  scratchFile,
  timeCommand,
} from '../measure.ts';

const COLUMNS = ['Format', 'Lines', 'Time', 'Lines a second', 'Peak memory'];
const OTHER_FORMATS = [
  'CloudFront',
  'Cloudflare, nanoseconds',
  'Caddy',
  'Vercel',
  'Fastly, with its prefix',
  'Docker',
  'HAProxy',
  'a JSON array',
  "Vercel's export",
];

const BLOCK_LINES = 50_000;
/** GoAccess takes several seconds for this many. */
const BLOCKS_FOR_GOACCESS = 5;

/**
 * One line in `every` is a crawler's; only those are judged. Of these, a third are verified, a
 * third forged and a third cannot be checked.
 */
function hits(paths: readonly string[], every: number): Hit[] {
  return Array.from({ length: BLOCK_LINES }, (_, index) => ({
    path: paths[index % paths.length] as string,
    agent:
      index % every !== 1
        ? HEADERS.browser.replace('131.0.0.0', `131.0.${index % 3000}.0`)
        : ([HEADERS.google, HEADERS.gpt, `Kestrel${index % 41}Bot/1.0`][index % 3] as string),
    time: new Date(Date.UTC(2026, 9, 1) + index * 50_000).toISOString().slice(0, 19),
    visitor:
      index % 3 === 0
        ? `66.249.66.${1 + (index % 90)}`
        : `198.18.${index % 19}.${1 + (index % 250)}`,
  }));
}

function logFile(block: Uint8Array, blocks: number): string {
  const log = scratchFile('access.log', '');
  for (let written = 0; written < blocks; written++) appendFileSync(log, block);
  return log;
}

function row(label: string, lines: number, ms: number, peakMb?: number): (string | number)[] {
  return [
    label,
    lines,
    formatMs(ms),
    Math.round(lines / ms) * 1000,
    peakMb ? `${peakMb.toFixed(0)} MB` : '',
  ];
}

/** GoAccess does another job, with more tables and no robots.txt: it shows what users wait for today. */
async function timeGoAccess(log: string): Promise<number> {
  const report = scratchFile('report.json', '');
  const args = [log, '--no-global-config', '--log-format=COMBINED', '--no-progress', '-o', report];
  return bestTime(() => promisify(execFile)(findProgram('goaccess'), args), 1);
}

export async function run({ sites }: Bench): Promise<void> {
  const crawled = sites.filter(({ paths }) => paths.length > 0);
  const paths = crawled.flatMap((site) => site.paths.filter((path) => !/["\\\s]/.test(path)));
  const rules = ({ bytes }: Site): number => parse(bytes).forAgent('Googlebot').rules.length;
  const bySize = crawled
    .map((site) => ({ ...site, rules: rules(site) }))
    .sort((a, b) => a.rules - b.rules);
  const [median, long] = [0.5, 0.9].map((share) =>
    scratchFile('robots.txt', bySize[Math.floor(bySize.length * share)]?.bytes ?? ''),
  ) as [string, string];
  const block = (format: string, every = 2): Buffer =>
    Buffer.from(FORMATS[format]?.(hits(paths, every)) as string);
  const combined = block('combined');
  const cores = Math.min(availableParallelism(), 8);

  const rows = [];
  for (const [label, bytes, blocks, files = 1, robots = median, threads = files] of [
    ['combined', combined, 1],
    ['combined', combined, BLOCKS_FOR_GOACCESS],
    ['combined', combined, 60],
    ["combined, a fifth crawlers'", block('combined', 5), 60],
    ['combined, a long robots.txt', combined, 60, 1, long],
    [`combined, ${cores} files`, combined, 30, cores],
    [`combined, one file on ${cores} cores`, combined, 60, 1, median, cores],
    ['combined, gzipped', gzipSync(combined), 20],
  ] as const) {
    const logs = Array.from({ length: files }, () => logFile(bytes, blocks));
    const lines = files * blocks * BLOCK_LINES;
    const { ms, peakMb } = await timeCommand(
      ['logs', ...logs, '--robots', robots, `--threads=${threads}`],
      2,
    );
    rows.push(row(label, lines, ms, peakMb));
    if (blocks === BLOCKS_FOR_GOACCESS)
      rows.push(row('the same file, GoAccess', lines, await timeGoAccess(logs[0] as string)));
    for (const log of logs) rmSync(log);
  }
  printTable(
    "robotwise logs, with verification and start-up; half the lines crawlers', the median robots.txt",
    COLUMNS,
    rows,
  );

  const others = [];
  for (const format of OTHER_FORMATS)
    for (const blocks of [20, 60]) {
      const log = logFile(block(format), blocks);
      const { ms, peakMb } = await timeCommand(['logs', log, '--robots', median], 2);
      others.push(row(format, blocks * BLOCK_LINES, ms, peakMb));
      rmSync(log);
    }
  printTable('Other formats, with the default number of threads', COLUMNS, others);
}

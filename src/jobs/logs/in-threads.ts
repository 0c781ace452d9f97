import { setTimeout } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { parse } from '../../core/engine/index.ts';
import {
  type LogReadOptions,
  type LogSettings,
  mergeLogTotals,
  sum,
  type TalliedLogs,
  tallyRequests,
} from '../../core/logs/index.ts';
import { type Handler, startThreads } from '../../io/threads/index.ts';
import { type FilePart, joinParts, openPart, type PartResult } from './split.ts';

/** The settings as they pass to a thread. */
interface LogThreadSetup extends Omit<LogSettings, 'versions'> {
  versions: { from: number; text: string }[];
}

/** Some of the files, and where to count their lines and bytes as they are read. */
export interface FileBatch {
  parts: FilePart[];
  progress: Float64Array;
}

export interface BatchResult {
  sums: TalliedLogs['sums'];
  parts: PartResult[];
}

export function startReading(setup: LogThreadSetup): Handler<FileBatch, BatchResult> {
  const versions = setup.versions.map(({ from, text }) => ({ from, robots: parse(text) }));
  return async ({ parts, progress }) => {
    const results: PartResult[] = [];
    const onEnd = ({ file, lineCount, context }: PartResult): void =>
      void results.push({ file, lineCount, context });
    const { sums } = await tallyRequests(
      parts.map((part) => ({ ...openPart(part), onEnd })),
      { ...setup, versions },
      { onProgress: ({ lines, bytes }) => progress.set([lines, bytes]) },
    );
    return { sums, parts: results };
  };
}

/** More batches than threads, so that none waits long for the last; few, since each starts cold. */
const BATCHES_A_THREAD = 4;
const PROGRESS_INTERVAL_MS = 100;

/** Runs of files of about equal size. A CDN writes thousands of small ones. */
function batchesOf(files: readonly FilePart[], count: number): FileBatch[] {
  const enough = sum(files, ({ size }) => size) / count;
  const batches: FileBatch[] = [];
  let taken = Number.POSITIVE_INFINITY;
  for (const part of files) {
    if (taken + part.size > enough) {
      batches.push({ parts: [], progress: new Float64Array(new SharedArrayBuffer(16)) });
      taken = 0;
    }
    batches.at(-1)?.parts.push(part);
    taken += part.size;
  }
  return batches;
}

/**
 * Adds up files in several threads, and joins the results in the order of the files. Undefined where
 * a file that was split turns out to have another header or format further on.
 */
export async function tallyInThreads(
  files: readonly FilePart[],
  settings: LogSettings,
  count: number,
  { onProgress, signal }: LogReadOptions,
): Promise<TalliedLogs | undefined> {
  const versions = settings.versions.map(({ from, robots }) => ({ from, text: robots.text }));
  const batches = batchesOf(files, count * BATCHES_A_THREAD);
  const threads = await startThreads({
    job: 'logs',
    count,
    setup: { ...settings, versions },
    start: startReading,
  });
  const total = (index: number): number =>
    sum(batches, ({ progress }) => progress[index] as number);
  try {
    const work = Promise.all(batches.map((batch) => threads.run(batch)));
    for (;;) {
      const results = await Promise.race([
        work,
        setTimeout(PROGRESS_INTERVAL_MS, undefined, { ref: false }),
      ]);
      const latest = batches.findLast(({ progress }) => progress[1]) ?? batches[0];
      onProgress?.({ name: latest?.parts[0]?.path as string, lines: total(0), bytes: total(1) });
      signal?.throwIfAborted();
      if (!results) continue;
      const parts = results.flatMap((each) => each.parts);
      if (
        files.some(({ context }, at) => context && !isDeepStrictEqual(context, parts[at]?.context))
      )
        return undefined;
      return {
        sums: results.map(({ sums }) => sums).reduce(mergeLogTotals),
        files: joinParts(parts),
      };
    }
  } finally {
    await threads.close();
  }
}

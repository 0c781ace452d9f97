import { join, resolve } from 'node:path';
import { OptionError, unusableOption } from '../../core/options/index.ts';
import { filesUnder, formOf, openParquet } from '../../io/archive/index.ts';
import {
  MissingPeerError,
  openReplacement,
  type Replacement,
  readChunks,
  replaceFile,
} from '../../io/files/index.ts';
import { defaultThreads, inShard } from '../../io/threads/index.ts';
import type { RowInput } from './chunks.ts';
import { FilterError } from './errors.ts';
import {
  type Assignment,
  belongsTo,
  claimFolder,
  countsIfDone,
  makeFolder,
  settleOtherOutputs,
  withFolder,
} from './folder.ts';
import {
  asJsonLines,
  type ListedInput,
  listInputs,
  outputNames,
  refuseOverwriting,
} from './inputs.ts';
import { type FilterOptions, settingsOf } from './options.ts';
import { loadDuckDb } from './parquet-output.ts';
import { filterQueued } from './queued.ts';
import { type FilterRun, startRun } from './run.ts';
import {
  joinSummaries,
  type SharedReport,
  type SummaryFile,
  shareReport,
} from './shared-reports.ts';
import { type FilterSummary, RowTally } from './summary.ts';
import { countsOf, type FilterWatch, filterHere, joinDropped, removeDrafts } from './to-folder.ts';
import { filterToStream, openOutput } from './to-stream.ts';

/** A thread takes as long to start and warm up as this many bytes take to filter. */
const BYTES_FOR_A_THREAD = 8 * 1024 * 1024;

/** Or as the URLs of this many rows of Parquet take to judge. */
const ROWS_FOR_A_THREAD = 500_000;

const TEXT_NAME = /\.(?:jsonl?|ndjson|[ct]sv|txt|gz|zstd?)$/i;

/** How many threads the inputs pay for. */
async function threadsFor(inputs: ListedInput[], readsOnlyUrls: boolean): Promise<number> {
  let work = 0;
  for (const { input, stats, name } of inputs) {
    if (work >= defaultThreads()) break;
    const isTable = readsOnlyUrls && stats && /\.parquet$/i.test(name);
    const table = isTable && (await openParquet(input as string).catch(() => undefined));
    if (table) work += Number(table.metadata.num_rows) / ROWS_FOR_A_THREAD;
    else work += (stats?.size ?? Infinity) / BYTES_FOR_A_THREAD;
  }
  return Math.max(1, Math.min(defaultThreads(), Math.floor(work)));
}

/** Why Parquet cannot be written, if any input is Parquet. */
async function missingWriter(inputs: ListedInput[]): Promise<MissingPeerError | undefined> {
  for (const { input, stats, name } of inputs) {
    if (!stats || TEXT_NAME.test(name)) continue;
    const form = await formOf(input as string).catch(() => undefined);
    if (form?.kind !== 'parquet') continue;
    try {
      await loadDuckDb();
    } catch (error) {
      if (error instanceof MissingPeerError) return error;
      throw error;
    }
    break;
  }
  return undefined;
}

async function assignmentsOf(
  inputs: ListedInput[],
  out: string,
  { mask, jsonl, dropped }: FilterOptions,
): Promise<{ all: Assignment[]; missing: string | null }> {
  if (inputs.some(({ stats }) => !stats))
    throw unusableOption('out', 'an input is a stream, which has no file name');
  const missing = mask || jsonl ? undefined : await missingWriter(inputs);
  const writesParquet = !mask && !jsonl && !missing;
  const same = outputNames.bind(null, inputs, (name) => name);
  // JSON Lines would take the place of what a run with the package has written.
  if (
    missing &&
    same().some((name) => name !== asJsonLines(name) && belongsTo(out, join(out, name)))
  )
    throw missing;
  const names = writesParquet
    ? same()
    : outputNames(inputs, mask ? (name) => `${name}.mask.jsonl` : asJsonLines);
  const all = inputs.map(({ input, stats }, at) => ({
    input: resolve(input as string),
    ...(stats as NonNullable<typeof stats>),
    folder: resolve(out),
    name: names[at] as string,
    wantsDropped: !!dropped,
    writesParquet,
  }));
  return { all, missing: missing?.data.packages ?? null };
}

/** Does what is left of a folder, and gives how many inputs were done before. */
async function fillFolder(
  run: FilterRun,
  assignments: Assignment[],
  options: FilterOptions & { out: string; threads: number },
  watch: FilterWatch,
): Promise<number> {
  const { robots, index, out, queue, threads, onIdle } = options;
  const left: Assignment[] = [];
  for (const assignment of assignments) {
    const counts = await countsIfDone(assignment);
    if (counts) {
      await removeDrafts(assignment);
      watch.onRead(assignment.size);
      watch.onCounts(counts);
    } else left.push(assignment);
  }
  const setup = {
    robots: [robots].flat().map((path) => resolve(path)),
    index: index && resolve(index),
    settings: run.settings,
    folder: resolve(out),
  };
  const failures = queue
    ? await filterQueued(queue, setup, left, watch, onIdle)
    : await filterHere(run, left, threads, watch);
  if (failures.length > 0) throw new FilterError('inputs-failed', { failures });
  return assignments.length - left.length;
}

/**
 * Writes the rows whose URL every named crawler may fetch, going by an archive of robots.txt files.
 * Rows are JSON Lines, CSV or a list, which may be gzip or zstd, and are written byte for byte and in
 * order. Parquet stays Parquet in `out`, and becomes JSON Lines in `output`. An input is a file, a folder or a stream.
 */
export function filterRows(
  inputs: RowInput | readonly RowInput[],
  options: FilterOptions,
): Promise<FilterSummary> {
  return filterRowsBeside(undefined, inputs, options);
}

/** `filterRows`, which also saves the summary. */
export async function filterRowsBeside(
  report: SummaryFile | undefined,
  inputs: RowInput | readonly RowInput[],
  options: FilterOptions,
): Promise<FilterSummary> {
  const settings = settingsOf(options);
  const { out, shard, index, queue, onProgress, signal } = options;
  const [given, paths] = [[inputs].flat(), [options.robots].flat()];
  if (given.length === 0 || given.some((each) => typeof each !== 'string' && !each?.bytes))
    throw new OptionError('inputs', 'a path or { name, bytes }, or a list of those');
  const { inputs: all, skipped } = listInputs(given, out);
  if (all.length === 0) throw new FilterError('no-inputs', { paths: given as string[], skipped });
  const isOwn = (_: unknown, position: number): boolean => inShard(position, shard);
  const own = all.filter(isOwn);
  const { all: everyAssignment = [], missing = null } = out
    ? await assignmentsOf(all, out, options)
    : {};
  const assignments = everyAssignment.filter(isOwn);
  const pathsIn = (list: unknown[]): string[] => list.filter((each) => typeof each === 'string');
  const stored = filesUnder(paths, skipped);
  const reports = pathsIn([options.output, options.dropped, report?.path]);
  refuseOverwriting(
    [...everyAssignment.map(({ folder, name }) => join(folder, name)), ...reports],
    pathsIn([...stored.map(({ path }) => path), ...all.map(({ input }) => input)]),
  );
  const taken = reports.find((path) => out && belongsTo(out, path));
  if (taken) throw new FilterError('output-taken', { path: taken });

  const size = own.reduce((sum, { stats }) => sum + (stats?.size ?? Infinity), 0);
  const readsOnlyUrls = options.mask || (!!assignments[0]?.writesParquet && !options.dropped);
  const threads = options.threads ?? (queue ? 1 : await threadsFor(own, readsOnlyUrls));
  let tally = new RowTally(settings);
  let done = 0;
  const watch: FilterWatch = {
    signal,
    onRead(bytes) {
      done += bytes;
    },
    onCounts(counts) {
      // A folder's counts are taken from its receipts, since another run may finish an input first.
      tally.add(out ? { ...counts, origins: [], losses: [] } : counts);
      const { read, kept } = tally.rows;
      onProgress?.({
        stage: 'filtering',
        done,
        total: size === Infinity ? null : size,
        read,
        kept,
      });
    },
  };

  let run: FilterRun | undefined;
  let kept: Replacement | undefined;
  let dropped: Replacement | undefined;
  let part: Replacement | undefined;
  try {
    if (out) await makeFolder(out);
    kept = options.output === undefined ? undefined : await openOutput(options.output);
    dropped = options.dropped === undefined ? undefined : await openOutput(options.dropped);
    // Before the work, so that a mistyped path does not show only after hours.
    if (report) await (await openReplacement(report.path)).discard();
    run = await startRun(paths, settings, threads, {
      index,
      signal,
      onProgress: (bytes) => onProgress?.({ stage: 'indexing', ...bytes, read: 0, kept: 0 }),
    });
    const { archive } = run;
    // By content, since each machine may have its own copy.
    const share = async (path: unknown): Promise<SharedReport | undefined> =>
      shard && typeof path === 'string'
        ? shareReport(path, shard, all, [settings, await archive.digest()])
        : undefined;
    run.copyThreads = options.threads ?? defaultThreads();
    let resumed = 0;
    let outputs: FilterSummary['outputs'] = { setAside: [], others: [] };
    if (out) {
      const folder = resolve(out);
      outputs = await withFolder(folder, async () => {
        const earlier = await claimFolder(out, run as FilterRun, everyAssignment);
        const { setAside, others } = await settleOtherOutputs(out, everyAssignment);
        return { setAside: [...earlier, ...setAside], others };
      });
      resumed = await fillFolder(run, assignments, { ...options, out, threads }, watch);
      tally = new RowTally(settings);
      for (const assignment of assignments) tally.add(await countsOf(assignment));
      const [path] = pathsIn([options.dropped]);
      if (dropped) await joinDropped(everyAssignment, folder, dropped, path, shard);
    } else {
      const streams = own.map(({ input }) => input);
      const shared = await share(options.dropped);
      part = shared && (await openReplacement(shared.part));
      await filterToStream(run, streams, kept, { ...watch, onDropped: (part ?? dropped)?.write });
      await (part ?? dropped)?.commit();
      await shared?.join(async (parts) => {
        for (const path of parts)
          for await (const bytes of readChunks(path)) await dropped?.write(bytes);
        await dropped?.commit();
      });
    }
    await kept?.commit();
    const { records, undated, damaged, skipped: unused } = archive;
    const about = {
      files: { total: own.length, resumed },
      skipped: [...new Set([...skipped, ...unused])],
      outputs,
      archive: { paths, records, undated, damaged, skipped: unused.length },
    };
    const summary = tally.summary(about, missing);
    const shared = await share(report?.path);
    if (report && shared) {
      const total = new RowTally(settings);
      await joinSummaries(
        shared,
        { counts: tally.counts, files: about.files },
        total,
        (files, shards) =>
          replaceFile(
            report.path,
            report.text({ ...total.summary({ ...about, files }, missing), shards }),
          ),
      );
    } else if (report) await replaceFile(report.path, report.text(summary));
    return summary;
  } finally {
    await Promise.all([kept?.discard(), dropped?.discard(), part?.discard(), run?.close()]);
  }
}

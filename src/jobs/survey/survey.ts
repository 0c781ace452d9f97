import { resolve } from 'node:path';
import { resolveOneCrawler } from '../../core/crawlers/index.ts';
import { OptionError } from '../../core/options/index.ts';
import type { Subject, SurveyRow } from '../../core/survey/index.ts';
import { addToSummary, emptySummary, type SurveySummary } from '../../core/survey/index.ts';
import { stampOf } from '../../io/archive/index.ts';
import { withLock } from '../../io/files/index.ts';
import { defaultThreads, inShard, mapInOrder } from '../../io/threads/index.ts';
import { runQueued } from '../queue/index.ts';
import { BATCH, inBatches, startBatches, startSurveyThreads } from './batches.ts';
import { SurveyError } from './errors.ts';
import { checkSurveyOptions, type SurveyInput, type SurveyOptions } from './options.ts';
import { type OutputFile, openOutput, requireSameAnswers, rewriteOutput } from './output-file.ts';
import { type QueueSetup, TASK_SIZE } from './queued.ts';
import { SiteSet, savedName } from './site-set.ts';
import { openStored } from './stored-input.ts';
import { requireSameSubject } from './summarise.ts';

/** A thread takes about as long to start and warm up as this many files take. */
const SITES_A_THREAD = 2000;

type SiteNames = Iterable<string> | AsyncIterable<string>;

/** What a source of rows is given. */
interface SurveyRun extends SurveyOptions {
  subject: Subject;
  /** Opens the output, and gives the sites of this shard that it lacks. */
  begin(sites: SiteNames): Promise<SiteNames>;
  add(rows: SurveyRow[]): Promise<void>;
}

async function onQueue(
  sites: SiteNames,
  setup: QueueSetup,
  queue: string,
  run: SurveyRun,
): Promise<void> {
  const onIdle = (): void => run.onNote?.({ code: 'no-worker', data: {} });
  const submission = { queue, job: 'survey', setup, onIdle, signal: run.signal };
  for await (const { result } of runQueued<string[], SurveyRow[]>(
    inBatches(sites, TASK_SIZE),
    submission,
  ))
    await run.add(result);
}

async function fromSites(listed: SiteNames, run: SurveyRun): Promise<void> {
  const { subject, http, concurrency = 16, perHost = 2, archive, queue, signal } = run;
  const { originOfSite } = await import('../../io/site-list/index.ts');
  async function* origins(): AsyncGenerator<string> {
    const seen = new SiteSet();
    for await (const site of listed) {
      const origin = originOfSite(site);
      if (seen.add(origin)) yield origin;
    }
  }
  const sites = await run.begin(origins());
  const live = { http, concurrency, perHost, archive: archive && resolve(archive) };
  if (queue) return onQueue(sites, { subject, live }, queue, run);
  await (await import('./live.ts')).surveyLive(sites, subject, live, run.add, signal);
}

async function fromStored(paths: readonly string[], run: SurveyRun): Promise<void> {
  const { subject, output, index, queue, shard, onNote, onProgress, signal } = run;
  const {
    source,
    sites: all,
    size,
    skipped,
  } = await openStored(paths, {
    isDated: run.at !== undefined,
    output,
    index,
    signal,
    onProgress: ({ done, total }) => onProgress?.({ sites: 0, indexed: done / (total || 1) }),
  });
  const archive = typeof source === 'string' ? undefined : source;
  try {
    if (archive?.damaged) onNote?.({ code: 'damaged', data: { records: archive.damaged } });
    const files = skipped.filter((path) => !output || resolve(path) !== resolve(output));
    if (files.length > 0) onNote?.({ code: 'skipped', data: { files } });
    if (size === 0) throw new SurveyError('no-sites', { name: paths.join(', ') });
    const sites = await run.begin(all);
    if (output) {
      const surveyAgain = await startBatches({ subject, stored: source });
      const files = new Map(archive ? [] : [...all].map((path) => [savedName(path), path]));
      const others = await requireSameAnswers(output, stampOf(paths), async (names) => {
        const rows = await surveyAgain(names.map((name) => files.get(savedName(name)) ?? name));
        return rows.map((row) =>
          archive || files.has(savedName(row.site)) ? row : { ...row, status: 'absent' },
        );
      });
      if (others > 0) onNote?.({ code: 'other-sites', data: { sites: others } });
    }
    if (queue) {
      const where =
        typeof source === 'string'
          ? { folder: source }
          : {
              archive: paths.map((path) => resolve(path)),
              index: index && resolve(index),
              records: source.records,
            };
      return await onQueue(sites, { subject, ...where }, queue, run);
    }
    const worthwhile = Math.ceil(size / (shard?.count ?? 1) / SITES_A_THREAD);
    const threads = await startSurveyThreads(
      source,
      subject,
      run.threads ?? Math.min(defaultThreads(), worthwhile),
    );
    try {
      for await (const rows of mapInOrder(inBatches(sites, BATCH), threads.width, threads.run)) {
        await run.add(rows);
        // On one thread nothing else would let a timer, such as the lock's, or an abort through.
        await new Promise(setImmediate);
      }
    } finally {
      await threads.close();
    }
  } finally {
    await archive?.close();
  }
}

/** A test that fails as many of each site's first rows as are outdated. */
function isLatest(outdated: Map<string, number>): (row: SurveyRow) => boolean {
  return ({ site }) => {
    const left = outdated.get(savedName(site));
    if (left) outdated.set(savedName(site), left - 1);
    return !left;
  };
}

/** Undefined for live sites. */
function pathsOf(input: SurveyInput): readonly string[] | undefined {
  if (typeof input === 'string') return [input];
  if (Symbol.iterator in Object(input) || Symbol.asyncIterator in Object(input)) return undefined;
  const { archives } = Object(input);
  if (Array.isArray(archives) && archives.length > 0) return archives;
  throw new OptionError('input', 'a path, a list of sites, or { archives }');
}

/**
 * Asks the same questions of many sites: who is shut out, which preferences are stated, and where
 * rules overlap. Each site's row goes to `onRows` and to `output`; the result adds them up.
 */
export async function survey(
  input: SurveyInput,
  options: SurveyOptions = {},
): Promise<SurveySummary> {
  const paths = pathsOf(input);
  checkSurveyOptions(options, !paths);
  const { dialect, output, shard, onRows, onNote, onProgress, retry } = options;
  const agent = resolveOneCrawler(options.agent ?? 'Googlebot', dialect);
  const subject = { agent, dialect, at: options.at?.toISOString() };
  const summary = emptySummary({ agent: agent.name, dialect: agent.dialect, at: subject.at ?? '' });

  async function work(lost?: AbortSignal): Promise<SurveySummary> {
    const signal = AbortSignal.any([options.signal ?? [], lost ?? []].flat());
    const earlier = new SiteSet();
    // A later row replaces one of these. It is added first, so that a kill loses neither.
    const unreachable = new Map<string, SurveyRow>();
    const outdated = new Map<string, number>();
    const supersede = ({ site }: SurveyRow): void => {
      const name = savedName(site);
      if (unreachable.delete(name)) outdated.set(name, (outdated.get(name) ?? 0) + 1);
    };
    let file: OutputFile | undefined;
    const tell = async (rows: SurveyRow[]): Promise<void> => {
      for (const row of rows) addToSummary(summary, row);
      await onRows?.(rows);
      onProgress?.({ sites: summary.sites });
      signal.throwIfAborted();
    };
    async function* lacking(sites: SiteNames): AsyncGenerator<string> {
      let position = 0;
      for await (const site of sites)
        if (inShard(position++, shard) && !earlier.has(site)) yield site;
    }
    async function keepUnreachable(): Promise<void> {
      for (const row of unreachable.values()) if (earlier.add(row.site)) await tell([row]);
      unreachable.clear();
    }
    async function begin(sites: SiteNames): Promise<SiteNames> {
      signal.throwIfAborted();
      if (output)
        file = await openOutput(output, async (row) => {
          requireSameSubject(row, summary);
          if (earlier.has(row.site)) return;
          supersede(row);
          if (row.status === 'unreachable') unreachable.set(savedName(row.site), row);
          else if (earlier.add(row.site)) await tell([row]);
        });
      if (!retry) await keepUnreachable();
      if (summary.sites > 0) onNote?.({ code: 'resumed', data: { sites: summary.sites } });
      return lacking(sites);
    }
    const add = (rows: SurveyRow[]): Promise<void> => {
      lost?.throwIfAborted();
      file?.add(rows);
      rows.forEach(supersede);
      return tell(rows);
    };
    const run = { ...options, subject, signal, begin, add };
    try {
      await (paths ? fromStored(paths, run) : fromSites(input as SiteNames, run));
    } finally {
      file?.close();
    }
    await keepUnreachable();
    if (output && outdated.size > 0) await rewriteOutput(output, isLatest(outdated));
    // One share of a short list may rightly be empty.
    if (summary.sites === 0 && !shard)
      throw new SurveyError('no-sites', { name: paths?.join(', ') ?? 'The list' });
    return summary;
  }
  return output ? withLock(output, work, { signal: options.signal }) : work();
}

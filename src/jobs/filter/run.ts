import {
  type Archive,
  type ArchiveOptions,
  type Findings,
  openArchiveWith,
} from '../../io/archive/index.ts';
import { mapInOrder, startThreads } from '../../io/threads/index.ts';
import {
  type ChunkResult,
  type FilterTask,
  type KeptForm,
  type RowChunk,
  startWork,
} from './chunk-work.ts';
import { Buffers, type ChunkOptions, chunksOf, type RowInput } from './chunks.ts';
import { FilterError } from './errors.ts';
import type { FilterSettings } from './options.ts';
import type { RowCounts } from './summary.ts';

/** Where the results for one input go, in order. */
export interface RowDestination extends Pick<ChunkOptions, 'onOpening' | 'onRead'> {
  /** The bytes are lent until it resolves. */
  onKept(bytes: Uint8Array): Promise<void>;
  onDropped: ((lines: string) => Promise<void>) | undefined;
  onCounts(counts: RowCounts): void;
  form: Exclude<KeptForm, 'mask'>;
  signal: AbortSignal | undefined;
}

type JudgedChunk = ChunkResult & { chunk: RowChunk };

/** An open archive, and the threads that judge rows by it. */
export interface FilterRun {
  settings: FilterSettings;
  paths: string[];
  archive: Archive;
  /** For copying Parquet, which gains from more threads sooner than judging does. */
  copyThreads: number;
  /** Filters one input. `share` is how many are being filtered at once. */
  filter(input: RowInput, destination: RowDestination, share?: number): Promise<void>;
  close(): Promise<void>;
}

export async function startRun(
  paths: string[],
  settings: FilterSettings,
  count: number,
  options: ArchiveOptions,
): Promise<FilterRun> {
  let archive: Archive;
  const buffers = new Buffers(count > 1);
  const threads = await startThreads({
    job: 'filter',
    count,
    setup: settings,
    start: () => startWork(settings, () => archive),
  });

  async function filter(input: RowInput, destination: RowDestination, share = 1): Promise<void> {
    const { onKept, onDropped, onCounts, signal } = destination;
    const wantsDropped = onDropped !== undefined;
    const form: KeptForm = settings.mask ? 'mask' : destination.form;
    const chunks = chunksOf(input, {
      ...destination,
      // A mask has no header, and is the same for rows of every kind.
      ...(settings.mask && { onOpening: async () => {} }),
      buffers,
      settings,
      countsLines: wantsDropped || form === 'mask',
      needsRows: form !== 'mask' && (form !== 'flags' || wantsDropped),
    });
    const judge = async (chunk: RowChunk): Promise<JudgedChunk> => {
      const task = { chunk, archive: archive.shared, wantsDropped, form };
      return { ...((await threads.run(task)) as ChunkResult), chunk };
    };
    const width = Math.ceil(threads.width / share);
    const write = async ({ chunk, kept, dropped, counts }: JudgedChunk): Promise<void> => {
      if (kept.length > 0) await onKept(kept);
      if (dropped) await onDropped?.(dropped);
      if ('bytes' in chunk && chunk.endsBuffer) buffers.giveBack(chunk.bytes);
      onCounts(counts);
    };
    // A chunk is written while the next is judged.
    let writing: Promise<void> | undefined;
    try {
      for await (const judged of mapInOrder(chunks, width, judge)) {
        await writing;
        signal?.throwIfAborted();
        writing = write(judged);
        writing.catch(() => {});
      }
    } finally {
      await writing;
    }
    signal?.throwIfAborted();
  }

  async function close(): Promise<void> {
    await threads.close();
    await archive?.close();
  }

  try {
    const run = (part: FilterTask): Promise<Findings> => threads.run(part) as Promise<Findings>;
    archive = await openArchiveWith({ width: threads.width, run }, paths, options);
    if (archive.origins().next().done) throw new FilterError('empty-archive', { paths });
    return { settings, paths, archive, copyThreads: count, filter, close };
  } catch (error) {
    await close();
    throw error;
  }
}

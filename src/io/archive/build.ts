import { mapInOrder, type Threads } from '../threads/index.ts';
import { briefOf, type Texts } from './briefs.ts';
import {
  type Findings,
  type IndexedFile,
  type IndexWriter,
  NO_DIGEST,
  UNDATED,
  WHOLE_FILE,
} from './captures.ts';
import type { Copies } from './copies.ts';
import { contextOf, type FoundFile, keyOfSavedFile } from './files.ts';
import { isBareKey } from './keys.ts';
import { formOf, isReadAsStream } from './kinds.ts';
import { CaptureReader } from './records.ts';
import { type Part, scanPart } from './scan.ts';

/** Plain JSON Lines are cut into parts of this size, which threads can share. */
const PART_SIZE = 8 * 1024 * 1024;
/** The findings of a larger part are not gathered in memory, but written as they come. */
const LARGEST_GATHERED = 64 * 1024 * 1024;

export interface IndexProgress {
  /** The bytes of the archive's files that have been indexed, and how many they have. */
  done: number;
  total: number;
}

/** Other threads that run `scanPart`. */
export type Scanner = Omit<Threads<Part, Findings>, 'close'>;

export interface Build {
  writer: IndexWriter;
  copies(): Copies;
  wantsBriefs: boolean;
  scanner?: Scanner | undefined;
  onProgress?: ((progress: IndexProgress) => void) | undefined;
  signal?: AbortSignal | undefined;
}

export interface FileToIndex extends FoundFile {
  /** For answers with no time of their own. */
  time: number;
  state: IndexedFile;
}

export type IndexingOptions = Omit<Build, 'writer' | 'copies' | 'wantsBriefs'>;
export type ListedFile = Omit<FileToIndex, 'state'>;

export function unread(file: ListedFile, writer: IndexWriter): IndexedFile {
  const { path, size, modified, changed } = file;
  const [number, context] = [writer.newFileNumber(), contextOf(file)];
  return {
    number,
    path,
    size,
    modified,
    changed,
    context,
    reached: -1,
    records: 0,
    undated: 0,
    damaged: 0,
    hasBareKeys: false,
  };
}

/** The one answer of a saved robots.txt. */
async function savedFindings(
  { time, state }: FileToIndex,
  key: string,
  { wantsBriefs }: Build,
): Promise<Findings> {
  const found = { keys: [key], places: [time, 0, WHOLE_FILE, ...NO_DIGEST], damaged: 0 };
  if (!wantsBriefs) return found;
  const [reader, texts]: [CaptureReader, Texts] = [new CaptureReader(undefined), new Map()];
  try {
    const record = reader.read({ offset: 0, length: WHOLE_FILE }, state);
    return { ...found, briefs: [await briefOf(record, key, texts)], texts };
  } finally {
    reader.close();
  }
}

interface IndexStep {
  state: IndexedFile;
  /** The offset that the file has reached after this step. */
  to: number;
  work: Part | Findings;
}

async function* stepsOf(sources: readonly FileToIndex[], build: Build): AsyncGenerator<IndexStep> {
  for (const source of sources) {
    const { path, size, time, state, isNamed } = source;
    if (state.reached === size) continue;
    const key = isNamed ? undefined : keyOfSavedFile(path);
    const form = key ? undefined : await formOf(path);
    if (!form?.kind) {
      const work = key
        ? await savedFindings(source, key, build)
        : { keys: [], places: [], damaged: 0 };
      yield { state, to: size, work };
      continue;
    }
    const isPlain = !isReadAsStream(form);
    const stride = isPlain && form.kind === 'jsonl' ? PART_SIZE : Infinity;
    const copies = isPlain ? undefined : build.copies();
    let from = Math.max(state.reached, 0);
    do {
      const work = {
        ...form,
        path,
        from,
        to: from + stride,
        time,
        copies,
        wantsBriefs: build.wantsBriefs,
      };
      yield { state, to: Math.min(work.to, size), work };
      from = work.to;
    } while (from < size);
  }
}

/** Indexes what is left of each file, and brings its state up to date. */
export async function buildIndex(sources: readonly FileToIndex[], build: Build): Promise<void> {
  const { writer, scanner = { width: 1, run: scanPart }, onProgress, signal } = build;
  const progress = { done: 0, total: 0 };
  for (const { size, state } of sources) {
    progress.total += size;
    progress.done += Math.max(state.reached, 0);
  }
  /** Counts that wait for an offset from which a later run could go on, lest it count them twice. */
  const unsaved = { records: 0, undated: 0, damaged: 0 };
  const store = async (state: IndexedFile, found: Findings, offset?: number): Promise<void> => {
    unsaved.records += found.keys.length;
    unsaved.undated += found.places.filter((value) => value === UNDATED).length;
    unsaved.damaged += found.damaged;
    state.hasBareKeys ||= found.keys.some(isBareKey);
    if (offset !== undefined) {
      progress.done += offset - Math.max(state.reached, 0);
      state.reached = offset;
      state.records += unsaved.records;
      state.undated += unsaved.undated;
      state.damaged += unsaved.damaged;
      unsaved.records = unsaved.undated = unsaved.damaged = 0;
    }
    if (found.isCorrupt) {
      // A new number retires the captures that are stored already.
      const damaged = state.damaged + state.records;
      Object.assign(state, { number: writer.newFileNumber(), records: 0, undated: 0, damaged });
    }
    await writer.add(state, found.isCorrupt ? { keys: [], places: [], damaged: 0 } : found);
    onProgress?.({ ...progress });
    signal?.throwIfAborted();
  };
  const gather = async (step: IndexStep): Promise<IndexStep> => {
    const { work, to } = step;
    const isSmall = 'path' in work && to - work.from <= LARGEST_GATHERED;
    return isSmall ? { ...step, work: await scanner.run(work) } : step;
  };
  for await (const { state, to, work } of mapInOrder(
    stepsOf(sources, build),
    scanner.width,
    gather,
  )) {
    // The last piece reaches the file's size, which only the end of the scan may say.
    const flush = (found: Findings, offset: number | undefined): Promise<void> =>
      store(state, found, offset !== undefined && offset < to ? offset : undefined);
    await store(state, 'path' in work ? await scanPart(work, flush) : work, to);
  }
}

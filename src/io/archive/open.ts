import { hash } from 'node:crypto';
import { closeSync, constants, existsSync, statSync } from 'node:fs';
import { access } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { isUnmarkedUtf16, UNMARKED_UTF_16 } from '../../core/content/index.ts';
import {
  A_FUNCTION,
  A_SIGNAL,
  A_STRING,
  checkOptions,
  OptionError,
} from '../../core/options/index.ts';
import {
  kindByName,
  MissingPeerError,
  namingFailures,
  readChunks,
  unpacked,
} from '../files/index.ts';
import { Archive, type SharedArchive, shareFiles } from './archive.ts';
import {
  buildIndex,
  type IndexingOptions,
  type IndexProgress,
  type ListedFile,
  type Scanner,
  unread,
} from './build.ts';
import type { IndexWriter } from './captures.ts';
import { type Copies, temporaryCopies } from './copies.ts';
import { DiskIndex } from './disk-index.ts';
import { ArchiveError } from './errors.ts';
import { filesUnder, timeOfFolder } from './files.ts';
import { indexOnDisk, isIndexFile, isIndexFolder, openIndexAlone } from './index-folder.ts';
import { formOf, startOf } from './kinds.ts';
import { MemoryIndexWriter, memoryIndex } from './memory-index.ts';
import { openParquet } from './parquet.ts';
import { tableFault } from './table-rows.ts';

/** An archive with more bytes takes long enough to read that its index is worth keeping. */
const LARGE = 256 * 1024 * 1024;
/** Without lmdb, an index in memory may hold this many answers. */
const MOST_IN_MEMORY = 1_000_000;

export interface ArchiveOptions {
  /**
   * The folder for an index on disk, or false for none. By default only a large archive gets one:
   * beside it, or in the user's cache folder if that place is read-only.
   */
  index?: string | false | undefined;
  /** Called while the archive is indexed. */
  onProgress?: ((progress: IndexProgress) => void) | undefined;
  signal?: AbortSignal | undefined;
}

async function defaultIndexFolder(root: string): Promise<string> {
  const beside = statSync(root).isDirectory()
    ? join(root, '.robotwise-index')
    : join(dirname(root), `.${basename(root)}.robotwise-index`);
  try {
    await access(existsSync(beside) ? beside : dirname(beside), constants.W_OK);
    return beside;
  } catch {
    const cache = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
    return join(cache, 'robotwise', hash('sha256', root).slice(0, 16));
  }
}

async function inMemory(
  files: ListedFile[],
  opening: IndexingOptions,
  lacking?: Error,
): Promise<Archive> {
  const memory = new MemoryIndexWriter();
  const writer: IndexWriter = {
    newFileNumber: () => memory.newFileNumber(),
    add(...found) {
      memory.add(...found);
      if (lacking && memory.size > MOST_IN_MEMORY) throw lacking;
    },
  };
  const sources = files.map((file) => ({ ...file, state: unread(file, writer) }));
  let copies: Copies | undefined;
  try {
    await buildIndex(sources, {
      ...opening,
      writer,
      copies: () => (copies ??= temporaryCopies()),
      wantsBriefs: false,
    });
  } catch (error) {
    if (copies) closeSync(copies.descriptor);
    throw error;
  }
  const table = memory.finish();
  const shared = {
    index: table,
    copies: copies?.descriptor,
    files: shareFiles(sources.map(({ state }) => state)),
  };
  return new Archive(shared, memoryIndex(table), true);
}

/**
 * `openArchive`, for a job whose threads can share the work of indexing. Such a job only judges URLs,
 * so an index can stand for its archive.
 */
export async function openArchiveWith(
  scanner: Scanner | undefined,
  paths: string | readonly string[],
  { index, ...rest }: ArchiveOptions,
): Promise<Archive> {
  const roots = [paths].flat();
  if (roots.length === 0 || roots.some((root) => typeof root !== 'string' || !root))
    throw new OptionError('archive', 'a path, or a list of paths');
  const alone = roots.find(isIndexFolder);
  if (alone && scanner && roots.length === 1) return openIndexAlone(resolve(alone));
  if (alone) {
    const reason = 'it is an index, which only filter can read, and only by itself';
    throw new ArchiveError('not-an-archive', { path: alone, reason });
  }
  const leftOut: string[] = [];
  const files = roots.flatMap((root) =>
    filesUnder([root], leftOut).flatMap((file) => {
      const path = resolve(file.path);
      return isIndexFile(path) ? [] : { ...file, path, time: timeOfFolder(path, resolve(root)) };
    }),
  );
  const named = files.filter(({ isNamed }) => isNamed);
  for (const { path } of named) {
    const { kind } = await formOf(path);
    if (!kind) {
      const isUtf16 = isUnmarkedUtf16((await startOf(path)).text);
      const reason = `it is ${isUtf16 ? UNMARKED_UTF_16 : 'not WARC, JSON Lines or Parquet'}`;
      throw new ArchiveError('not-an-archive', { path, reason });
    }
    // It says why a file cannot be read. One in a folder is only counted as damaged.
    if (kind === 'parquet') await openParquet(path);
  }

  const root = resolve(roots[0] as string);
  const opening = { ...rest, scanner };
  const isLarge = files.reduce((sum, { size }) => sum + size, 0) > LARGE;
  let archive: Archive;
  if (index) archive = await indexOnDisk(files, resolve(index), opening);
  else if (index === false || !isLarge) archive = await inMemory(files, opening);
  else {
    archive = await indexOnDisk(files, await defaultIndexFolder(root), opening).catch((error) => {
      if (error instanceof MissingPeerError) return inMemory(files, opening, error);
      throw error;
    });
  }

  // Hidden files and marks such as _SUCCESS are no loss.
  const mayHoldAnswers = (path: string): boolean =>
    basename(path).startsWith('_') && (!!kindByName(path) || statSync(path).isDirectory());
  archive.skipped.push(...leftOut.filter(mayHoldAnswers));
  const useless = named.find(({ path }) => archive.skipped.includes(path));
  if (
    !useless ||
    /^wa(?:rc|cz)$/.test((await formOf(useless.path)).kind ?? '') ||
    useless.size === 0
  )
    return archive;
  await archive.close();
  // Its rows may look sound, and a fault in the gzip is then what to report.
  for await (const _ of namingFailures(useless.path, unpacked(readChunks(useless.path))));
  const reason = tableFault((await startOf(useless.path)).text);
  throw new ArchiveError('not-an-archive', { path: useless.path, reason });
}

export const AN_INDEX = [
  'a folder or false',
  (value: unknown) => value === false || A_STRING[1](value),
] as const;

/**
 * Opens stored robots.txt answers: WARC, JSON Lines or Parquet, a folder of files named by host, or
 * a folder of those. Close it when you are done.
 */
export async function openArchive(
  paths: string | readonly string[],
  options: ArchiveOptions = {},
): Promise<Archive> {
  checkOptions(options, { index: AN_INDEX, onProgress: A_FUNCTION, signal: A_SIGNAL });
  return openArchiveWith(undefined, paths, options);
}

/** In another thread, the archive whose `shared` this is. It serves while that one stays open. */
export async function attachArchive(shared: SharedArchive): Promise<Archive> {
  const { index } = shared;
  const own = typeof index === 'string' ? await DiskIndex.open(index, true) : memoryIndex(index);
  return new Archive(shared, own, false);
}

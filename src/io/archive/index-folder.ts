// The folder of an index on disk. It knows the archive's files by their content, so it still fits
// when they are moved or touched; and it lists them, so a copy of it can stand for the archive.

import {
  closeSync,
  constants,
  type Dirent,
  fdatasyncSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
} from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { fileError, replaceFile, withLock } from '../files/index.ts';
import { Archive, shareFiles } from './archive.ts';
import {
  buildIndex,
  type FileToIndex,
  type IndexingOptions,
  type ListedFile,
  unread,
} from './build.ts';
import type { IndexedFile } from './captures.ts';
import { openCopies } from './copies.ts';
import { DATABASE_NAME, DiskIndex, INDEX_VERSION, loadLmdb } from './disk-index.ts';
import { ArchiveError } from './errors.ts';
import { contextOf, digestOfFile } from './files.ts';

/** It is there only while the index is whole. */
interface Manifest {
  /** Of the database. lmdb crashes on one that was copied in part. */
  size: number;
  files: IndexedFile[];
}

const MANIFEST_NAME = `index-${INDEX_VERSION}.json`;
const OWN_FILE = /(?:^|[/\\])(?:index-\d+\.(?:json|mdb(?:-lock)?)|copies-\d+)$/;
/** Checksums, notes and the marks of a finished job. */
const BESIDE_A_COPY = /^_|^readme\b|sums?(?:\.txt)?$|\.(?:sha\d+|md5|crc)$/i;

/** An index may be kept inside its archive, and is no part of it. */
export function isIndexFile(path: string): boolean {
  return OWN_FILE.test(path);
}

/** Whether a path is a folder with an index in it, and nothing that may hold answers. */
export function isIndexFolder(path: string): boolean {
  const mayHoldAnswers = (entry: Dirent): boolean =>
    !isIndexFile(entry.name) &&
    !/^(?:\.|build\b)/.test(entry.name) &&
    (entry.isDirectory() || !BESIDE_A_COPY.test(entry.name));
  try {
    const entries = readdirSync(path, { withFileTypes: true });
    return entries.some(({ name }) => isIndexFile(name)) && !entries.some(mayHoldAnswers);
  } catch {
    return false;
  }
}

function readManifest(folder: string): Manifest | undefined {
  try {
    return JSON.parse(readFileSync(join(folder, MANIFEST_NAME), 'utf8'));
  } catch {
    return undefined;
  }
}

function databaseSize(folder: string): number {
  return statSync(join(folder, DATABASE_NAME), { throwIfNoEntry: false })?.size ?? 0;
}

/** The archive that an index was last brought up to date with. Its files are not read. */
export async function openIndexAlone(folder: string): Promise<Archive> {
  const manifest = readManifest(folder);
  if (!manifest || databaseSize(folder) < manifest.size)
    throw new ArchiveError('unusable-index', { path: folder });
  const shared = { index: folder, copies: undefined, files: shareFiles(manifest.files) };
  return new Archive(shared, await DiskIndex.open(folder, true), true);
}

/** Gives each file what the index holds of it, under any name. Only files that seem new are read. */
async function recognise(
  files: ListedFile[],
  index: DiskIndex,
  signal: AbortSignal | undefined,
): Promise<FileToIndex[]> {
  const stampOf = (file: ListedFile | IndexedFile): string =>
    JSON.stringify([file.path, file.size, file.modified, file.changed]);
  const digests = new Map<string, string | undefined>();
  const states = new Map<string, IndexedFile[]>();
  for (const state of index.files()) {
    digests.set(stampOf(state), state.digest);
    const content = `${state.digest} ${state.context}`;
    // The furthest is taken first. Of two as far, that is the later, which has retired the other.
    const same = [...(states.get(content) ?? []), state];
    states.set(
      content,
      same.sort((a, b) => a.reached - b.reached),
    );
  }
  const sources: FileToIndex[] = [];
  for (const file of files) {
    signal?.throwIfAborted();
    const { path, modified, changed } = file;
    const digest = digests.get(stampOf(file)) ?? (await digestOfFile(file, signal));
    const known = states.get(`${digest} ${contextOf(file)}`)?.pop();
    const state = { ...(known ?? unread(file, index)), path, modified, changed, digest };
    if (!known || stampOf(known) !== stampOf(file))
      index.add(state, { keys: [], places: [], damaged: 0 });
    sources.push({ ...file, state });
  }
  return sources;
}

/** Brings the index in a folder up to date with an archive's files, and opens it. */
export async function indexOnDisk(
  files: ListedFile[],
  folder: string,
  opening: IndexingOptions,
): Promise<Archive> {
  await loadLmdb();
  await mkdir(folder, { recursive: true }).catch((cause) => {
    throw fileError('write', folder, cause);
  });
  const update = async (lost: AbortSignal): Promise<Archive> => {
    let stored = readManifest(folder);
    if (stored && databaseSize(folder) < stored.size)
      rmSync(join(folder, DATABASE_NAME), { force: true });
    const index = await DiskIndex.open(folder, false);
    const path = join(folder, `copies-${INDEX_VERSION}`);
    // Not for appending, which would ignore the offset of a write.
    const copies = openCopies(path, constants.O_RDWR | constants.O_CREAT);
    index.beforeWrite = () => {
      lost.throwIfAborted();
      if (stored) rmSync(join(folder, MANIFEST_NAME), { force: true });
      stored = undefined;
      fdatasyncSync(copies.descriptor);
    };
    const build = async (): Promise<IndexedFile[]> => {
      const sources = await recognise(files, index, opening.signal);
      await buildIndex(sources, {
        ...opening,
        writer: index,
        copies: () => copies,
        wantsBriefs: true,
      });
      return sources.map(({ state }) => state);
    };
    try {
      const states = await build().finally(() => index.write());
      const manifest = JSON.stringify({ size: databaseSize(folder), files: states });
      if (manifest !== JSON.stringify(stored))
        await replaceFile(join(folder, MANIFEST_NAME), manifest);
      const shared = { index: folder, copies: copies.descriptor, files: shareFiles(states) };
      return new Archive(shared, index, true);
    } catch (error) {
      closeSync(copies.descriptor);
      await index.close();
      // The errors of lmdb have a number for a code.
      throw typeof Object(error).code === 'number' && !opening.signal?.aborted
        ? fileError('write', folder, error)
        : error;
    }
  };
  return withLock(join(folder, 'build'), update, { wait: true, signal: opening.signal });
}

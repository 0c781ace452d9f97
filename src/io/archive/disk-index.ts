import { existsSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Database, RootDatabase } from 'lmdb';
import { fileError, loadPeer } from '../files/index.ts';
import {
  type Brief,
  type Capture,
  type CaptureIndex,
  type Findings,
  type IndexedFile,
  type IndexWriter,
  NO_DIGEST,
  PLACE_WIDTH,
} from './captures.ts';

/**
 * In the names of the index's files, so that another layout starts afresh. It also goes up when a
 * record could get another brief, as by a new kind of line or of bot challenge.
 */
export const INDEX_VERSION = 4;
export const DATABASE_NAME = `index-${INDEX_VERSION}.mdb`;

/** Entries are written in transactions of about this many, or with about this many bytes of texts. */
const BATCH = 50_000;
const BATCH_BYTES = 32 * 1024 * 1024;
const LOCK_FILE_SIZE = 16 * 1024;
const EMPTY = new Uint8Array();

type StoredCapture = [file: number, time: number, offset: number, length: number, brief: Brief];

export function loadLmdb(): Promise<typeof import('lmdb')> {
  return loadPeer('lmdb', 'An index on disk');
}

/**
 * lmdb maps its lock file into memory before the disk has room for it, so a full disk kills the
 * process with SIGBUS. This writes the file first, and sees that lmdb's first pages fit too.
 */
function reserveLockFile(path: string): void {
  if (existsSync(path)) return;
  try {
    writeFileSync(path, Buffer.alloc(4 * LOCK_FILE_SIZE));
    truncateSync(path, LOCK_FILE_SIZE);
  } catch (error) {
    rmSync(path, { force: true });
    throw error;
  }
}

export class DiskIndex implements CaptureIndex, IndexWriter {
  readonly #root: RootDatabase;
  /** All of a key's captures are one value, since a range takes several times as long to read. */
  readonly #captures: Database<StoredCapture[], string>;
  /** Each distinct text once, by its name. */
  readonly #texts: Database<Uint8Array, string>;
  /** By number. A file is here from when it gets its number. */
  readonly #files: Database<IndexedFile, number>;
  /** As they came, since entries made of them would take far more memory. */
  #pending: { file: IndexedFile; found: Findings }[] = [];
  #waiting = 0;
  #lastWrite = Date.now();
  #nextNumber: number;
  /** Runs before a write, which may point to copies that must be on the disk first. */
  beforeWrite: () => void = () => {};

  static async open(folder: string, readOnly: boolean): Promise<DiskIndex> {
    const { open } = await loadLmdb();
    const path = join(folder, DATABASE_NAME);
    try {
      if (!readOnly) reserveLockFile(`${path}-lock`);
      return new DiskIndex(open({ path, readOnly }));
    } catch (cause) {
      throw fileError(readOnly ? 'read' : 'write', folder, cause);
    }
  }

  private constructor(root: RootDatabase) {
    this.#root = root;
    this.#captures = root.openDB({ name: 'captures' });
    this.#texts = root.openDB({
      name: 'texts',
      encoding: 'binary',
      compression: { threshold: 200 },
    });
    this.#files = root.openDB({ name: 'files' });
    const [last = -1] = this.#files.getKeys({ reverse: true, limit: 1 });
    this.#nextNumber = last + 1;
  }

  /** Every file that it has indexed, or begun to. */
  files(): Iterable<IndexedFile> {
    return this.#files.getRange().map(({ value }) => value);
  }

  newFileNumber(): number {
    return this.#nextNumber++;
  }

  add(file: IndexedFile, found: Findings): void {
    this.#pending.push({ file: { ...file }, found });
    this.#waiting += found.keys.length + 1;
    for (const { length } of found.texts?.values() ?? [])
      this.#waiting += (length * BATCH) / BATCH_BYTES;
    if (this.#waiting >= BATCH || Date.now() - this.#lastWrite > 2000) this.write();
  }

  write(): void {
    if (this.#pending.length === 0) return;
    const pending = this.#pending;
    this.#pending = [];
    this.#waiting = 0;
    this.beforeWrite();
    this.#root.transactionSync(() => {
      const byKey = new Map<string, StoredCapture[]>();
      for (const { file, found } of pending) {
        found.keys.forEach((key, at) => {
          const captures = byKey.get(key) ?? this.#captures.get(key) ?? [];
          const [time = 0, offset = 0, length = 0] = found.places.slice(
            at * PLACE_WIDTH,
            at * PLACE_WIDTH + 3,
          );
          captures.push([file.number, time, offset, length, found.briefs?.[at] as Brief]);
          byKey.set(key, captures);
        });
        for (const [name, text] of found.texts ?? [])
          if (!this.#texts.doesExist(name)) this.#texts.putSync(name, text);
        this.#files.putSync(file.number, file);
      }
      for (const [key, captures] of byKey) this.#captures.putSync(key, captures);
    });
    this.#lastWrite = Date.now();
  }

  get(key: string): Capture[] {
    const captures: Capture[] = [];
    for (const [file, time, offset, length, brief] of this.#captures.get(key) ?? [])
      captures.push({ time, file, offset, length, digest: NO_DIGEST, brief });
    return captures;
  }

  textNamed(name: string): Uint8Array {
    const lent = name && this.#texts.getBinaryFast(name);
    // lmdb uses its buffer again, and only the `length` of it is the text's.
    return lent ? lent.subarray(0, lent.length) : EMPTY;
  }

  keysAfter(key: string, most: number): string[] {
    return [...this.#captures.getKeys({ start: key || ' ', exclusiveStart: true, limit: most })];
  }

  close(): Promise<void> {
    return this.#root.close();
  }
}

import { open, stat } from 'node:fs/promises';
import { type Fill, fillFrom, formOf } from '../../io/archive/index.ts';
import { fileError, readChunks, unpackedData, unpackedText } from '../../io/files/index.ts';
import { splitRow } from '../../io/tables/index.ts';
import type { RowChunk } from './chunk-work.ts';
import { FilterError } from './errors.ts';
import { type InputLayout, layoutOf } from './layout.ts';
import type { FilterSettings } from './options.ts';
import { parquetChunks } from './parquet-rows.ts';

/** Bytes that are not in a file, such as standard input. */
export interface RowStream {
  name: string;
  bytes: AsyncIterable<Uint8Array>;
}

export type RowInput = string | RowStream;

/** What comes before an input's chunks. */
export interface InputHeader {
  /** Parquet has none. */
  layout: InputLayout | undefined;
  /** A byte order mark, titles and the headings. */
  header: Buffer;
}

/** Large enough that a site has several rows in it, which are then judged together. */
const CHUNK_SIZE = 8 * 1024 * 1024;
/** The report on a dropped row may be a hundred times its size, so a chunk has no more than this. */
const MOST_EXPLAINED_ROWS = 32_768;
const LONGEST_ROW = 64 * 1024 * 1024;

/** Memory is used again and again, since it is freed late. */
export class Buffers {
  readonly #free: Buffer[] = [];
  readonly #Memory: new (
    size: number,
  ) => ArrayBufferLike;

  /** Threads copy no shared memory, but rows are slower to move within it. */
  constructor(isShared: boolean) {
    this.#Memory = isShared ? SharedArrayBuffer : ArrayBuffer;
  }

  take(size: number): Buffer {
    return (size === CHUNK_SIZE && this.#free.pop()) || Buffer.from(new this.#Memory(size));
  }

  giveBack({ buffer }: Uint8Array): void {
    if (buffer.byteLength === CHUNK_SIZE) this.#free.push(Buffer.from(buffer));
  }
}

/** Bytes unpacked, and in UTF-8 if they were in UTF-16. */
async function* plainBytes(
  file: string,
  bytes: AsyncIterable<Uint8Array>,
): AsyncGenerator<Uint8Array> {
  const rest = unpackedData(file, bytes);
  const { value: first = new Uint8Array() } = await rest.next();
  async function* all(): AsyncGenerator<Uint8Array> {
    yield first;
    yield* rest;
  }
  if ((first[0] ?? 0) < 0xfe) yield* all();
  else for await (const text of unpackedText(all())) yield Buffer.from(text);
}

/** Where the first `most` whole rows end, or all if there are fewer; 0 if there is none. */
function rowsEnd(bytes: Buffer, layout: InputLayout, most = Infinity): number {
  const hasQuotes = layout.delimiter && bytes.includes(0x22);
  if (!hasQuotes && most === Infinity) return bytes.lastIndexOf(layout.newline) + 1;
  const text = hasQuotes ? bytes.toString('latin1') : '';
  const newline = layout.newline.charCodeAt(0);
  let end = 0;
  for (let rows = 0; rows < most; rows++) {
    const next = hasQuotes
      ? splitRow(text, end, layout, false)?.end
      : bytes.indexOf(newline, end) + 1;
    if (!next) break;
    end = next;
  }
  return end;
}

function linesIn(bytes: Buffer, newline: string): number {
  const code = newline.charCodeAt(0);
  let lines = 0;
  for (let at = bytes.indexOf(code); at >= 0; at = bytes.indexOf(code, at + 1)) lines++;
  return lines;
}

export interface ChunkOptions {
  buffers: Buffers;
  settings: FilterSettings;
  /** Whether all of a row of Parquet is read, or only its URL. */
  needsRows: boolean;
  countsLines: boolean;
  onOpening(opening: InputHeader): Promise<void>;
  /** The bytes of the input that have been read since the last call, as they lie on the disk. */
  onRead(bytes: number): void;
}

async function* textChunks(
  file: string,
  fill: Fill,
  reading: ChunkOptions,
  readsAhead = false,
): AsyncGenerator<RowChunk> {
  const { buffers } = reading;
  let ahead: ReturnType<Fill> | undefined;
  let layout: InputLayout | undefined;
  let buffer = buffers.take(CHUNK_SIZE);
  for (let held = 0, firstLine = 1, isLast = false; !isLast; ) {
    while (held < buffer.length && !isLast) {
      const added = await (ahead ?? fill(buffer.subarray(held)));
      ahead = undefined;
      held += added;
      isLast = added === 0;
    }
    let bytes = buffer.subarray(0, held);
    if (held > 0 && !layout && (isLast || bytes.includes(10) || bytes.includes(13))) {
      const found = layoutOf(bytes, file, reading.settings);
      layout = found.layout;
      const header = Buffer.from(bytes.subarray(0, found.start));
      await reading.onOpening({ layout, header });
      firstLine += linesIn(header, layout.newline);
      bytes = bytes.subarray(found.start);
    }
    const end = isLast ? bytes.length : layout ? rowsEnd(bytes, layout) : 0;
    const rest = bytes.length - end;
    if (rest >= LONGEST_ROW) throw new FilterError('row-too-long', { file });
    const next = isLast ? buffer : buffers.take(Math.max(CHUNK_SIZE, rest * 2));
    held = bytes.copy(next, 0, end);
    if (readsAhead && !isLast) {
      ahead = Promise.resolve(fill(next.subarray(held)));
      // A failure is thrown when its turn comes.
      ahead.catch(() => {});
    }
    for (let left = bytes.subarray(0, end); layout && left.length > 0; ) {
      const size =
        (reading.countsLines && rowsEnd(left, layout, MOST_EXPLAINED_ROWS)) || left.length;
      const own = left.subarray(0, size);
      left = left.subarray(size);
      const chunk = { file, firstLine, layout, bytes: own, endsBuffer: left.length === 0 };
      if (reading.countsLines) firstLine += linesIn(own, layout.newline);
      yield chunk;
    }
    buffer = next;
  }
}

/** Cuts an input into chunks of whole rows. The cuts depend only on its bytes. */
export async function* chunksOf(input: RowInput, reading: ChunkOptions): AsyncGenerator<RowChunk> {
  const file = typeof input === 'string' ? input : input.name;
  try {
    const stats = typeof input === 'string' ? await stat(file) : undefined;
    const form = stats?.isFile() ? await formOf(file) : undefined;
    if (stats && form?.kind === 'parquet') {
      await reading.onOpening({ layout: undefined, header: Buffer.alloc(0) });
      for await (const chunk of parquetChunks(file, reading.settings, reading.needsRows)) {
        reading.onRead(stats.size * chunk.share);
        yield { ...chunk, file, firstLine: chunk.slice.start + 1 };
      }
    } else if (form && !form.isGzip && !form.isZstd && !form.isUtf16) {
      const handle = await open(file);
      const fill: Fill = async (room) => {
        const { bytesRead } = await handle.read(room, 0, room.length);
        reading.onRead(bytesRead);
        return bytesRead;
      };
      try {
        // Only a file is read ahead, since a stream that stands still would hold up the job's end.
        yield* textChunks(file, fill, reading, true);
      } finally {
        await handle.close();
      }
    } else {
      const counted = async function* (): AsyncGenerator<Uint8Array> {
        for await (const bytes of typeof input === 'string' ? readChunks(file) : input.bytes) {
          reading.onRead(bytes.length);
          yield bytes;
        }
      };
      const bytes = plainBytes(file, counted());
      try {
        yield* textChunks(file, fillFrom(bytes), reading);
      } finally {
        await bytes.return(undefined);
      }
    }
  } catch (error) {
    const isOfFile = 'syscall' in Object(error) || Object(error).name === 'GzipError';
    throw isOfFile ? fileError('read', file, error) : error;
  }
}

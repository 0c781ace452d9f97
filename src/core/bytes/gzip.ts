// What a gzip file holds, for every job and runtime. Neither zlib's gunzip nor DecompressionStream
// can be left to say: both stop, or fail, at what follows a member.
import { CodedError } from '../errors/index.ts';
import { ByteReader, type Chunks } from './reader.ts';

const MESSAGES = {
  /** All that was given is sound, except for the last `suspect` bytes. */
  'broken-gzip': (_: { suspect: number }) => 'the gzip breaks off or is corrupt',
};

/** Gzipped content breaks off, is corrupt, or has other data after it. */
export class GzipError extends CodedError<typeof MESSAGES, 'broken-gzip'> {
  override readonly name = 'GzipError';

  constructor(suspect = 0) {
    super(MESSAGES, 'broken-gzip', { suspect });
  }
}

/** Decompresses and checks one member or more, and leaves what follows in the reader. */
type MemberReader = (input: ByteReader) => AsyncIterable<Uint8Array>;

/** No text has this byte, so it tells gzip under any name, and when it is cut short. */
const GZIP_MARK = 0x1f;

export function isGzip(start: Uint8Array): boolean {
  return start[0] === GZIP_MARK;
}

/** How many NULs and line ends, which tapes and editors add, stand at an offset. */
export function paddingIn(bytes: Uint8Array, start = 0): number {
  let at = start;
  while (bytes[at] === 0 || bytes[at] === 10 || bytes[at] === 13 || bytes[at] === 32) at++;
  return at - start;
}

/** For runtimes with no zlib of their own. */
async function* readWithPako(input: ByteReader): AsyncGenerator<Uint8Array> {
  const { ZStream, zlibInflate, zlibInflateInit2, Z_NO_FLUSH, Z_STREAM_END, Z_OK, Z_BUF_ERROR } =
    await import('./pako.ts');
  const GZIP_WINDOW = 31;
  const stream = new ZStream();
  zlibInflateInit2(stream, GZIP_WINDOW);
  for (;;) {
    const [bytes, output] = [await input.peek(), new Uint8Array(65_536)];
    Object.assign(stream, { input: bytes, next_in: 0, avail_in: bytes.length });
    Object.assign(stream, { output, next_out: 0, avail_out: output.length });
    const status = zlibInflate(stream, Z_NO_FLUSH);
    input.skip(stream.next_in);
    if (status !== Z_OK && status !== Z_STREAM_END)
      throw new GzipError(status === Z_BUF_ERROR ? 0 : stream.total_out - stream.next_out);
    yield output.subarray(0, stream.next_out);
    if (status === Z_STREAM_END) return;
  }
}

const REMARK_BYTES = 4096;

const MARKUP = /^\s*<[!?/a-z]/i;
const ONE_LINE = /^[^\x00-\x08\x0a-\x1f]{0,1024}[\s\0]*$/;
/** A URL, a path, a row of JSON, a rule or a request. */
const DATA = /:\/\/|^\s*[/{]|: ?\/| HTTP\//;

/** Whether the end of a file is what a cache or a script adds: markup, or one line that holds no data. */
export function isRemark(tail: Uint8Array): boolean {
  const text = new TextDecoder().decode(tail.subarray(0, REMARK_BYTES));
  return MARKUP.test(text) || (ONE_LINE.test(text) && !DATA.test(text));
}

/**
 * Bytes, decompressed if they are gzip. Every member is read, across padding, and a remark at the
 * end is ignored. Anything else is a GzipError, which comes after the data before it.
 */
export async function* gunzip(
  chunks: Chunks,
  readMember: MemberReader = readWithPako,
): AsyncGenerator<Uint8Array> {
  const input = new ByteReader(chunks);
  try {
    if (!isGzip(await input.peek())) return yield* input.rest();
    for (let next = await input.peek(); ; next = await input.peek()) {
      if (isGzip(next)) yield* readMember(input);
      else if (paddingIn(next) > 0) input.skip(paddingIn(next));
      else break;
    }
    if (!isRemark(await input.peek(REMARK_BYTES))) throw new GzipError();
    // The source's own failure, such as a body short of its length, comes only at its end.
    // A member after the remark would be lost.
    for await (const rest of input.rest()) if (rest.includes(GZIP_MARK)) throw new GzipError();
  } finally {
    await input.close();
  }
}

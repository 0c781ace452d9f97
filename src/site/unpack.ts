import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';

/** Gzipped content breaks off or is corrupt. All before the fault has been given. */
export class GzipError extends Error {
  override readonly name = 'GzipError';
}

/** Bytes, unpacked if they are gzip. It comes under any name and type, so its first byte tells. */
export async function* unpacked(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const source = Readable.from(chunks, { highWaterMark: 1 });
  try {
    let isGzip = false;
    for await (const first of source.iterator({ destroyOnReturn: false })) {
      source.unshift(first);
      isGzip = first[0] === 0x1f;
      break;
    }
    yield* isGzip ? pipeline(source, createGunzip({ chunkSize: 65_536 }), () => {}) : source;
  } catch (error) {
    const isZlib = (error as NodeJS.ErrnoException).code?.startsWith('Z_');
    throw isZlib ? new GzipError('the gzip breaks off or is corrupt', { cause: error }) : error;
  } finally {
    source.destroy();
  }
}

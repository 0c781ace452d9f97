import { open } from 'node:fs/promises';
import {
  type LineContext,
  type LogFile,
  type LogReadOptions,
  type OpenLog,
  readRequests,
  UNREADABLE_LINES_LISTED,
} from '../../core/logs/index.ts';
import { type ByteRange, openFile } from './files.ts';

/** A file, or a run of its lines. */
export interface FilePart {
  path: string;
  /** Unpacked, by estimate. */
  size: number;
  range?: ByteRange;
  /** What the start of the file showed. It must still hold at the end of each of its parts. */
  context?: LineContext;
}

export interface PartResult {
  file: LogFile;
  lineCount: number;
  context: LineContext | undefined;
}

const SAMPLE_SIZE = 64 * 1024;
const [LINE_FEED, GZIP_START] = [0x0a, 0x1f];

async function bytesAt(path: string, position: number, size = SAMPLE_SIZE): Promise<Buffer> {
  const file = await open(path);
  const read = file.read(Buffer.allocUnsafe(size), { position }).finally(() => file.close());
  const { buffer, bytesRead } = await read;
  return buffer.subarray(0, bytesRead);
}

/** Cuts a plain file at line ends, if it can be read from any line on. */
export async function splitFile(
  whole: FilePart,
  partSize: number,
  format: LogReadOptions,
): Promise<FilePart[]> {
  const { path, size } = whole;
  const count = Math.round(size / Math.max(partSize, SAMPLE_SIZE));
  const opening = count > 1 && (await bytesAt(path, 0).catch(() => undefined));
  // UTF-16 has zeros, and a line feed's byte in other characters.
  if (!opening || opening[0] === GZIP_START || opening.includes(0)) return [whole];
  let context: LineContext | undefined;
  const sample = openFile(path, { start: 0, end: Math.max(opening.lastIndexOf(LINE_FEED), 0) });
  sample.onEnd = (reader) => (context = reader.context);
  await readRequests([sample], { add() {} }, format);
  const starts = [0];
  for (let part = 1; context && part < count; part++) {
    const position = Math.floor((size * part) / count);
    const start = position + (await bytesAt(path, position)).indexOf(LINE_FEED) + 1;
    if (start > Math.max(position, starts.at(-1) as number)) starts.push(start);
  }
  if (starts.length === 1) return [whole];
  return starts.map((start, index) => {
    const end = (starts[index + 1] ?? Number.POSITIVE_INFINITY) - 1;
    return { path, size: Math.min(end, size) - start, range: { start, end }, context };
  });
}

/** At least this many whole lines that end at an offset, or all that do. */
async function linesBefore(path: string, end: number, count: number): Promise<string> {
  const pieces: Buffer[] = [];
  let [start, lines] = [end, 0];
  while (count > 0 && lines <= count && start > 0) {
    const size = Math.min(start, 16 * SAMPLE_SIZE);
    start -= size;
    pieces.unshift(await bytesAt(path, start, size));
    lines += (pieces[0] as Buffer).toString('latin1').split('\n').length - 1;
  }
  const text = Buffer.concat(pieces).toString();
  return start > 0 ? text.slice(text.indexOf('\n') + 1) : text;
}

export function openPart({ path, range, context }: FilePart): OpenLog {
  const log = openFile(path, range);
  if (context && range?.start)
    log.onStart = async (reader) =>
      reader.resume(context, await linesBefore(path, range.start, context.linesBefore));
  return log;
}

/** One result for each file, with the line numbers of the whole. */
export function joinParts(parts: readonly PartResult[]): LogFile[] {
  const wholes: PartResult[] = [];
  for (const part of parts) {
    const whole = wholes.at(-1);
    if (whole?.file.name !== part.file.name) {
      wholes.push(part);
      continue;
    }
    const { file, lineCount } = whole;
    for (const key of [
      'lines',
      'otherLines',
      'unreadable',
      'withoutUserAgent',
      'withUnclearTime',
    ] as const)
      file[key] += part.file[key];
    const later = part.file.unreadableLines.map((line) => line + lineCount);
    file.unreadableLines = [...file.unreadableLines, ...later].slice(0, UNREADABLE_LINES_LISTED);
    file.fromCdn ||= part.file.fromCdn;
    whole.lineCount += part.lineCount;
  }
  return wholes.map(({ file }) => file);
}

import {
  A_FUNCTION,
  A_SIGNAL,
  A_STRING,
  listOf,
  OptionError,
  type OptionRule,
  type OptionRules,
} from '../options/index.ts';
import { NAMEABLE_FIELDS } from './formats/field-names.ts';
import type { FormatOptions } from './formats/line-reader.ts';
import { type LogNote, logNote } from './notes.ts';
import { type LogFile, LogReader } from './reader.ts';
import type { LoggedRequest } from './request.ts';
import { type LogContent, piecesOf, textOf } from './text.ts';

/** A log, and what to call it in the report. */
export interface NamedLog {
  name: string;
  content: LogContent;
}

/** A log that is ready to be read. `text` tells `onBytes` how many stored bytes each step took. */
export interface OpenLog {
  name: string;
  text(onBytes: (bytes: number) => void): AsyncIterable<string>;
  onStart?(reader: LogReader): Promise<void>;
  onEnd?(reader: LogReader): void;
}

export interface LogProgress {
  /** The log that is being read. */
  name: string;
  /** So far, in all logs. Bytes are counted as they are stored, so before they are unpacked. */
  lines: number;
  bytes: number;
}

export interface LogReadOptions extends FormatOptions {
  onProgress?: ((progress: LogProgress) => void) | undefined;
  signal?: AbortSignal | undefined;
}

export const LOG_READ_RULES: OptionRules<LogReadOptions> = {
  fields: [
    `an object with the log's name for any of ${NAMEABLE_FIELDS.join(', ')}`,
    (value) =>
      Object(value) === value &&
      Object.entries(value as object).every(
        ([role, name]) =>
          NAMEABLE_FIELDS.some((each) => each === role) &&
          (name === undefined || (name && typeof name === 'string')),
      ),
  ],
  logFormat: A_STRING,
  onProgress: A_FUNCTION,
  signal: A_SIGNAL,
};

/** What takes a log's requests. */
export interface RequestSink {
  add(request: LoggedRequest): void;
  /** Awaited after each piece of a log, for work that cannot be done at once. */
  settle?(): Promise<void>;
}

export async function* measured<Piece extends { length: number }>(
  pieces: AsyncIterable<Piece>,
  onBytes: (bytes: number) => void,
): AsyncGenerator<Piece> {
  for await (const piece of pieces) {
    onBytes(piece.length);
    yield piece;
  }
}

export function isNamedLog(log: unknown): log is NamedLog {
  const { name, content } = Object(log);
  const isContent =
    typeof content === 'string' ||
    ArrayBuffer.isView(content) ||
    ['stream', 'getReader', Symbol.asyncIterator].some(
      (key) => typeof content?.[key] === 'function',
    );
  return typeof name === 'string' && isContent;
}

export function checkLogs(logs: unknown, each: OptionRule): void {
  const [expected, test] = listOf(each);
  if (!test(logs)) throw new OptionError('logs', expected);
}

export function openLog({ name, content }: NamedLog): OpenLog {
  return { name, text: (onBytes) => textOf(measured(piecesOf(content), onBytes)) };
}

/** A log that cannot be read is a result. Any other error is not, and passes. */
async function* upToFailure(text: AsyncIterable<string>, file: LogFile): AsyncGenerator<string> {
  try {
    yield* text;
  } catch (error) {
    file.failure = error instanceof Error ? error.message : String(error);
  }
}

/**
 * Gives each request in logs of any format to `sink`. A log that fails is noted, and the rest are
 * still read: `readingNotes` says whether the result can be trusted.
 */
export async function readRequests(
  logs: readonly OpenLog[],
  sink: RequestSink,
  options: LogReadOptions = {},
): Promise<LogFile[]> {
  const { onProgress, signal } = options;
  const files: LogFile[] = [];
  let [earlierLines, bytes] = [0, 0];
  const onBytes = (more: number): void => {
    bytes += more;
  };
  for (const { name, text, onStart, onEnd } of logs) {
    signal?.throwIfAborted();
    const reader = new LogReader(name, (request) => sink.add(request), options);
    await onStart?.(reader);
    const step = async (): Promise<void> => {
      await sink.settle?.();
      onProgress?.({ name, lines: earlierLines + reader.file.lines, bytes });
      signal?.throwIfAborted();
    };
    for await (const piece of upToFailure(text(onBytes), reader.file)) {
      reader.push(piece);
      await step();
      if (reader.file.failure) break;
    }
    reader.end();
    onEnd?.(reader);
    await step();
    earlierLines += reader.file.lines;
    files.push(reader.file);
  }
  return files;
}

/** Real logs have a few stray lines. With a greater share left out, the totals mislead. */
const SHARE_EXCUSED = 0.05;

function fileNotes(file: LogFile): LogNote[] {
  const { name, lines, unreadable, withoutUserAgent, withUnclearTime, failure } = file;
  if (failure) return [logNote('error', 'read-failed', { name, lines, reason: failure })];
  if (unreadable === 0) return [];
  const expected = lines - file.otherLines;
  if (unreadable === expected) {
    const isMost = (amount: number): boolean => amount * 2 >= unreadable;
    const lack = isMost(withoutUserAgent)
      ? 'no-user-agent'
      : isMost(withUnclearTime) && 'unclear-time';
    return [logNote('error', lack || 'unknown-format', { name })];
  }
  // One line may be cut short in a log of any size, because it was copied while it was written.
  const isMuch = unreadable * 2 >= expected || unreadable > Math.max(1, expected * SHARE_EXCUSED);
  const data = {
    name,
    lines,
    unreadable,
    first: file.unreadableLines,
    withoutUserAgent,
    withUnclearTime,
  };
  return [logNote(isMuch ? 'error' : 'warning', 'unreadable-lines', data)];
}

/** What could not be read. A note of severity `error` means that totals would mislead. */
export function readingNotes(files: readonly LogFile[]): LogNote[] {
  if (files.some(({ lines, otherLines, failure }) => lines > otherLines || failure))
    return files.flatMap(fileNotes);
  const isEmpty = files.every(({ lines }) => lines === 0);
  return [logNote('error', 'no-requests', { names: files.map(({ name }) => name), isEmpty })];
}

import { isUnmarkedUtf16, packingOf, UNMARKED_UTF_16 } from '../content/index.ts';
import { LineSplitter } from '../lines/index.ts';
import { readCombinedLine } from './formats/combined.ts';
import { jsonDocumentStart, ObjectSplitter, OPENING } from './formats/json-document.ts';
import { type FormatOptions, LineReader } from './formats/line-reader.ts';
import { REPEATS_WITHIN } from './formats/repeats.ts';
import { endsInsideQuotes, hasOddQuotes } from './formats/table.ts';
import { TextBytes } from './formats/text-bytes.ts';
import type { LoggedRequest } from './request.ts';

/** How the reading of one log went. It holds no text of the log, which could hold secrets. */
export interface LogFile {
  name: string;
  /** Blank lines and headers are not counted. In a JSON array, each object is a line. */
  lines: number;
  /** Sound lines that are no visitor's request: a server's messages, a CDN's own subrequests. */
  otherLines: number;
  unreadable: number;
  /** The numbers of the first few. */
  unreadableLines: number[];
  /** The unreadable lines that lack only a User-Agent. */
  withoutUserAgent: number;
  /** The unreadable lines whose time can be read in two ways, or in none. */
  withUnclearTime: number;
  /** Whether a CDN wrote it, and not the site's own server. */
  fromCdn: boolean;
  /** Why the log could not be read to its end. */
  failure: string | null;
}

export interface LineContext {
  /** From the header of a W3C log. */
  fields: string | undefined;
  /** How far back a line may have the request that a later one repeats. */
  linesBefore: number;
}

/** Far above what servers accept as a request with its headers. */
const LONGEST_LINE = 1024 * 1024;
export const UNREADABLE_LINES_LISTED = 5;
const LONGEST_TITLE = 10;
const MOST_LINES_IN_ROW = 200;

/** Reads an access log from text that arrives in pieces. Each line may be in any known format. */
export class LogReader {
  readonly file: LogFile;
  readonly #take: (request: LoggedRequest) => void;
  readonly #lines: LineReader;
  #splitter: LineSplitter | ObjectSplitter | undefined;
  readonly #block = new TextBytes();
  #opening = '';
  #lineNumber = 0;
  /** The lines so far of a CSV row with line breaks in a cell. */
  #row: string[] = [];

  constructor(name: string, take: (request: LoggedRequest) => void, options: FormatOptions) {
    this.file = {
      name,
      lines: 0,
      otherLines: 0,
      unreadable: 0,
      unreadableLines: [],
      withoutUserAgent: 0,
      withUnclearTime: 0,
      fromCdn: false,
      failure: null,
    };
    this.#take = take;
    this.#lines = new LineReader(options);
  }

  /** Blank lines and headers too. */
  get lineCount(): number {
    return this.#lineNumber;
  }

  /** What the next line depends on. Undefined where a log can be read only from its start. */
  get context(): LineContext | undefined {
    const { table, records } = this.#lines;
    if (!(this.#splitter instanceof LineSplitter) || table?.isCsv || this.file.failure)
      return undefined;
    return { fields: table?.header, linesBefore: records.sawRepeats ? REPEATS_WITHIN : 0 };
  }

  /** Before the first `push` of a later part of a log: takes in whole lines, and counts none. */
  resume({ fields }: LineContext, textBefore: string): void {
    this.#splitter = new LineSplitter(LONGEST_LINE);
    if (fields !== undefined) this.#lines.read(`#Fields: ${fields}`);
    for (const line of this.#splitter.push(textBefore)) this.#lines.read(line);
  }

  push(text: string): void {
    const splitter = this.#splitter;
    if (!splitter) {
      this.#opening += text;
      if (this.#opening.length >= OPENING) this.#begin();
      return;
    }
    // Only lines that lie across two pieces need joining, unless CR ends some.
    const whole =
      splitter instanceof LineSplitter && !text.includes('\r') ? text.indexOf('\n') + 1 : 0;
    for (const line of splitter.push(text.slice(0, whole))) this.#add(line);
    for (const line of splitter.push(text.slice(whole && this.#readInPlace(text, whole))))
      this.#add(line);
  }

  /** Reads the whole lines from an offset, and gives where the rest starts. */
  #readInPlace(text: string, from: number): number {
    // The combined lines of any other log are still read, one by one.
    if (this.#lines.table || !this.#lines.expectsCombined || text[from] === '{') return from;
    const block = this.#block.load(text);
    let start = from;
    for (let end = text.indexOf('\n', start); end >= 0; end = text.indexOf('\n', start)) {
      const mayBeCombined =
        !this.#lines.table &&
        text[start] !== '{' &&
        (text[start] as string) > ' ' &&
        end - start <= LONGEST_LINE;
      const request = mayBeCombined && readCombinedLine(block, start, end);
      if (typeof request === 'object') {
        this.#lineNumber++;
        this.file.lines++;
        this.#take(request);
      } else this.#add(text.slice(start, end));
      start = end + 1;
    }
    return start;
  }

  end(): void {
    for (const line of (this.#splitter ?? this.#begin()).end()) this.#add(line);
    this.#giveUpRow();
    this.file.fromCdn = this.#lines.records.sawCdn;
  }

  #begin(): LineSplitter | ObjectSplitter {
    const text = this.#opening.replace(/^\ufeff/, '');
    const start = jsonDocumentStart(text);
    this.#splitter = new (start < 0 ? LineSplitter : ObjectSplitter)(LONGEST_LINE);
    this.#opening = '';
    const packing = packingOf(text);
    if (packing)
      this.file.failure = `it is in the ${packing} format, and only text and gzip are read. Unpack it first`;
    else if (isUnmarkedUtf16(text)) this.file.failure = `it is ${UNMARKED_UTF_16}`;
    else this.push(text.slice(Math.max(start, 0)));
    return this.#splitter;
  }

  #add(line: string): void {
    this.#lineNumber++;
    if (!this.#lines.table?.isCsv || (this.#row.length === 0 && !endsInsideQuotes(line))) {
      this.#read(line, this.#lineNumber);
      return;
    }
    const row = this.#row;
    if (row.push(line) > 1 && hasOddQuotes(line)) {
      this.#row = [];
      this.#read(row.join('\n'), this.#lineNumber - row.length + 1);
    } else if (row.length > MOST_LINES_IN_ROW) this.#giveUpRow();
  }

  /** A quote that never closes must not swallow the rows after it. */
  #giveUpRow(): void {
    for (const [index, line] of this.#row.entries())
      this.#read(line, this.#lineNumber - this.#row.length + index + 1);
    this.#row = [];
  }

  #read(line: string, number: number): void {
    const { file } = this;
    const reading = line.length > LONGEST_LINE ? 'unknown-format' : this.#lines.read(line);
    if (typeof reading === 'object') {
      file.lines++;
      this.#take(reading);
    } else if (reading === 'header') this.#dropTitle(number);
    else if (line.trim()) {
      file.lines++;
      if (reading === 'other') file.otherLines++;
      else if (file.unreadable++ < UNREADABLE_LINES_LISTED) file.unreadableLines.push(number);
      if (reading === 'no-user-agent') file.withoutUserAgent++;
      if (reading === 'unclear-time') file.withUnclearTime++;
    }
  }

  /** A few lines above an export's header are its title. */
  #dropTitle(headerLine: number): void {
    const { file } = this;
    const isTitle =
      file.lines === file.unreadable && file.withoutUserAgent + file.withUnclearTime === 0;
    if (this.#lines.table?.isCsv && headerLine <= LONGEST_TITLE && isTitle)
      Object.assign(file, { lines: 0, unreadable: 0, unreadableLines: [] });
  }
}

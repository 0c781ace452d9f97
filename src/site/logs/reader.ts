import { readCombinedLine } from './combined.ts';
import { readJsonLine } from './json-lines.ts';
import type { LoggedRequest } from './request.ts';

/** How the reading of one log went. It holds no text of the log, which could name a visitor. */
export interface LogFile {
  name: string;
  /** Blank lines are not counted. */
  lines: number;
  unreadable: number;
  /** The numbers of the first few. */
  unreadableLines: number[];
  /** The unreadable lines that lack only a User-Agent. */
  withoutUserAgent: number;
}

/** Far above what servers accept as a request with its headers. */
const LONGEST_LINE = 1024 * 1024;
const UNREADABLE_LINES_LISTED = 5;

/** Reads an access log from text that arrives in pieces. Each line may be in any known format. */
export class LogReader {
  readonly file: LogFile;
  readonly #take: (request: LoggedRequest) => void;
  #partLine = '';
  #endedInCr = false;
  #lineNumber = 0;

  constructor(name: string, take: (request: LoggedRequest) => void) {
    this.file = { name, lines: 0, unreadable: 0, unreadableLines: [], withoutUserAgent: 0 };
    this.#take = take;
  }

  push(text: string): void {
    if (!text) return;
    const lines = text.includes('\r') ? text.split(/\r\n?|\n/) : text.split('\n');
    // The LF of a CRLF that fell across two pieces ends no line.
    if (this.#endedInCr && text.startsWith('\n')) lines.shift();
    this.#endedInCr = text.endsWith('\r');
    lines[0] = this.#partLine.length > LONGEST_LINE ? this.#partLine : this.#partLine + lines[0];
    this.#partLine = lines.pop() as string;
    for (const line of lines) this.#read(line);
  }

  end(): void {
    this.#read(this.#partLine);
  }

  #read(text: string): void {
    this.#lineNumber++;
    const line = text.trimStart();
    if (!line) return;
    const { file } = this;
    file.lines++;
    const read = line.startsWith('{') ? readJsonLine : readCombinedLine;
    const request = text.length > LONGEST_LINE ? 'unknown-format' : read(line);
    if (typeof request === 'object') {
      this.#take(request);
      return;
    }
    if (file.unreadable++ < UNREADABLE_LINES_LISTED) file.unreadableLines.push(this.#lineNumber);
    if (request === 'no-user-agent') file.withoutUserAgent++;
  }
}

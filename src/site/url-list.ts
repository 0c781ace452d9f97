import Papa from 'papaparse';
import { completeAddress } from './address.ts';
import { findLayout, holdsAddress, type ListLayout, type ListOptions } from './list-layout.ts';

/** A URL or path from a list. Rows count from 1, as a spreadsheet shows them. */
export interface ListedUrl {
  row: number;
  url: string;
}

export interface BadRow {
  row: number;
  problem: string;
}

export interface ListBatch {
  urls: ListedUrl[];
  bad: BadRow[];
}

const LONGEST_LINE = 4 * 1024 * 1024;
const MOST_LINES_ABOVE_DATA = 200;
/** A quoted cell may hold line breaks; past this many, its quote was never closed. */
const MOST_LINES_IN_ROW = 200;

/**
 * Reads URLs, paths or hosts from text that arrives in pieces: one a line, or a CSV or TSV export
 * with any titles above its header. Throws where it cannot tell which column is meant.
 */
export class UrlListReader {
  readonly #options: ListOptions;
  #partLine = '';
  #lines: string[] = [];
  #layout: ListLayout | undefined;
  #parser: Papa.Parser | undefined;
  #linesAboveData = 0;
  #row = 0;

  constructor(options: ListOptions = {}) {
    this.#options = options;
  }

  push(text: string): ListBatch {
    const pending = this.#partLine + text;
    if (this.#row === 0 && /^PK\x03\x04|\0/.test(pending)) {
      throw new Error(
        'This is not a text file. Save a workbook as "CSV UTF-8", and unpack an archive first.',
      );
    }
    // A CR at the very end may be half of a CRLF.
    const lines = pending.includes('\r') ? pending.split(/\r\n|\n|\r(?!$)/) : pending.split('\n');
    this.#partLine = lines.pop() as string;
    if (this.#partLine.length > LONGEST_LINE)
      throw new Error('A line is over 4 MiB long, so this is not a list of URLs.');
    this.#lines = this.#lines.concat(lines);
    return this.#read(false);
  }

  end(): ListBatch {
    this.#lines.push(this.#partLine.replace(/\r$/, ''));
    return this.#read(true);
  }

  #settleLayout(isLast: boolean): ListLayout | undefined {
    const lines = this.#lines;
    const limit = Math.min(lines.length, MOST_LINES_ABOVE_DATA);
    while (this.#linesAboveData < limit && !holdsAddress(lines[this.#linesAboveData] as string))
      this.#linesAboveData++;
    if (this.#linesAboveData === lines.length && !isLast) return undefined;
    const layout = findLayout(
      lines.slice(0, this.#linesAboveData),
      lines[this.#linesAboveData] ?? '',
      this.#options,
    );
    this.#parser = new Papa.Parser({ delimiter: layout.delimiter ?? '\t', newline: '\n' });
    this.#lines = lines.slice(layout.skip);
    this.#row = layout.skip;
    return layout;
  }

  #read(isLast: boolean): ListBatch {
    const batch: ListBatch = { urls: [], bad: [] };
    this.#layout ??= this.#settleLayout(isLast);
    if (!this.#layout) return batch;
    const { delimiter, column } = this.#layout;
    const lines = this.#lines;
    let next = 0;
    while (next < lines.length) {
      const line = (lines[next] as string).trim();
      if (!delimiter && !line.startsWith('"')) {
        this.#row++;
        if (line && !line.startsWith('#')) this.#add(line, batch);
        next++;
        continue;
      }
      const { cells, taken } = this.#splitRow(next);
      if (!cells && next + taken === lines.length && !isLast) break;
      this.#row++;
      next += cells ? taken : 1;
      if (!cells) batch.bad.push({ row: this.#row, problem: 'a quote is not closed' });
      else if (cells.some((cell) => cell.trim())) this.#add((cells[column] ?? '').trim(), batch);
    }
    this.#lines = lines.slice(next);
    return batch;
  }

  /** Parsing row by row keeps one stray quote from swallowing the rest of the file. */
  #splitRow(first: number): { cells?: string[]; taken: number } {
    const most = Math.min(MOST_LINES_IN_ROW, this.#lines.length - first);
    let text = '';
    for (let taken = 1; taken <= most; taken++) {
      const line = this.#lines[first + taken - 1] as string;
      text = taken === 1 ? line : `${text}\n${line}`;
      if (taken > 1 && !line.includes('"')) continue;
      const { data, errors }: Papa.ParseResult<string[]> = (this.#parser as Papa.Parser).parse(
        text,
        0,
        false,
      );
      if (errors.length === 0) return { cells: data[0] ?? [], taken };
      if (errors.some(({ code }) => code === 'InvalidQuotes')) return { taken: 0 };
    }
    return { taken: most };
  }

  #add(text: string, { urls, bad }: ListBatch): void {
    const row = this.#row;
    const url = completeAddress(text);
    if (url && text.includes('\ufffd')) {
      bad.push({ row, problem: 'it has a character that is not UTF-8. Save the file as UTF-8' });
    } else if (url) {
      urls.push({ row, url });
    } else if (text !== this.#layout?.heading) {
      const problem = text
        ? `${JSON.stringify(text.slice(0, 80))} is not a URL, or a path that starts with /`
        : 'it has no URL';
      bad.push({ row, problem });
    }
  }
}

/** Reads a whole list that is already in memory. */
export function readUrlList(text: string, options?: ListOptions): ListBatch {
  const reader = new UrlListReader(options);
  const [head, tail] = [reader.push(text), reader.end()];
  return { urls: head.urls.concat(tail.urls), bad: head.bad.concat(tail.bad) };
}

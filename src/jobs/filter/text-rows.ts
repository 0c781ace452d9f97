import { addressIn, isComment, withoutComment } from '../../io/tables/index.ts';
import { csvRowAt } from './csv-rows.ts';
import { type Frame, jsonFrame, parsedRow, valueAt } from './json-rows.ts';
import type { Layout } from './layout.ts';
import type { Origins } from './origins.ts';
import { PLAIN_URL, type Rows, UrlTable } from './url-table.ts';

const NOT_ASCII = /[^\0-\x7f]/;
const BLANK_LINE = /^[\s\x1a]*$/;
const BLANK_ROW = /^[\s,;|"\x1a]*$/;
const FENCE = /^```\w*\s*$/;
const LIST_FRAME: Frame = { before: /(?:)/y, after: /\r?\n/y };
/** Text is made about this much at a time, which the garbage collector takes back at no cost. */
const STRETCH = 32 * 1024;
/** An expression keeps a stack entry for each escape, so it is not given an endless row. */
const LARGEST_FOR_FRAMES = 8 * 1024 * 1024;

function decoded(latin1: string): string {
  return NOT_ASCII.test(latin1) ? Buffer.from(latin1, 'latin1').toString() : latin1;
}

/** The URL in a cell or a line of a list. Bytes that are not UTF-8 would be judged as other bytes. */
function listedUrl(cell: string): string | undefined {
  const url = addressIn(decoded(cell));
  return url && !/[\0-\x1f\ufffd]| https?:\/\//.test(url) ? url : undefined;
}

function jsonUrl(line: string, field: readonly string[]): string | undefined {
  // JSON is as valid in Latin-1, so only a row that needs it is decoded.
  let url = valueAt(parsedRow(line), field);
  if (typeof url !== 'string' || NOT_ASCII.test(url))
    url = valueAt(parsedRow(decoded(line).replace(/^\ufeff/, '')), field);
  return typeof url === 'string' ? url : undefined;
}

/** Where a sticky expression ends, from an offset; -1 where it does not match. */
function endOf(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : -1;
}

/** Adds rows for as long as they are usual ones, and says where they stop. */
function addUsualRows(
  table: UrlTable,
  text: string,
  from: number,
  { before, after }: Frame,
): number {
  for (let start = from; ; ) {
    const urlStart = endOf(before, text, start);
    const urlEnd = urlStart < 0 ? -1 : endOf(PLAIN_URL, text, urlStart);
    const end = urlEnd < 0 ? -1 : endOf(after, text, urlEnd);
    if (end < 0) return start;
    table.addPlain(start, end, urlStart, urlEnd);
    start = end;
  }
}

/** Adds the row at an offset, unless it is blank or a comment, and says where it ends. */
function addAnyRow(table: UrlTable, text: string, start: number, layout: Layout): number {
  const csv = layout.kind === 'csv' ? csvRowAt(text, start, layout, true) : undefined;
  const end = csv?.end ?? (text.indexOf(layout.newline, start) + 1 || text.length);
  if (csv && csv.cellEnd > csv.cellStart && endOf(PLAIN_URL, text, csv.cellStart) >= csv.cellEnd) {
    table.addPlain(start, end, csv.cellStart, csv.cellEnd);
    return end;
  }
  const line = text.slice(start, end);
  if (FENCE.test(line)) return end;
  if (layout.kind === 'jsonl') {
    if (!BLANK_LINE.test(line) && !isComment(line))
      table.addOther(start, end, jsonUrl(line, layout.field));
    return end;
  }
  const cell = csv ? text.slice(csv.cellStart, csv.cellEnd) : withoutComment(line);
  const url = listedUrl(csv && text[csv.cellStart - 1] === '"' ? cell.replaceAll('""', '"') : cell);
  if (url || !(BLANK_ROW.test(line) || isComment(line))) table.addOther(start, end, url);
  return end;
}

/** Moves the kept rows to the front of the chunk, a run at a time, and gives their size. */
function gatherKept(bytes: Buffer, table: UrlTable, isDropped: Uint8Array): number {
  let size = 0;
  for (let row = 0; row < table.size; row++) {
    if (isDropped[row] === 1) continue;
    const start = table.start(row);
    while (isDropped[row + 1] === 0 && table.start(row + 1) === table.end(row)) row++;
    bytes.copyWithin(size, start, table.end(row));
    size += table.end(row) - start;
  }
  return size;
}

export function textRows(shared: Uint8Array, layout: Layout, origins: Origins): Rows {
  const bytes = Buffer.from(shared.buffer, shared.byteOffset, shared.length);
  const table = new UrlTable(origins, bytes);
  const newline = layout.newline.charCodeAt(0);
  const hasFrame = layout.kind !== 'csv' && layout.newline === '\n';
  const frame = hasFrame && (layout.kind === 'jsonl' ? jsonFrame(layout.field) : LIST_FRAME);
  // A line end inside quotes ends no row.
  const stretch = layout.kind === 'csv' && bytes.includes(0x22) ? bytes.length : STRETCH;
  for (let from = 0; from < bytes.length; ) {
    const text = table.moveTo(from, bytes.indexOf(newline, from + stretch) + 1 || bytes.length);
    for (let start = 0; start < text.length; ) {
      if (frame && text.length <= LARGEST_FOR_FRAMES)
        start = addUsualRows(table, text, start, frame);
      if (start < text.length) start = addAnyRow(table, text, start, layout);
    }
    from += text.length;
  }

  let [lines, counted] = [0, 0];
  return {
    table,
    describe(row) {
      const start = table.start(row);
      for (; counted < start; lines++) counted = bytes.indexOf(newline, counted) + 1;
      return { lines, row: bytes.toString('utf8', start, table.end(row)).replace(/\r?\n?$/, '') };
    },
    keep: (isDropped) => shared.subarray(0, gatherKept(bytes, table, isDropped)),
  };
}

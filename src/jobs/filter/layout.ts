import { isLfsPointer, isUnmarkedUtf16 } from '../../core/content/index.ts';
import {
  addressIn,
  findLayout,
  isNoRow,
  ListError,
  type RowFormat,
  SAMPLE_LINES,
} from '../../io/tables/index.ts';
import { FilterError } from './errors.ts';
import { parsedRow, urlField } from './json-rows.ts';
import type { FilterSettings } from './options.ts';
import { dateColumn, dateField } from './row-dates.ts';

/** How the rows of a text file are written. */
export interface InputLayout extends RowFormat {
  /** In JSON Lines, the path of the field with the URL. */
  field?: string[];
  /** Where a row's date is, if it is asked for: a path in JSON Lines, or else a column. */
  date?: string[] | number | undefined;
}

const SAMPLE_SIZE = 512 * 1024;
const BOM = '\xef\xbb\xbf';
const JSON_NAME = /\.(?:jsonl?|ndjson)(?:\.gz|\.zstd?)?$/i;
/** Zip, Parquet, zstd, xz, bzip2, other binary data, markup and WARC. */
const OTHER_FILES =
  /^(?:PK\x03|PAR1|\(\xb5\/\xfd|\xfd7zX|BZh\d1|\s*<[?!a-z](?!ttp)|WARC\/\d)|^[^\n]*\0/i;

/** Reads the layout from a file's first bytes. `start` is where its rows do, after any header. */
export function layoutOf(
  opening: Buffer,
  file: string,
  { column, atColumn }: Pick<FilterSettings, 'column' | 'atColumn'>,
): { layout: InputLayout; start: number } {
  // To the end of a line, however long the first ones are.
  const text = opening.toString('latin1', 0, opening.indexOf(10, SAMPLE_SIZE) + 1 || undefined);
  if (isUnmarkedUtf16(text)) throw new FilterError('utf-16', { file });
  if (text.startsWith('PAR1\x15')) throw new FilterError('parquet-stream', { file });
  if (isLfsPointer(text)) throw new FilterError('lfs-pointer', { file });
  if (OTHER_FILES.test(text)) throw new FilterError('not-rows', { file });
  const newline =
    /^[^\n]*\r[^\n]/.test(text.slice(0, 65_536)) && !/\n[^\r]*\n/.test(text) ? '\r' : '\n';
  const mark = text.startsWith(BOM) ? BOM.length : 0;
  const raw = text.slice(mark).split(newline, SAMPLE_LINES);
  const lines = raw.map((line) => Buffer.from(line, 'latin1').toString().replace(/\r$/, ''));

  const objects = lines.filter((line) => /^\s*\{/.test(line));
  const rows = objects.map(parsedRow).filter(Boolean);
  const filled = lines.filter((line) => line.trim());
  // Lines that only start with a brace may be code in a quoted cell.
  const likeJson = objects[0] === filled[0] ? objects : rows;
  const isNamedJson = rows.length > 0 && JSON_NAME.test(file);
  if (isNamedJson || (likeJson.length * 2 >= filled.length && likeJson.length > 0)) {
    if (rows.length === 0) throw new FilterError('not-rows', { file });
    const field = urlField(rows, column, file);
    const date = atColumn ? dateField(rows, atColumn, file) : undefined;
    return {
      layout: { delimiter: undefined, newline, column: 0, headings: [], field, date },
      start: mark,
    };
  }
  // A download that failed leaves a message under the shard's name.
  const isMessage = JSON_NAME.test(file) && !filled.every(isNoRow) && !filled.some(addressIn);
  if (isMessage || /^\s*(?:\{|\[\s*["{])/.test(lines.slice(0, 2).join('')))
    throw new FilterError('not-rows', { file });

  try {
    const found = findLayout(lines, {
      name: file.replace(/\.zstd?$/i, ''),
      column: column ?? undefined,
    });
    // A header is passed on unjudged, so a row that may be data is not taken for one.
    const skip = found.isGuess ? Number(/^"?sep=/i.test(lines[0] ?? '')) : found.skip;
    const headings = found.isGuess ? [] : found.headings;
    const header = raw.slice(0, skip).reduce((size, line) => size + line.length + 1, mark);
    const date = atColumn ? dateColumn(headings, atColumn, file) : undefined;
    const layout = { delimiter: found.delimiter, newline, column: found.column, headings, date };
    return { layout, start: Math.min(header, opening.length) };
  } catch (error) {
    if (error instanceof ListError) error.message = `${file}: ${error.message}`;
    throw error;
  }
}

import Papa from 'papaparse';
import type { FieldDictionary } from './field-names.ts';
import { LogRecord } from './record.ts';

/** A log whose header names its columns. */
export interface LogTable {
  /** Whether a quoted cell may run over several lines. */
  readonly isCsv: boolean;
  readonly header: string;
  /** Undefined where the line is no row of this table. */
  read(line: string): LogRecord | 'other' | undefined;
}

const DELIMITERS = [',', ';', '\t', '|'];
const W3C_CELL = /"(?:[^"]|"")*"(?= |$)|\S+/g;
const LONGEST_HEADER = 20_000;
const MOST_W3C_FIELDS = 200;

function quotedCells(line: string): string[] {
  return (line.match(W3C_CELL) ?? []).map((cell) => cell.replace(/^"(.*)"$/, '$1'));
}

/** The W3C extended format of CloudFront and IIS, from what follows `#Fields:`. */
export function w3cTable(fields: string, dictionary: FieldDictionary): LogTable {
  const names = fields.trim().split(/\s+/, MOST_W3C_FIELDS);
  const isUsed = (name: string): boolean => dictionary.meaningsOf(name).length > 0;
  const all = dictionary.columnsOf(names);
  const used = dictionary.columnsOf(['', ...names.filter(isUsed)]);
  const cellsBetween = (gap: string): string =>
    names.map((name) => (isUsed(name) ? `([^${gap}]*)` : `[^${gap}]*`)).join(gap);
  // CloudFront adds columns at the end without notice, and its tabs leave no doubt about them.
  const tabbed = new RegExp(`^${cellsBetween('\t')}`);
  const spaced = new RegExp(`^${cellsBetween(' ')}$`);
  return {
    isCsv: false,
    header: fields,
    read(line) {
      const hasTabs = line.includes('\t');
      if (!hasTabs && (line.includes(' "') || line.startsWith('"'))) {
        const cells = quotedCells(line);
        return cells.length === names.length ? new LogRecord(all, cells) : undefined;
      }
      const values = hasTabs ? tabbed.exec(line) : spaced.exec(line.trimEnd());
      return values ? new LogRecord(used, values) : undefined;
    },
  };
}

/** A CSV export, if the line is its header. */
export function csvTable(header: string, dictionary: FieldDictionary): LogTable | undefined {
  if (header.length > LONGEST_HEADER) return undefined;
  for (const delimiter of DELIMITERS.filter((each) => header.includes(each))) {
    const parser = new Papa.Parser({ delimiter, newline: '\r' });
    const cellsOf = (line: string): string[] => parser.parse(line, 0, false).data[0] ?? [];
    const columns = dictionary.columnsOf(cellsOf(header));
    const { time, date, userAgent, url, wrapped } = columns;
    if (!(time || date || userAgent) || !(url || wrapped)) continue;
    const needed = Math.max(url?.[0] ?? 0, userAgent?.[0] ?? 0);
    return {
      isCsv: true,
      header,
      read(line) {
        // Exports that were joined repeat their header, and spreadsheets leave empty rows.
        if (line === header || !/[^\s,;|"]/.test(line)) return 'other';
        const cells = cellsOf(line).map((cell) => cell.trim());
        return cells.length > needed ? new LogRecord(columns, cells) : undefined;
      },
    };
  }
  return undefined;
}

/** Whether a row of CSV ends inside a quoted cell. */
export function endsInsideQuotes(row: string): boolean {
  return hasOddQuotes(row) && /(?:^|[,;\t|]) ?"/.test(row);
}

export function hasOddQuotes(text: string): boolean {
  let isOdd = false;
  for (let at = text.indexOf('"'); at >= 0; at = text.indexOf('"', at + 1)) isOdd = !isOdd;
  return isOdd;
}

import Papa from 'papaparse';
import { list } from '../wording/text.ts';
import { completeAddress } from './address.ts';

/** Where a list keeps its URLs. */
export interface ListLayout {
  /** The lines that come before the data: titles and the header. */
  skip: number;
  /** Undefined for one URL a line, in which a comma or semicolon is part of the URL. */
  delimiter: string | undefined;
  column: number;
  heading: string | undefined;
}

export interface ListOptions {
  /** The file's name, whose ending may say that it is a table. */
  name?: string | undefined;
  /** The heading of the column to read, or its number from 1. */
  column?: string | undefined;
}

const DELIMITERS = ['\t', ';', ',', '|'];
/** Headings that exports give to the column of URLs, the surest first. */
const URL_HEADINGS = [
  /^(?:address|adresse|dirección|indirizzo|urls?)$/,
  /^(?:(?:page|full|landing page)[ _]?url|(?:top |landing )?pages?|loc|uri|paths?|links?)$/,
  /^(?:host(?:name)?s?|domains?|(?:web ?)?sites?|origins?)$/,
];

function cellsOf(line: string, delimiter: string): string[] {
  return (Papa.parse<string[]>(line, { delimiter }).data[0] ?? []).map((cell) => cell.trim());
}

/** The delimiter that splits a line into the most cells. */
function split(line: string): { delimiter: string | undefined; cells: string[] } {
  const splits = DELIMITERS.map((delimiter) => ({ delimiter, cells: cellsOf(line, delimiter) }));
  const best = splits.reduce((a, b) => (b.cells.length > a.cells.length ? b : a));
  return best.cells.length > 1 ? best : { delimiter: undefined, cells: best.cells };
}

function addressColumns(cells: readonly string[]): number[] {
  return cells.flatMap((cell, column) => (completeAddress(cell) ? [column] : []));
}

export function holdsAddress(line: string): boolean {
  return (
    !line.startsWith('#') &&
    DELIMITERS.some((delimiter) => addressColumns(cellsOf(line, delimiter)).length > 0)
  );
}

function byHeading(lines: readonly string[], wanted: string | undefined): ListLayout | undefined {
  const tests = wanted ? [{ test: (cell: string) => cell === wanted.toLowerCase() }] : URL_HEADINGS;
  for (let index = lines.length - 1; index >= 0; index--) {
    const { delimiter, cells } = split(lines[index] as string);
    for (const heading of tests) {
      const column = cells.findIndex((cell) => heading.test(cell.toLowerCase()));
      if (column >= 0) return { skip: index + 1, delimiter, column, heading: cells[column] };
    }
  }
  return undefined;
}

/** For a list with no heading that we know, from its first row of data. */
function byContent(
  above: readonly string[],
  first: string,
  isTable: boolean,
  chosen?: number,
): ListLayout {
  const headerAt = above.findLastIndex((line) => /[^\s,;|]/.test(line) && !line.startsWith('#'));
  const header = split(above[headerAt] ?? '');
  const own = first.includes('\t') ? '\t' : split(first).delimiter;
  const startsWithAddress = completeAddress(first.trim()) !== undefined;
  const delimiter = header.delimiter && first.includes(header.delimiter) ? header.delimiter : own;
  const hasHeader =
    headerAt >= 0 && (isTable || (delimiter !== undefined && delimiter === header.delimiter));
  const skip = hasHeader ? headerAt + 1 : 0;
  const isSplit = hasHeader
    ? header.delimiter
    : isTable || delimiter === '\t' || !startsWithAddress || chosen !== undefined;
  if (!delimiter || !isSplit) return { skip, delimiter: undefined, column: 0, heading: undefined };

  const columns = chosen === undefined ? addressColumns(cellsOf(first, delimiter)) : [chosen];
  const headings = hasHeader ? header.cells : [];
  if (columns.length > 1) {
    const names = columns.map((column) => headings[column] || column + 1);
    throw new Error(
      `Columns ${list(names)} all hold URLs. Choose one with --column, or head it "URL".`,
    );
  }
  const [column = 0] = columns;
  return { skip, delimiter, column, heading: headings[column] };
}

/** Works the layout out from the lines above the first that holds an address, and that line. */
export function findLayout(
  above: readonly string[],
  first: string,
  { name = '', column }: ListOptions,
): ListLayout {
  const isTable = /\.[ct]sv$/i.test(name);
  if (column && /^[1-9]\d*$/.test(column))
    return byContent(above, first, isTable, Number(column) - 1);
  const layout = byHeading(above, column);
  if (!layout && column) throw new Error(`No column is headed "${column}".`);
  return layout ?? byContent(above, first, isTable);
}

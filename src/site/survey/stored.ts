import Papa from 'papaparse';
import { DIALECTS } from '../../crawlers/index.ts';
import { byPurpose, noOverlaps, STATUSES, type SurveyRow } from './row.ts';

type Tree = { [key: string]: unknown };

/** Every field that a row can have, each with a value of its type. */
const FULL_ROW: SurveyRow = {
  site: '',
  status: 'found',
  http: 0,
  note: '',
  group: noOverlaps(),
  all: noOverlaps(),
  blocked: byPurpose(() => []),
  agent: '',
  dialect: 'google',
};

function isTree(value: unknown): value is Tree {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function leaves(tree: object, above: string[] = []): { path: string[]; model: unknown }[] {
  return Object.entries(tree).flatMap(([key, model]) =>
    isTree(model) ? leaves(model, [...above, key]) : { path: [...above, key], model },
  );
}

const FIELDS = leaves(FULL_ROW);

/** A column is the path of a field, such as `group.nested.ties`. */
export const COLUMNS = FIELDS.map(({ path }) => path.join('.'));

function valueAt(row: unknown, path: readonly string[]): unknown {
  return path.reduce((value, key) => (value as Tree | null | undefined)?.[key], row);
}

/** A row by column. An empty cell means "not known", so a purpose with nobody blocked says so. */
export function flatten(row: SurveyRow): Tree {
  const cells = FIELDS.map(({ path }, column) => {
    const value = valueAt(row, path);
    return [COLUMNS[column], Array.isArray(value) && value.length === 0 ? 'none' : value];
  });
  return Object.fromEntries(cells);
}

function fromCell(cell: string | undefined, model: unknown): unknown {
  // `toCsv` puts a quote before what would run as a formula.
  if (typeof model === 'string') return cell?.replace(/^'(?=\s*[=+\-@])/, '');
  if (!cell) return null;
  if (typeof model === 'number') return Number(cell);
  return cell === 'none' ? [] : cell.split(', ');
}

function unflatten(cells: readonly string[]): Tree {
  const row = structuredClone(FULL_ROW) as unknown as Tree;
  FIELDS.forEach(({ path, model }, column) => {
    (valueAt(row, path.slice(0, -1)) as Tree)[path.at(-1) as string] = fromCell(
      cells[column],
      model,
    );
  });
  for (const path of [
    ['group', 'carveOuts'],
    ['all', 'carveOuts'],
    ['blocked', 'search'],
  ])
    if (valueAt(row, path) === null) row[path[0] as string] = null;
  return row;
}

function isRow(value: unknown): value is SurveyRow {
  const row = value as SurveyRow;
  const isWellTyped = ({ path, model }: (typeof FIELDS)[number]): boolean => {
    const field = valueAt(row, path);
    if (typeof model === 'string' && path.length === 1) return typeof field === 'string';
    if (valueAt(row, path.slice(0, 1)) === null) return true;
    if (typeof model === 'number') return Number.isInteger(field);
    return Array.isArray(model) ? Array.isArray(field) : typeof field === 'string';
  };
  return (
    FIELDS.every(isWellTyped) && STATUSES.includes(row.status) && DIALECTS.includes(row.dialect)
  );
}

/** Reads a line of a survey's JSON Lines or CSV; undefined if it is not a whole row. */
export function readRow(line: string): SurveyRow | 'header' | undefined {
  let value: unknown;
  if (line.startsWith('{')) {
    try {
      value = JSON.parse(line);
    } catch {
      return undefined;
    }
  } else {
    const [cells = []] = Papa.parse<string[]>(line, { delimitersToGuess: [',', ';', '\t'] }).data;
    if (cells.join() === COLUMNS.join()) return 'header';
    value = unflatten(cells);
  }
  return isRow(value) ? value : undefined;
}

import { appendFileSync, existsSync, fstatSync, ftruncateSync, openSync, readSync } from 'node:fs';
import { toCsv } from '../../site/csv.ts';
import type { SurveyRow } from '../../site/survey/row.ts';
import { COLUMNS, flatten } from '../../site/survey/stored.ts';
import { fileError } from '../exit.ts';
import { toJson } from '../report.ts';
import { savedRows } from './saved-rows.ts';

/** Far above the longest row. */
const TAIL_BYTES = 65_536;

/** Makes the file end in a whole line, and says whether it is then empty. */
function mendEnd(file: number, isCut: boolean): boolean {
  const { size } = fstatSync(file);
  const start = Math.max(0, size - TAIL_BYTES);
  const tail = Buffer.alloc(size - start);
  readSync(file, tail, 0, tail.length, start);
  const text = tail.toString('latin1');
  if (text.includes('\0')) throw new Error('it is not UTF-8');
  if (isCut) ftruncateSync(file, start + text.trimEnd().lastIndexOf('\n') + 1);
  else if (size > 0 && !text.endsWith('\n')) appendFileSync(file, '\n');
  return fstatSync(file).size === 0;
}

/**
 * Hands over the rows that the file already holds, and gives the function that adds one. Each row
 * is one write, so a kill costs at most the row in hand. A file of anything else is left untouched.
 */
export async function openOutput(
  path: string,
  onEarlierRow: (row: SurveyRow) => Promise<void>,
): Promise<(row: SurveyRow) => void> {
  let isCut = false;
  const onCut = (): void => {
    isCut = true;
  };
  if (existsSync(path)) for await (const row of savedRows(path, onCut)) await onEarlierRow(row);

  const writing = <Result>(action: () => Result): Result => {
    try {
      return action();
    } catch (error) {
      throw fileError('write', path, error);
    }
  };
  const isCsv = /\.csv$/i.test(path);
  const file = writing(() => openSync(path, 'a+'));
  const append = (line: string): void => writing(() => appendFileSync(file, line));
  if (writing(() => mendEnd(file, isCut)) && isCsv) append(toCsv([COLUMNS]));
  return (row) => append(isCsv ? toCsv([Object.values(flatten(row))]) : `${toJson(row)}\n`);
}

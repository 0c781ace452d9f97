import {
  appendFileSync,
  closeSync,
  existsSync,
  fstatSync,
  fsyncSync,
  ftruncateSync,
  openSync,
  readFileSync,
  readSync,
  statSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { escapeControls } from '../../core/phrases/index.ts';
import type { SurveyRow } from '../../core/survey/index.ts';
import { FileError, fileError, readStart, replaceFile } from '../../io/files/index.ts';
import { toCsv } from '../../io/tables/index.ts';
import type { Handler } from '../../io/threads/index.ts';
import { BATCH, inBatches } from './batches.ts';
import { SurveyError } from './errors.ts';
import { savedRows } from './saved-rows.ts';
import { COLUMNS, FIRST_COLUMNS, flatten } from './stored.ts';

export const OUTPUT_NAME = /\.(?:jsonl|ndjson|csv)$/i;

/** Far above the longest row. */
const TAIL_BYTES = 65_536;

export interface OutputFile {
  /** One write, so a kill costs at most the rows in hand. */
  add(rows: readonly SurveyRow[]): void;
  close(): void;
}

function csvLines(rows: readonly SurveyRow[]): string {
  return toCsv(rows.map((row) => Object.values(flatten(row))));
}

function jsonLines(rows: readonly SurveyRow[]): string {
  return escapeControls(rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
}

function firstLine(path: string): string {
  return new TextDecoder()
    .decode(readStart(path, Buffer.alloc(TAIL_BYTES)))
    .split(/\r?\n/, 1)
    .join();
}

/** Makes the file end in a whole line, and says whether it is then empty. */
function mendEnd(file: number, isCut: boolean): boolean {
  const start = Math.max(0, fstatSync(file).size - TAIL_BYTES);
  const room = Buffer.alloc(TAIL_BYTES);
  const tail = room.subarray(0, readSync(file, room, 0, TAIL_BYTES, start));
  if (isCut) ftruncateSync(file, start + tail.lastIndexOf('\n') + 1);
  else if (tail.length > 0 && tail.at(-1) !== 0x0a) appendFileSync(file, '\n');
  return fstatSync(file).size === 0;
}

const isCsvName = (path: string): boolean => /\.csv$/i.test(path);

/** Writes an output again in one step, with today's columns. Each row keeps its version. */
export function rewriteOutput(
  path: string,
  isKept: (row: SurveyRow) => boolean = () => true,
): Promise<void> {
  async function* content(): AsyncGenerator<string> {
    const lines = isCsvName(path) ? csvLines : jsonLines;
    if (isCsvName(path)) yield toCsv([COLUMNS]);
    for await (const rows of inBatches(savedRows(path), BATCH)) yield lines(rows.filter(isKept));
  }
  return replaceFile(path, content());
}

/** Hands over the rows that the file already holds, and opens it for more. A file of anything else is left untouched. */
export async function openOutput(
  path: string,
  onEarlierRow: (row: SurveyRow) => Promise<void>,
): Promise<OutputFile> {
  const writing = <Result>(action: () => Result): Result => {
    try {
      return action();
    } catch (error) {
      throw fileError('write', path, error);
    }
  };
  const isCsv = isCsvName(path);
  let isCut = false;
  if (existsSync(path)) {
    if (!statSync(path).isFile()) throw new FileError('write', path, 'it is not a regular file');
    const onCut = (): void => {
      isCut = true;
    };
    for await (const row of savedRows(path, onCut)) await onEarlierRow(row);
    // A file that was saved again in another layout would be spoilt.
    const line = writing(() => firstLine(path));
    const fits = isCsv ? COLUMNS.join().startsWith(line) : '{"site":'.startsWith(line.slice(0, 8));
    if (!fits) throw new SurveyError('other-layout', { name: path });
    if (isCsv && line === FIRST_COLUMNS.join()) {
      await rewriteOutput(path);
      isCut = false;
    }
  }
  const file = writing(() => openSync(path, 'a+'));
  const append = (text: string): void => writing(() => appendFileSync(file, text));
  if (writing(() => mendEnd(file, isCut)) && isCsv) append(toCsv([COLUMNS]));
  return {
    add: (rows) => append(isCsv ? csvLines(rows) : jsonLines(rows)),
    close: () =>
      writing(() => {
        // Some file systems tell of a full disk only now.
        fsyncSync(file);
        closeSync(file);
      }),
  };
}

/** What a row says of a site's file, as far as two rows asked the same. */
function findingsOf(row: SurveyRow, other: SurveyRow): unknown[] {
  const { status, http, group, all, blocked, preferences } = row;
  if (row.version !== other.version) return [group?.carveOuts, all?.carveOuts];
  return [status, http, group, all, preferences, row.registry === other.registry && blocked];
}

/**
 * Throws if an output has a row that these stored files do not give. That takes a survey of its
 * sites, so a hidden file beside it keeps the stamp of the files that it was last checked with.
 * Gives the number of rows that stay though these files lack their sites.
 */
export async function requireSameAnswers(
  path: string,
  stamp: string,
  surveyAgain: Handler<string[], SurveyRow[]>,
): Promise<number> {
  const stampPath = join(dirname(path), `.${basename(path)}.robotwise`);
  const stored = existsSync(stampPath) ? readFileSync(stampPath, 'utf8') : undefined;
  let otherSites = 0;
  for await (const saved of inBatches(savedRows(path), BATCH)) {
    const rows = await surveyAgain(saved.map(({ site }) => site));
    const other = saved.find((row, at) => {
      const again = rows[at] as SurveyRow;
      // An output with no stamp is from a version that let one gather several inputs' sites.
      const isOtherSite =
        stored === undefined && again.status === 'absent' && row.status !== 'absent';
      if (isOtherSite) otherSites++;
      return !isOtherSite && !isDeepStrictEqual(findingsOf(row, again), findingsOf(again, row));
    });
    if (other) throw new SurveyError('other-answers', { name: path, site: other.site });
    // The first rows are always checked, since another output may have taken this one's name.
    if (stored === stamp) return 0;
    await new Promise(setImmediate);
  }
  if (otherSites === 0) await replaceFile(stampPath, stamp);
  return otherSites;
}

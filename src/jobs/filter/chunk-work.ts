// What a thread does, or the main thread where it is the only one.

import { gzipSync } from 'node:zlib';
import { escapeControls } from '../../core/phrases/index.ts';
import {
  type Archive,
  attachArchive,
  type Findings,
  openParquet,
  type ParquetTable,
  type Part,
  type SharedArchive,
  scanPart,
} from '../../io/archive/index.ts';
import type { Handler } from '../../io/threads/index.ts';
import { type Drop, judge } from './judge.ts';
import type { InputLayout } from './layout.ts';
import type { FilterSettings } from './options.ts';
import { type ParquetChunk, parquetRows } from './parquet-rows.ts';
import { SiteCache } from './sites.ts';
import type { RowCounts } from './summary.ts';
import { textRows } from './text-rows.ts';
import { type ChunkRows, UrlTable } from './url-table.ts';

/** A line of the output for dropped rows. */
export interface DroppedRow extends Drop {
  file: string;
  /** The line of the input on which the row starts; in Parquet, its number. Both count from 1. */
  at: number;
  /** The row as it was written, less its line end. */
  row: string;
}

/** Whole rows of one input: bytes, or a slice of a Parquet file. */
export type RowChunk = { file: string; firstLine: number } & (
  | { bytes: Uint8Array; layout: InputLayout; endsBuffer: boolean }
  | ParquetChunk
);

/** The kept rows, as they are or gzipped; a line for each row; or a byte for each, 1 if it is dropped. */
export type KeptForm = 'rows' | 'gzip' | 'mask' | 'flags';

export interface ChunkTask {
  chunk: RowChunk;
  archive: SharedArchive;
  wantsDropped: boolean;
  form: KeptForm;
}

export interface ChunkResult {
  /** It may be the chunk's own memory. */
  kept: Uint8Array;
  dropped: string;
  counts: RowCounts;
}

export type FilterTask = ChunkTask | Part;
export type TaskResult = ChunkResult | Findings;

/**
 * A row with a list of URLs has one verdict, so it is judged by one of them: the first that is
 * refused, or else the first of which nothing is known.
 */
async function chooseFromLists(
  table: UrlTable,
  sites: SiteCache,
  settings: FilterSettings,
): Promise<void> {
  const all = new UrlTable(sites.origins);
  for (const { urls } of table.lists) for (const url of urls) all.addField(0, 0, url);
  const { times } = table;
  if (times)
    all.times = Float64Array.from(
      table.lists.flatMap(({ row, urls }) => urls.map(() => times[row] as number)),
    );
  const judged = async (unknown: FilterSettings['unknown']): Promise<Uint8Array> =>
    (await judge(all, sites, { ...settings, unknown }, false)).isDropped;
  const [refused, doubtful] = [await judged('keep'), await judged('drop')];
  let start = 0;
  for (const { row, urls } of table.lists) {
    const firsts = [refused, doubtful].map((flags) =>
      flags.subarray(start, start + urls.length).indexOf(1),
    );
    table.copyUrl(row, all, start + (firsts.find((at) => at >= 0) ?? 0));
    start += urls.length;
  }
}

function maskOf(rows: ChunkRows, isDropped: Uint8Array, firstLine: number): Buffer {
  let lines = '';
  for (let row = 0; row < isDropped.length; row++)
    lines += `{"at":${firstLine + rows.linesBefore(row)},"keep":${isDropped[row] === 0}}\n`;
  return Buffer.from(lines);
}

/** `own` is the open archive, in the thread that opened it. */
export function startWork(
  settings: FilterSettings,
  own?: () => Archive,
): Handler<FilterTask, TaskResult> {
  let opened: Archive | undefined;
  let sites: SiteCache | undefined;
  let parquet: { file: string; table: ParquetTable } | undefined;

  async function rowsOf(chunk: RowChunk, { origins }: SiteCache): Promise<ChunkRows> {
    if ('bytes' in chunk) return textRows(chunk.bytes, chunk.layout, origins);
    if (parquet?.file !== chunk.file)
      parquet = { file: chunk.file, table: await openParquet(chunk.file) };
    return parquetRows(parquet.table, chunk, origins);
  }

  return async (task) => {
    if (!('chunk' in task)) return scanPart(task);
    const { chunk, archive, wantsDropped, form } = task;
    opened ??= own?.() ?? (await attachArchive(archive));
    if (!sites || sites.isFull) sites = new SiteCache(opened, settings);
    const rows = await rowsOf(chunk, sites);
    if (rows.table.lists.length > 0) await chooseFromLists(rows.table, sites, settings);
    const { counts, isDropped, drops } = await judge(rows.table, sites, settings, wantsDropped);
    let dropped = '';
    drops.forEach((drop, index) => {
      const at = chunk.firstLine + rows.linesBefore(index);
      const line: DroppedRow = { ...drop, file: chunk.file, at, row: rows.text(index) };
      dropped += `${JSON.stringify(line)}\n`;
    });
    let kept = isDropped;
    if (form === 'mask') kept = maskOf(rows, isDropped, chunk.firstLine);
    else if (form !== 'flags') kept = rows.keep(isDropped);
    // A gzip file may be any number of members, so each thread packs its own.
    return {
      kept: form === 'gzip' ? gzipSync(kept) : kept,
      dropped: escapeControls(dropped),
      counts,
    };
  };
}

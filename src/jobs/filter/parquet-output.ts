// DuckDB copies the kept rows. It has fewer types than Parquet, so its file is compared with the
// input afterwards: a wider type is reported, and any other change is refused.

import { dirname } from 'node:path';
import type { SchemaTree } from 'hyparquet';
import { openParquet, type ParquetTable } from '../../io/archive/index.ts';
import { FileError, loadPeer } from '../../io/files/index.ts';
import { FilterError } from './errors.ts';

/** How an output differs from its input, though no value does. */
export type SchemaChange =
  | { code: 'column-type'; column: string; from: string; to: string }
  | { code: 'metadata-left-out'; key: string };

export interface ParquetCopy {
  input: string;
  output: string;
  /** 1 or 0 for each row. */
  isDropped: Uint8Array;
  columns: string[] | null;
  threads: number;
  signal: AbortSignal | undefined;
}

export function loadDuckDb(): Promise<typeof import('@duckdb/node-api')> {
  return loadPeer('@duckdb/node-api', 'Writing Parquet');
}

/** An output's row groups have about this many bytes at most, before compression. */
const GROUP_BYTES = 32 * 1024 * 1024;
/** To keep their order, threads hold whole row groups. So one thread copies larger ones than this. */
const LARGEST_SHARED_GROUP = 128 * 1024 * 1024;
/** Metadata that lists the columns, and would be untrue of a choice of them. */
const SCHEMA_KEYS = /^(?:ARROW:schema|pandas|huggingface|geo)$|row\.metadata$|\.schema$/;
const WIDER_TYPES: [RegExp, string][] = [
  [/^(TIME(?:STAMP)?)_MILLIS/, '$1_MICROS'],
  [/^(TIME(?:STAMP)?)_\w+ \(legacy\)/, '$1_MICROS'],
  [/^FLOAT16/, 'FLOAT'],
  [/^FIXED_LEN_BYTE_ARRAY\(\d+\)/, 'BYTE_ARRAY'],
  [/^ENUM/, 'UTF8'],
  [/^BSON/, 'BYTE_ARRAY'],
  [/^INT96/, 'TIMESTAMP_NANOS'],
  [/^INT96/, 'TIMESTAMP_MICROS'],
];

const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;
const literal = (text: string): string => `'${text.replaceAll("'", "''")}'`;

/** One name for a type, in whichever of Parquet's two ways it is written. */
function typeOf({ element }: SchemaTree): string {
  const { type, type_length, converted_type: older, logical_type: logical } = element;
  if (logical?.type === 'TIME' || logical?.type === 'TIMESTAMP')
    return `${logical.type}_${logical.unit}${logical.isAdjustedToUTC ? ' UTC' : ''}`;
  if (logical?.type === 'INTEGER') return `${logical.isSigned ? '' : 'U'}INT_${logical.bitWidth}`;
  if (logical?.type === 'DECIMAL') return `DECIMAL(${logical.precision},${logical.scale})`;
  if (older === 'DECIMAL') return `DECIMAL(${element.precision},${element.scale ?? 0})`;
  if (older?.startsWith('TIME')) return `${older} (legacy)`;
  const named = older ?? logical?.type.replace('STRING', 'UTF8');
  if (type === 'FIXED_LEN_BYTE_ARRAY') return named ?? `${type}(${type_length})`;
  return named ?? String(type).replace(/^INT(32|64)$/, 'INT_$1');
}

interface ParquetField {
  column: string;
  type: string;
  isRequired: boolean;
}

/** A column's fields in order. Writers name the inner levels of lists and maps in their own ways. */
function fieldsOf(node: SchemaTree, column = node.element.name): ParquetField[] {
  const { converted_type, logical_type, repetition_type } = node.element;
  const kind = converted_type ?? logical_type?.type;
  const isRequired = repetition_type !== 'OPTIONAL';
  const [inner] = node.children;
  if (repetition_type === 'REPEATED')
    return [{ column, type: 'LIST', isRequired }, ...fieldsOf(once(node), `${column}[]`)];
  if (!inner) return [{ column, type: typeOf(node), isRequired }];
  if (kind === 'LIST') {
    const isWrapper = inner.children.length === 1 && !/^array$|_tuple$/.test(inner.element.name);
    const item = isWrapper ? (inner.children[0] as SchemaTree) : once(inner);
    return [{ column, type: 'LIST', isRequired }, ...fieldsOf(item, `${column}[]`)];
  }
  const isMap = kind?.startsWith('MAP');
  const members = (isMap ? inner : node).children.flatMap((child, at) =>
    fieldsOf(child, `${column}.${isMap ? ['key', 'value'][at] : child.element.name}`),
  );
  return [{ column, type: isMap ? 'MAP' : (kind ?? 'STRUCT'), isRequired }, ...members];
}

function once(node: SchemaTree): SchemaTree {
  return { ...node, element: { ...node.element, repetition_type: 'REQUIRED' } };
}

/** Throws where values may have changed. */
function compare(before: ParquetField[], after: ParquetField[], file: string): SchemaChange[] {
  const shown = ({ type, isRequired }: ParquetField): string =>
    isRequired ? `${type} NOT NULL` : type;
  return before.flatMap((old, at) => {
    const [{ column, type }, now] = [old, after[at]];
    const types = [type, ...WIDER_TYPES.map(([narrow, wide]) => type.replace(narrow, wide))];
    if (now?.column !== column || !types.includes(now.type))
      throw new FilterError('parquet-column', { file, column, type });
    const [from, to] = [shown(old), shown(now)];
    return from === to ? [] : { code: 'column-type', column, from, to };
  });
}

/** Spark's INT96 times fit in microseconds, and may be too far off for nanoseconds. Impala's may not fit. */
async function int96Unit(table: ParquetTable, nodes: SchemaTree[], file: string): Promise<string> {
  const names = nodes
    .filter((node) => fieldsOf(node).some(({ type }) => type === 'INT96'))
    .map(({ element }) => element.name);
  let [hasNanos, isFarOff] = [false, false];
  for await (const slice of names.length > 0 ? table.slices(names) : []) {
    const json = table.toJson(await table.read(slice, names), '');
    for (const [, year, nanos] of json.matchAll(/"([+-]?\d+)-\d\d-\d\dT[\d:]+\.\d{6}(\d{3})Z"/g)) {
      hasNanos ||= nanos !== '000';
      isFarOff ||= Number(year) < 1678 || Number(year) > 2261;
    }
  }
  if (hasNanos && isFarOff)
    throw new FilterError('parquet-column', { file, column: names.join(), type: 'INT96' });
  return hasNanos ? 'timestamp_ns' : 'timestamp';
}

/** The codec of most of the bytes, and the size of row groups. */
function storageOf({ metadata }: ParquetTable): { codec: string; rows: number; largest: number } {
  const codecs = new Map<string, number>();
  let [rows, largest, total] = [1, 0, 0];
  for (const group of metadata.row_groups) {
    let bytes = 0;
    for (const { codec, total_uncompressed_size } of group.columns.flatMap(
      (each) => each.meta_data ?? [],
    )) {
      codecs.set(codec, (codecs.get(codec) ?? 0) + Number(total_uncompressed_size));
      bytes += Number(total_uncompressed_size);
    }
    [rows, largest, total] = [
      Math.max(rows, Number(group.num_rows)),
      Math.max(largest, bytes),
      total + bytes,
    ];
  }
  const [codec = 'SNAPPY'] = [...codecs].sort((a, b) => b[1] - a[1])[0] ?? [];
  const fitting = Math.ceil((GROUP_BYTES * Number(metadata.num_rows)) / total) || 1;
  return { codec, rows: Math.min(rows, fitting, 1_000_000), largest };
}

function fieldIds({ element, children }: SchemaTree): string {
  const kind = element.converted_type ?? element.logical_type?.type;
  const isWrapped = kind === 'LIST' || kind === 'MAP';
  const inner = (isWrapped ? (children[0]?.children ?? []) : children).flatMap((child, at) => {
    const name = kind === 'LIST' ? 'element' : isWrapped ? ['key', 'value'][at] : undefined;
    const ids = fieldIds(child);
    return ids ? `${literal(name ?? child.element.name)}: ${ids}` : [];
  });
  if (element.field_id !== undefined) inner.push(`__duckdb_field_id: ${element.field_id}`);
  return inner.length > 0 ? `{${inner}}` : '';
}

/** Writes the rows that are not dropped, in order, with the input's schema, metadata and codec. */
export async function copyKeptRows(copy: ParquetCopy): Promise<SchemaChange[]> {
  const { input, output, isDropped, signal } = copy;
  const [duckdb, table] = await Promise.all([loadDuckDb(), openParquet(input)]);
  const names = [...new Set(copy.columns ?? table.columns)];
  const nodes = names.map(
    (name) => table.schema.children[table.columns.indexOf(name)] as SchemaTree,
  );
  const { codec, rows, largest } = storageOf(table);
  const unit = await int96Unit(table, nodes, input);
  // Or a name such as `part[1]` would be a pattern, and a folder `lang=en` a column.
  const path = literal(input.replace(/[*?[]/g, '[$&]'));
  const source = `read_parquet(${path}, hive_partitioning = false, int96_as = '${unit}')`;
  // Names of our own, since the file may have a column called file_row_number.
  const aliases = table.columns.map((_, at) => `c${at}`);
  // DuckDB marks a column as required if it can tell that there is no null, which varies by shard.
  // It cannot tell that this condition always holds.
  const selected = nodes.map(({ element: { name, repetition_type } }) => {
    const alias = aliases[table.columns.indexOf(name)];
    const value =
      repetition_type === 'OPTIONAL' ? `CASE WHEN random() < 2 THEN ${alias} END` : alias;
    return `${value} AS ${quoted(name)}`;
  });

  const database = await duckdb.DuckDBInstance.create(':memory:', {
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
    allow_community_extensions: 'false',
    enable_external_file_cache: 'false',
    temp_directory: dirname(output),
    threads: String(largest > LARGEST_SHARED_GROUP ? 1 : copy.threads),
  });
  const connection = await database.connect();
  const stop = (): void => connection.interrupt();
  signal?.addEventListener('abort', stop);
  const changes: SchemaChange[] = [];
  try {
    await connection.run(
      'SET enable_geoparquet_conversion = false; SET disable_parquet_prefetching = true',
    );
    const stored = await connection.runAndReadAll(
      `SELECT decode(key), hex(value) FROM parquet_kv_metadata(${path})`,
    );
    const isWhole = names.join('\0') === table.columns.join('\0');
    const metadata = (stored.getRows() as [string, string | null][]).flatMap(([key, hex]) => {
      if (isWhole || !SCHEMA_KEYS.test(key)) return `${literal(key)}: unhex('${hex ?? ''}')`;
      changes.push({ code: 'metadata-left-out', key });
      return [];
    });
    const ids = fieldIds({ ...table.schema, element: { name: '' }, children: nodes });
    const options = [
      `FORMAT parquet, COMPRESSION ${codec}, ROW_GROUP_SIZE ${rows}`,
      // As pyarrow and Arrow for Rust write it.
      codec === 'ZSTD' && 'COMPRESSION_LEVEL 1',
      metadata.length > 0 && `KV_METADATA {${metadata}}`,
      ids && `FIELD_IDS ${ids}`,
    ].filter(Boolean);
    const kept = duckdb.DuckDBBitValue.fromLengthAndPredicate(
      isDropped.length + 1,
      (row) => isDropped[row] === 0,
    );
    signal?.throwIfAborted();
    const { rowsChanged } = await connection.run(
      `COPY (SELECT ${selected} FROM ${source} t(${aliases}) WHERE get_bit($1, file_row_number::INTEGER) = 1)
       TO ${literal(output)} (${options})`,
      [kept],
      [duckdb.BIT],
    );
    if (rowsChanged !== isDropped.length - isDropped.reduce((sum, each) => sum + each, 0))
      throw new Error('it has other rows than those that were judged');
  } catch (cause) {
    signal?.throwIfAborted();
    const reason = String(Object(cause).message).split('\n')[0];
    throw new FileError(
      'read',
      input,
      `its rows could not be copied as Parquet (${reason}). A mask or JSON Lines may work`,
      cause,
    );
  } finally {
    signal?.removeEventListener('abort', stop);
    connection.closeSync();
    database.closeSync();
  }
  const fields = (columns: SchemaTree[]): ParquetField[] =>
    columns.flatMap((node) => fieldsOf(node));
  const written = await openParquet(output);
  return [...compare(fields(nodes), fields(written.schema.children), input), ...changes];
}

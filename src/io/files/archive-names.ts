// Apart from io/archive, so that a command can ask this without loading the archive's readers.
import { basename } from 'node:path';

export type ArchiveKind = 'warc' | 'jsonl' | 'parquet';

const ENDINGS: [RegExp, ArchiveKind][] = [
  [/\.warc(?:\.gz)?$/i, 'warc'],
  [/\.(?:jsonl|ndjson)(?:\.gz)?$/i, 'jsonl'],
  [/\.parquet$/i, 'parquet'],
];

export function kindByName(path: string): ArchiveKind | undefined {
  return ENDINGS.find(([ending]) => ending.test(basename(path)))?.[1];
}

export { type ArchivedAnswer, isSameAnswer } from './answers.ts';
export { Archive, type SharedArchive } from './archive.ts';
export type { IndexProgress } from './build.ts';
export type { Findings } from './captures.ts';
export { ArchiveError } from './errors.ts';
export { type FoundFile, filesUnder, isSavedTdmrep, stampOf } from './files.ts';
export type { StoredFile } from './in-force.ts';
export { isIndexFolder } from './index-folder.ts';
export { TDMREP_PATH, twinsOf } from './keys.ts';
export { formOf, isArchive } from './kinds.ts';
export {
  AN_INDEX,
  type ArchiveOptions,
  attachArchive,
  openArchive,
  openArchiveWith,
} from './open.ts';
export { openParquet, type ParquetSlice, type ParquetTable } from './parquet.ts';
export { type Fill, fillFrom } from './pieces.ts';
export { type Part, scanPart } from './scan.ts';
export { timeOf } from './table-rows.ts';
export { type ArchiveWriter, openArchiveWriter } from './writer.ts';

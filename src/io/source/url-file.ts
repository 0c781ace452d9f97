import { A_STRING, checkOptions, OptionError } from '../../core/options/index.ts';
import { unpackedText } from '../files/index.ts';
import {
  chooseSheet,
  isWorkbook,
  LARGEST_WORKBOOK,
  type ListBatch,
  type ListColumn,
  type ListOptions,
  readWorkbook,
  UrlListReader,
} from '../tables/index.ts';

export interface UrlFileOptions extends ListOptions {
  /** The sheet of a workbook, where several hold URLs. */
  sheet?: string | undefined;
}

export interface UrlFileBatch extends ListBatch {
  columns: ListColumn[];
  /** Where the file is a workbook. */
  sheet: string | undefined;
}

/** Streams the URLs of a file: a list, a CSV or TSV export, gzipped or not, an .xlsx workbook, or a zip of CSV files. */
export async function* readUrlFile(
  chunks: AsyncIterable<Uint8Array>,
  { sheet: wanted, ...options }: UrlFileOptions = {},
): AsyncGenerator<UrlFileBatch> {
  checkOptions({ sheet: wanted }, { sheet: A_STRING });
  if (typeof chunks === 'string') throw new OptionError('chunks', 'a stream of bytes, not a path');
  const workbook: Uint8Array[] = [];
  async function* unlessWorkbook(): AsyncGenerator<Uint8Array> {
    let size = 0;
    for await (const chunk of chunks) {
      if (workbook.length > 0 || (size === 0 && isWorkbook(chunk))) workbook.push(chunk);
      else yield chunk;
      size += chunk.length;
      if (workbook.length > 0 && size > LARGEST_WORKBOOK) return;
    }
  }
  const reader = new UrlListReader(options);
  let sheet: string | undefined;
  const described = (batch: ListBatch): UrlFileBatch => ({
    ...batch,
    columns: reader.columns,
    sheet,
  });
  for await (const text of unpackedText(unlessWorkbook())) yield described(reader.push(text));
  if (workbook.length > 0) {
    const { name, text } = chooseSheet(await readWorkbook(Buffer.concat(workbook)), wanted);
    sheet = name;
    yield described(reader.push(text));
  }
  yield described(reader.end());
}

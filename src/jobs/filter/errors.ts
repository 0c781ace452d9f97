import { UNMARKED_UTF_16 } from '../../core/content/index.ts';
import { CodedError } from '../../core/errors/index.ts';
import { count, list } from '../../core/phrases/index.ts';
import { didYouMean } from '../../core/spelling/index.ts';

const MESSAGES = {
  'empty-archive': ({ paths }: { paths: string[] }) =>
    `No site's robots.txt was found in ${list(paths, 3)}.`,
  'misspelt-crawler': ({ name, meant }: { name: string; meant: string }) =>
    `${name} is no known crawler. Did you mean ${meant}? If the name is right, write it as ${name}/1.0.`,
  'no-inputs': ({ paths, skipped }: { paths: string[]; skipped: string[] }) =>
    `There is no file of rows in ${list(paths, 3)}.${skipped.length > 0 ? ` Skipped: ${list(skipped, 20)}.` : ''}`,
  'not-rows': ({ file }: { file: string }) =>
    `${file} is not JSON Lines, CSV, a list of URLs or a Parquet file. Unpack it first, or turn a JSON array into a row a line.`,
  'lfs-pointer': ({ file }: { file: string }) =>
    `${file} is a Git LFS pointer, and holds no rows. Download the file itself, with git lfs pull.`,
  'utf-16': ({ file }: { file: string }) => `${file} is ${UNMARKED_UTF_16}.`,
  'no-url-field': ({
    file,
    wanted,
    fields,
  }: {
    file: string;
    wanted: string | undefined;
    fields: string[];
  }) =>
    `${file} has no field ${wanted ? `"${wanted}"` : 'that is named for a URL'}. Its fields are ${list(fields, 12) || 'none'}.${wanted ? didYouMean(wanted, fields) : ''}`,
  'no-date-field': ({ file, wanted, fields }: { file: string; wanted: string; fields: string[] }) =>
    `${file} has no field "${wanted}" to take dates from. Its named fields are ${list(fields, 12) || 'none'}.`,
  'several-columns': ({ file, fields }: { file: string; fields: string[] }) =>
    `${file} has several fields that are named for a URL: ${list(fields, 12)}.`,
  'no-such-columns': ({
    file,
    columns,
    fields,
  }: {
    file: string;
    columns: string[];
    fields: string[];
  }) => `${file} has no column ${list(columns)}. Its columns are ${list(fields, 12)}.`,
  'parquet-stream': ({ file }: { file: string }) =>
    `${file} holds Parquet, which cannot be read from a pipe, gzip or zstd. Give the .parquet file itself.`,
  'parquet-column': ({ file, column, type }: { file: string; column: string; type: string }) =>
    `${file} cannot be copied without loss: its column "${column}" (${type}) would change. Write a mask or JSON Lines, or leave the column out.`,
  'row-too-long': ({ file }: { file: string }) => `${file} has a row of over 64 MiB.`,
  /** Inputs of different kinds, or with different headers, would go to one output. */
  'mixed-inputs': ({ file, first }: { file: string; first: string }) =>
    `${file} is not laid out as ${first} is, so they cannot share one output.`,
  /** An output is an input, or a file that this job did not write for the same input. */
  'output-taken': ({ path }: { path: string }) =>
    `Cannot write ${path}: it holds other data, which would be lost.`,
  'other-settings': ({ folder, settings }: { folder: string; settings: string[] }) =>
    `The folder ${folder} was written with another value of ${list(settings.map((name) => `"${name}"`))}. Use the same settings, or a new folder.`,
  /** Outputs must be made again, and their inputs were not given. */
  'earlier-version': ({ folder, outputs }: { folder: string; outputs: string[] }) =>
    `An earlier robotwise began ${folder}, and judged rows in another way, so all its files must be made again. Also give the inputs of ${list(outputs, 3)}, or use another folder.`,
  /** The other inputs are done. */
  'inputs-failed': ({ failures }: { failures: { file: string; message: string }[] }) =>
    [
      `${count(failures.length, 'input')} could not be filtered. All others are done.`,
      ...failures.slice(0, 10).map(({ message }) => message),
    ].join('\n'),
};

type FilterErrorCode = keyof typeof MESSAGES;

export class FilterError<Code extends FilterErrorCode = FilterErrorCode> extends CodedError<
  typeof MESSAGES,
  Code
> {
  override readonly name = 'FilterError';

  constructor(code: Code, data: Parameters<(typeof MESSAGES)[Code]>[0]) {
    super(MESSAGES, code, data);
  }
}

import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { type FoundFile, filesUnder } from '../../io/archive/index.ts';
import type { RowInput } from './chunks.ts';
import { FilterError } from './errors.ts';

export interface ListedInput {
  input: RowInput;
  /** Undefined for a stream or a pipe. */
  stats: Pick<FoundFile, 'size' | 'modified' | 'changed'> | undefined;
  /** Its path within the folder that was named, or else its own name. */
  name: string;
}

/** What tools leave beside a dataset's shards. */
const NOT_ROWS =
  /^(?:(?:readme|licen[sc]e)(?:\.(?:txt|rst|html|pdf))?|dataset_infos?\.json)$|\.(?:md|crc)$/i;

function isWithin(folder: string, path: string): boolean {
  return path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** The inputs in order, with each folder's files in its place. Those under `out` are not inputs. */
export function listInputs(
  given: readonly RowInput[],
  out: string | undefined,
): { inputs: ListedInput[]; skipped: string[] } {
  const skipped: string[] = [];
  const inputs = given.flatMap((input): ListedInput[] => {
    const stats = typeof input === 'string' && statSync(input, { throwIfNoEntry: false });
    if (typeof input !== 'string' || (stats && !stats.isFile() && !stats.isDirectory()))
      return [{ input, stats: undefined, name: '' }];
    const isOutput = (path: string): boolean =>
      out !== undefined &&
      isWithin(resolve(input), resolve(out)) &&
      isWithin(resolve(out), resolve(path));
    return filesUnder([input], skipped).flatMap(({ path, isNamed, ...stats }) => {
      if (isNamed) return { input: path, stats, name: basename(path) };
      if (isOutput(path)) return [];
      if (!NOT_ROWS.test(basename(path)))
        return { input: path, stats, name: relative(input, path) };
      skipped.push(path);
      return [];
    });
  });
  return { inputs, skipped };
}

export function asJsonLines(name: string): string {
  return name.replace(/\.parquet$/i, '.jsonl');
}

/** The name of each input's output. Where names clash, all keep the folders that tell them apart. */
export function outputNames(
  inputs: readonly ListedInput[],
  asOutput: (name: string) => string,
): string[] {
  const paths = inputs.map(({ input }) => resolve(input as string));
  const short = inputs.map(({ name }) => asOutput(name));
  if (new Set(short).size === short.length) return short;
  let common = dirname(paths[0] as string);
  while (common !== dirname(common) && !paths.every((path) => isWithin(common, path)))
    common = dirname(common);
  const names = paths.map((path) => asOutput(relative(common, path)));
  const seen = new Set<string>();
  const twice = names.find((name) => seen.size === seen.add(name).size);
  if (twice) throw new FilterError('output-taken', { path: twice });
  return names;
}

/** Where a path leads through any links, though its end may not exist yet. */
export function realPath(path: string): string {
  return existsSync(path)
    ? realpathSync(path)
    : join(realPath(dirname(resolve(path))), basename(path));
}

/** Throws if an output is one of the files that are read, or is named twice. */
export function refuseOverwriting(outputs: readonly string[], read: readonly string[]): void {
  const identity = (path: string): string | undefined => {
    return !existsSync(path) || statSync(path).isFile() ? realPath(path) : undefined;
  };
  if (outputs.length === 0) return;
  const taken = new Set(read.map(identity));
  for (const path of outputs) {
    const own = identity(path);
    if (own && taken.has(own)) throw new FilterError('output-taken', { path });
    taken.add(own);
  }
}

import { createHash, hash } from 'node:crypto';
import { createReadStream, existsSync, lstatSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { FileError, fileError, kindByName, namingFailures } from '../files/index.ts';
import { UNDATED } from './captures.ts';
import { keyOfSite, TDMREP_PATH } from './keys.ts';
import { PIECE_SIZE } from './pieces.ts';

export interface FoundFile {
  path: string;
  size: number;
  modified: number;
  /** When its content or its attributes last changed. Unlike `modified`, no program can set it. */
  changed: number;
  /** The caller named it, rather than its folder. */
  isNamed: boolean;
}

/** Hidden names, and what Spark and Hadoop leave beside data. Their `_part=1` is a partition. */
const NOT_DATA = /^\.|^_[^=]*$/;

export function isSavedTdmrep(path: string): boolean {
  return path.replaceAll(sep, '/').endsWith(TDMREP_PATH);
}

/**
 * The files at or under some paths, each folder's sorted by name. `skipped` gets the files and folders
 * that were left out, except for our own indexes and drafts.
 */
export function filesUnder(paths: readonly string[], skipped: string[] = []): FoundFile[] {
  const files: FoundFile[] = [];
  const walk = (path: string, above: readonly string[]): void => {
    const isNamed = above.length === 0;
    try {
      // A link that leads nowhere is listed, so that its reader says so.
      const stats = statSync(path, { throwIfNoEntry: isNamed }) ?? lstatSync(path);
      const { size, mtimeMs: modified, ctimeMs: changed } = stats;
      const identity = `${stats.dev}:${stats.ino}`;
      if (stats.isFile() || stats.isSymbolicLink())
        files.push({ path, size, modified, changed, isNamed });
      // A link may lead back up.
      else if (stats.isDirectory() && !above.includes(identity)) {
        for (const name of readdirSync(path).sort()) {
          const inner = join(path, name === '.well-known' ? TDMREP_PATH : name);
          if (!NOT_DATA.test(name) || (isSavedTdmrep(inner) && existsSync(inner)))
            walk(inner, [...above, identity]);
          else if (!name.includes('.robotwise')) skipped.push(join(path, name));
        }
      } else if (isNamed)
        throw new FileError('read', path, 'it must be a file or a folder, not a pipe');
      else skipped.push(path);
    } catch (cause) {
      throw fileError('read', path, cause);
    }
  };
  for (const path of paths) walk(path, []);
  return files;
}

/** It reads no file. While it stays the same, so do the files; but a `touch` changes it too. */
export function stampOf(paths: readonly string[]): string {
  return hash('sha256', JSON.stringify(filesUnder(paths.map((path) => resolve(path)))));
}

export async function digestOfFile(
  { path, size }: Pick<FoundFile, 'path' | 'size'>,
  signal?: AbortSignal,
): Promise<string> {
  const digest = createHash('sha256');
  // A crawler may still add to it.
  const pieces = createReadStream(path, { end: Math.max(size - 1, 0), highWaterMark: PIECE_SIZE });
  for await (const bytes of namingFailures<Buffer>(path, pieces)) {
    digest.update(bytes.subarray(0, size));
    signal?.throwIfAborted();
  }
  return digest.digest('hex');
}

/** What a file's answers depend on beside its bytes: the site or format that it is named for, and its folder's day. */
export function contextOf({ path, isNamed, time }: FoundFile & { time: number }): string {
  return JSON.stringify([(!isNamed && keyOfSavedFile(path)) || kindByName(path), time]);
}

const AROUND_HOST = /^robots(?:\.txt)?[_-]|(?:[._-]robots)?(?:\.(?:txt|robots))?(?:\.gz)?$/gi;
const SITE_NAME =
  /^(?:(https?)(?::?[_-]+|%3A%2F%2F))?((?:[\p{L}\d_-]+\.)+(?:\p{L}[\p{L}\d-]+|\d+)|localhost)(?:(?:[_:+]|%3A)(\d+))?$/iu;
const OTHER_ENDING =
  /\.(?:json|[ct]sv|html?|xml|ya?ml|log|bak|tmp|cdxj?|paths|crc|idx|db|sqlite|pdf|wacz|zip|tar|tgz|zstd?|xz|bz2|part)$|\.(?:warc|jsonl|parquet)(?:\.gz)?\.\w+$|^readme\.|^(?:notes|changelog|licen[sc]e)\.md$/i;

/**
 * The key of the site that a saved file is named for: `shop.example`, `shop.example.txt`,
 * `http_shop.example_8080.txt` or `shop.example/robots.txt`.
 */
export function keyOfSavedFile(path: string): string | undefined {
  if (kindByName(path)) return undefined;
  const own = basename(path);
  const isTdmrep = isSavedTdmrep(path);
  const name =
    isTdmrep || /^robots\.txt(?:\.gz)?$/i.test(own)
      ? basename(resolve(path, isTdmrep ? '../..' : '..'))
      : own.replace(AROUND_HOST, '');
  const [, scheme, host, port] = (!OTHER_ENDING.test(name) && SITE_NAME.exec(name)) || [];
  const site = `${scheme ? `${scheme}://` : ''}${host}${port ? `:${port}` : ''}`;
  return host && keyOfSite(isTdmrep ? site + TDMREP_PATH : site);
}

/** Answers with no time of their own take it from the nearest folder that is named for a day. */
export function timeOfFolder(path: string, root: string): number {
  const day = dirname(path.slice(dirname(root).length))
    .split(/[/\\]/)
    .findLast((name) => /^\d{4}-\d\d-\d\d$/.test(name));
  return Date.parse(day ?? '') || UNDATED;
}

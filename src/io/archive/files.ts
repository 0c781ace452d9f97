import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { FileError, fileError, kindByName } from '../files/index.ts';
import { UNDATED } from './captures.ts';
import { keyOfSite } from './keys.ts';

export interface FoundFile {
  path: string;
  size: number;
  modified: number;
  /** The caller named it, rather than its folder. */
  isNamed: boolean;
}

function* walk(path: string, isNamed: boolean, above: readonly string[]): Generator<FoundFile> {
  let names: string[];
  let identity: string;
  try {
    const stats = statSync(path);
    if (stats.isFile()) return yield { path, size: stats.size, modified: stats.mtimeMs, isNamed };
    if (!stats.isDirectory()) {
      if (isNamed) throw new FileError('read', path, 'it must be a file or a folder, not a pipe');
      return;
    }
    identity = `${stats.dev}:${stats.ino}`;
    // A link may lead back up.
    names = above.includes(identity) ? [] : readdirSync(path).sort();
  } catch (cause) {
    throw fileError('read', path, cause);
  }
  for (const name of names)
    if (!name.startsWith('.')) yield* walk(join(path, name), false, [...above, identity]);
}

/** The files at or under some paths, each folder's sorted by name. Hidden ones are left out. */
export function filesUnder(paths: readonly string[]): FoundFile[] {
  return paths.flatMap((path) => [...walk(path, true, [])]);
}

const AROUND_HOST = /^robots(?:\.txt)?[_-]|(?:[._-]robots)?(?:\.(?:txt|robots))?(?:\.gz)?$/gi;
const SITE_NAME =
  /^(?:(https?)(?::?[_-]+|%3A%2F%2F))?((?:[\p{L}\d_-]+\.)+(?:\p{L}[\p{L}\d-]+|\d+)|localhost)(?:(?:[_:+]|%3A)(\d+))?$/iu;
const OTHER_ENDING =
  /\.(?:json|[ct]sv|html?|xml|ya?ml|log|bak|tmp|cdxj?|paths|crc|idx|db|sqlite|pdf|wacz|zip|tar|tgz|zst|xz|bz2|part)$|\.(?:warc|jsonl|parquet)(?:\.gz)?\.\w+$|^readme\.|^(?:notes|changelog|licen[sc]e)\.md$/i;

/**
 * The key of the site that a saved file is named for: `shop.example`, `shop.example.txt`,
 * `http_shop.example_8080.txt` or `shop.example/robots.txt`.
 */
export function keyOfSavedFile(path: string): string | undefined {
  if (kindByName(path)) return undefined;
  const own = basename(path);
  const name = /^robots\.txt(?:\.gz)?$/i.test(own)
    ? basename(dirname(resolve(path)))
    : own.replace(AROUND_HOST, '');
  const [, scheme, host, port] = (!OTHER_ENDING.test(name) && SITE_NAME.exec(name)) || [];
  return host && keyOfSite(`${scheme ? `${scheme}://` : ''}${host}${port ? `:${port}` : ''}`);
}

/** Answers with no time of their own take it from the nearest folder that is named for a day. */
export function timeOfFolder(path: string, root: string): number {
  const day = dirname(path.slice(dirname(root).length))
    .split(/[/\\]/)
    .findLast((name) => /^\d{4}-\d\d-\d\d$/.test(name));
  return Date.parse(day ?? '') || UNDATED;
}

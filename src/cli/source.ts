import type { Dialect } from '../core/crawlers/index.ts';
import { count, list } from '../core/phrases/index.ts';
import { fetchMeaning, fetchSentence } from '../io/robots-fetch/index.ts';
import {
  isArchiveSource,
  readSource as read,
  type Source,
  type SourceInput,
  type SourceOptions,
} from '../io/source/index.ts';
import { fileSentences } from '../wording/index.ts';
import { inputName, readChunks, refuseOwnOutput, STDIN } from './input.ts';
import { httpOptions, type NetworkOptions } from './network.ts';
import { notice, showProgress } from './output.ts';

export interface SourceFlags extends NetworkOptions {
  at?: Date | undefined;
  site?: string | undefined;
  index?: string | undefined;
  /** For a command whose own report says that a file is HTML, UTF-16 or too large. */
  reportsProblems?: boolean;
  /** For a command with several sources, of which only the archives take `at` and `site`. */
  isOneOfSeveral?: boolean;
  /** Those among which a header's site is found; by default, this source alone. */
  headerSources?: readonly string[];
  /** For a command that also takes robotwise.yaml. */
  anyText?: boolean;
  /** Whose reaction to a failed fetch is told; by default, everyone's. */
  dialects?: readonly Dialect[];
}

/** What the library takes for a path, an address or `-`. */
export function sourceInput(source: string): SourceInput {
  refuseOwnOutput(source);
  return source === STDIN ? { name: inputName(source), chunks: readChunks(source) } : source;
}

export function showIndexing({ done, total }: { done: number; total: number | null }): void {
  showProgress(() => `Indexing the archive: ${Math.floor((100 * done) / (total || 1))}%`);
}

export function noticeDamage(damaged: number, skipped: readonly string[] = []): void {
  if (skipped.length > 0) notice(`No site's answer was read from ${list(skipped, 3)}.`);
  if (damaged > 0) notice(`Skipped ${count(damaged, 'damaged record')} of the archive.`);
}

/** Says where the rules came from, and anything that keeps crawlers from reading them as meant. */
export function noticeSource(
  { name, robots, fetched, archived }: Source,
  options: SourceFlags,
): void {
  noticeDamage(archived?.damaged ?? 0, archived?.skipped);
  if (fetched) {
    const { report } = fetched;
    const when = archived?.time
      ? ` Archived on ${archived.time.toISOString().slice(0, 16).replace('T', ' at ')} UTC.`
      : '';
    const draft = robots.origin ? '' : ` Crawlers read only ${new URL('/robots.txt', report.url)}.`;
    notice(
      [fetchSentence(report) + when + draft, ...fetchMeaning(report, options.dialects)].join('\n'),
    );
  }
  if (!fetched && robots.text.trim() === '') notice(`${name} is empty, so it allows everything.`);
  if (options.reportsProblems) return;
  for (const sentence of fileSentences(robots)) notice(`${name}: ${sentence}`);
}

/** How to read a SOURCE, as the library takes it. `sources` are as for `httpOptions`. */
export function sourceOptions(
  flags: SourceFlags,
  sources: readonly string[],
): Omit<SourceOptions, 'whole' | 'dialects'> {
  const { site, at, index } = flags;
  return { site, at, index, onIndexing: showIndexing, http: httpOptions(flags, sources) };
}

/** Reads a SOURCE, with its notices. */
export async function readSource(source: string, options: SourceFlags = {}): Promise<Source> {
  const { dialects, anyText, reportsProblems: whole } = options;
  const isPlain = options.isOneOfSeveral && !(await isArchiveSource(source));
  const flags = isPlain ? { ...options, at: undefined, site: undefined } : options;
  const loaded = await read(sourceInput(source), {
    ...sourceOptions(flags, options.headerSources ?? [source]),
    dialects,
    whole,
    anyText,
  });
  noticeSource(loaded, options);
  return loaded;
}

import { statSync } from 'node:fs';
import {
  type LogSettings,
  type LogSummary,
  type NamedLog,
  settingsOf,
  sum,
  summarise,
  TALLY_RULES,
  type TalliedLogs,
  type TallyOptions,
  tallyRequests,
} from '../../core/logs/index.ts';
import {
  A_BOOLEAN,
  A_STRING,
  atLeast,
  checkOptions,
  listOf,
  type OptionRules,
} from '../../core/options/index.ts';
import { A_THREAD_COUNT, defaultThreads } from '../../io/threads/index.ts';
import { distinctLogs, openLogs } from './files.ts';
import { tallyInThreads } from './in-threads.ts';
import { type RefreshOptions, refreshRanges } from './refresh.ts';
import { type FilePart, splitFile } from './split.ts';

export interface LogsOptions extends TallyOptions, RefreshOptions {
  /** Fetch the operators' current ranges first. */
  refreshRanges?: boolean | undefined;
  /**
   * Check addresses outside the ranges by reverse and forward DNS: with the system's name servers,
   * or with these, each as `ADDRESS` or `ADDRESS:PORT`.
   */
  dns?: boolean | readonly string[] | undefined;
  /** By default one for each core, where the files are large enough. */
  threads?: number | undefined;
}

const RULES: OptionRules<LogsOptions> = {
  ...TALLY_RULES,
  refreshRanges: A_BOOLEAN,
  userAgent: A_STRING,
  allowPrivate: A_BOOLEAN,
  timeout: atLeast(1),
  dns: [
    'true, false or a list of name servers',
    (value) => A_BOOLEAN[1](value) || listOf(A_STRING)[1](value),
  ],
  threads: A_THREAD_COUNT,
};

/** To start and warm up a thread takes about as long as reading this much. */
const BYTES_A_THREAD = 100 * 1024 * 1024;
const GZIP_RATIO = 10;

function sized(path: string): FilePart {
  try {
    return { path, size: statSync(path).size * (path.endsWith('.gz') ? GZIP_RATIO : 1) };
  } catch {
    // The read that follows says what is wrong.
    return { path, size: 0 };
  }
}

async function tallyAll(
  logs: readonly (string | NamedLog)[],
  settings: LogSettings,
  { dns, threads, onProgress, signal }: LogsOptions,
): Promise<TalliedLogs> {
  // Streams cannot pass to a thread, and threads would each ask DNS the same questions.
  const files = !dns && logs.every((log) => typeof log === 'string') ? logs.map(sized) : [];
  const size = sum(files, (file) => file.size);
  const wanted = threads ?? Math.min(defaultThreads(), Math.floor(size / BYTES_A_THREAD));
  const parts: FilePart[] = [];
  for (const file of wanted > 1 ? files : [])
    parts.push(...(await splitFile(file, size / wanted, settings.format)));
  const count = Math.min(parts.length, wanted);
  const tallied =
    count > 1 && (await tallyInThreads(parts, settings, count, { onProgress, signal }));
  if (tallied) return tallied;
  const lookUp = dns
    ? (await import('./dns.ts')).confirmedHostNames(dns === true ? undefined : dns, signal)
    : undefined;
  return tallyRequests(openLogs(logs), settings, { onProgress, signal }, lookUp);
}

/**
 * Says what crawlers did, by access logs: whether they kept to robots.txt, whether they were who
 * they said, and where they went. A log is a file's path, or `{ name, content }`. One that cannot be
 * read does not throw: the summary is then not `complete`, and its notes say why.
 *
 * ```js
 * const summary = await readLogs(['access.log', 'access.log.1.gz'], { robots });
 * ```
 */
export async function readLogs(
  logs: readonly (string | NamedLog)[],
  options: LogsOptions,
): Promise<LogSummary> {
  const distinct = distinctLogs(logs);
  checkOptions(options, RULES);
  const { ranges, userAgent, allowPrivate, timeout, signal } = options;
  signal?.throwIfAborted();
  const settings = settingsOf(options);
  const fresh = options.refreshRanges
    ? await refreshRanges({ ranges, userAgent, allowPrivate, timeout, signal })
    : undefined;
  if (fresh) settings.ranges = fresh.ranges;
  const { sums, files } = await tallyAll(distinct, settings, options);
  return summarise(sums, files, settings, fresh?.notes);
}

import { Option } from 'commander';
import { requestPath, UrlError } from '../../core/engine/index.ts';
import { SEVERITIES, type Severity } from '../../core/lint/index.ts';
import { count, formatNumber, list } from '../../core/phrases/index.ts';
import { isAlert, isWebhook, type MonitorFindings, monitor } from '../../jobs/monitor/index.ts';
import { monitorReport } from '../../wording/monitor/index.ts';
import { loadConfig } from '../config.ts';
import { ANSWER_IS_NO, exitWith, hasFailed, NO_ANSWER } from '../exit.ts';
import { eventRows, MONITOR_COLUMNS } from '../monitor/rows.ts';
import { listedSites } from '../monitor/site-list.ts';
import { httpOptions } from '../network.ts';
import { collect, wholeNumber } from '../options.ts';
import {
  notice,
  OutputError,
  outputClosed,
  showProgress,
  surviveOutputFailure,
} from '../output.ts';
import { printResult, REPORT_FORMATS } from '../report.ts';
import type { SharedFlags } from '../shared-options.ts';
import { noticeDamage, showIndexing } from '../source.ts';
import type { Subcommand } from '../subcommand.ts';
import { refuseAddress } from '../survey/site-list.ts';
import { clicksOption, readClicks, urlsFromList } from '../url-input.ts';

interface Flags extends SharedFlags {
  archive: string;
  urls?: string;
  clicks?: string[];
  webhook?: string;
  minSeverity: Severity;
  homePage: boolean;
  recheck: number;
  concurrency: number;
}

/** A URL that can have no verdict is reported, and the rest still come. */
async function* soundUrls(path: string): AsyncGenerator<string> {
  for await (const { urls, reject } of urlsFromList(path)) {
    for (const entry of urls) {
      try {
        requestPath(entry.url);
        yield entry.url;
      } catch (error) {
        if (!(error instanceof UrlError)) throw error;
        reject(entry, error.message);
      }
    }
  }
}

async function print(findings: MonitorFindings, { clicks, format, webhook }: Flags): Promise<void> {
  const { changes, sites, damaged, unwatched, strayUrls } = findings;
  noticeDamage(damaged);
  if (unwatched.length > 0)
    notice(
      `The expectations of ${list(unwatched)} were not checked, because the site is not in the list.`,
    );
  if (strayUrls > 0)
    notice(
      `Ignored ${count(strayUrls, 'URL')} of ${clicks ? '--urls and --clicks' : '--urls'}, whose site is not in the list.`,
    );
  const rows = eventRows(changes, sites);
  await printResult(format, {
    rows,
    columns: clicks ? [...MONITOR_COLUMNS, 'clicks' as const] : MONITOR_COLUMNS,
    json: hasFailed() ? { ...findings, status: 'no-answer' } : findings,
    report: () => monitorReport(findings, { allSites: format === 'html' }),
  });
  // These formats have a row only for news, and the status needs a reason.
  if (format === 'csv' || format === 'jsonl')
    for (const { site, standing } of sites)
      for (const { message } of standing) notice(`${site}: ${message}`);
  // A closed pipe shows only on the next turn. The changes must not count as reported then.
  await new Promise(setImmediate);
  if (!webhook || outputClosed.reason instanceof OutputError) outputClosed.throwIfAborted();
}

async function run(sites: string, flags: Flags): Promise<void> {
  const { archive, column, urls, index, recheck, concurrency, minSeverity, homePage } = flags;
  // CI gives a secret that is not set as an empty text.
  const webhook = flags.webhook || undefined;
  if (webhook && !isWebhook(webhook)) throw new Error('The webhook must be an http or https URL.');
  refuseAddress(sites);
  // The report may go to the disk that is full, and the alerts must still be posted.
  surviveOutputFailure();
  const listed = await listedSites(sites, column);
  const result = await monitor(listed, {
    archive,
    config: await loadConfig(flags.config),
    clicks:
      flags.clicks && (await Promise.all(flags.clicks.map((path) => readClicks(path)))).flat(),
    urls: urls === undefined ? undefined : soundUrls(urls),
    webhook,
    minSeverity,
    homePage,
    recheckAfter: recheck * 1000,
    concurrency,
    index,
    http: httpOptions(
      flags,
      listed.map(({ site }) => site),
    ),
    onFindings: (findings) => print(findings, flags),
    onIndexing: showIndexing,
    onProgress: ({ fetched, total }) =>
      showProgress(() => `${formatNumber(fetched)} of ${count(total, 'site')}`),
  });
  const { waiting, failure } = result.webhook;
  if (failure) notice(`error: The webhook did not accept the post (${failure}).`);
  if (waiting > 0)
    notice(
      `${count(waiting, 'message waits', 'messages wait')} for the next run with that webhook.`,
    );
  const isSevere = result.changes.some(({ events }) =>
    events.some((each) => isAlert(each, minSeverity)),
  );
  if (result.status === 'changed' && isSevere) exitWith(ANSWER_IS_NO);
  if (result.status === 'no-answer' || failure) exitWith(NO_ANSWER);
}

export function define(command: Subcommand): void {
  command
    .argument(
      '<list>',
      'a list of hosts or URLs, a table with the columns site, name and webhook, or -',
    )
    .requiredOption('--archive <folder>', 'where the answers are recorded')
    .shared('config', 'column')
    .option('--urls <file>', 'your URLs: a change says how many become blocked or allowed')
    .addOption(clicksOption('rank alerts by the clicks blocked (repeatable)').argParser(collect))
    .addOption(
      new Option('--webhook <url>', 'post alerts there, as JSON that Slack accepts').env(
        'ROBOTWISE_WEBHOOK',
      ),
    )
    .choice(
      '--min-severity <level>',
      'post, and exit 1 for, only alerts at least this severe',
      SEVERITIES,
      'note',
    )
    .option('--no-home-page', 'do not fetch home pages to look for noindex')
    .option(
      '--recheck <seconds>',
      'the pause before an answer that differs is fetched again',
      wholeNumber(0, 3600),
      2,
    )
    .option('--concurrency <n>', 'the most fetches at once', wholeNumber(1, 1000), 64)
    .shared('index', 'userAgent', 'timeout', 'header')
    .formats(...REPORT_FORMATS)
    .examples('robotwise monitor sites.txt --archive answers --urls top-pages.csv')
    .action(run);
}

import { completeAddress } from '../../io/tables/index.ts';
import { history } from '../../jobs/monitor/index.ts';
import { historyReport } from '../../wording/monitor/index.ts';
import { exitWith, NO_ANSWER } from '../exit.ts';
import { eventRows, HISTORY_COLUMNS } from '../monitor/rows.ts';
import { collect, crawlerOptions } from '../options.ts';
import { printResult, REPORT_FORMATS } from '../report.ts';
import type { SharedFlags } from '../shared-options.ts';
import { noticeDamage, showIndexing } from '../source.ts';
import type { Subcommand } from '../subcommand.ts';

interface Flags extends SharedFlags {
  archive: string[];
}

/** An address with a page's path names that page as well as its site. */
function pageOf(site: string): string | undefined {
  const address = completeAddress(site);
  const url = URL.parse(address ?? '');
  return url && !/^\/(?:robots\.txt)?$/.test(url.pathname + url.search) ? address : undefined;
}

async function run(site: string, page: string | undefined, flags: Flags): Promise<void> {
  const { archive, index, format } = flags;
  const result = await history(site, {
    archive,
    url: page === undefined ? pageOf(site) : (completeAddress(page) ?? page),
    ...crawlerOptions(flags),
    index,
    onProgress: showIndexing,
  });
  noticeDamage(result.damaged, result.skipped);
  await printResult(format, {
    rows: eventRows(result.versions),
    columns: HISTORY_COLUMNS,
    json: result,
    report: () => historyReport(result),
  });
  if (!result.hasRules) exitWith(NO_ANSWER);
}

export function define(command: Subcommand): void {
  command
    .argument('<site>', 'a host, or the URL of a page')
    .argument('[url]', 'a URL or path of the site: say when it became blocked or allowed')
    .requiredOption('--archive <path>', 'any archive (repeatable)', collect)
    .shared('agent', 'purpose', 'dialect', 'index')
    .formats(...REPORT_FORMATS)
    .examples(
      'robotwise history shop.example --archive answers',
      'robotwise history shop.example /sale/ --archive answers --format html > history.html',
    )
    .action(run);
}

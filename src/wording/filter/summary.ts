import { count, formatNumber, list } from '../../core/phrases/index.ts';
import type { DropReason, FilterSummary } from '../../jobs/filter/index.ts';
import {
  type Block,
  type Cell,
  code,
  paragraph,
  type Report,
  section,
  table,
} from '../report/index.ts';

const REASONS: Record<DropReason, string> = {
  blocked: 'Blocked by robots.txt',
  refused: 'Use refused by a preference',
  absent: 'Site not in the archive',
  unreachable: 'Site gave no answer',
  'bad-url': 'No usable URL',
};
const HOSTS_SHOWN = 10;
/** The summary as JSON has them all. */
const FILES_SHOWN = 50;

/** Never 0% or 100% unless it is exactly so. */
function percent(part: number, whole: number): string {
  const share = (part / whole) * 100;
  if (part === 0 || part === whole) return `${share || 0}%`;
  return share < 0.1 ? '<0.1%' : share > 99.9 ? '>99.9%' : `${share.toFixed(1)}%`;
}

function method(summary: FilterSummary): Block {
  const { crawlers, undated, settings, archive, files, skipped, outputs, parquet, shards } =
    summary;
  const names = list(
    crawlers.map(({ agent }) => agent),
    12,
  );
  const uses =
    settings.uses.length > 0 ? `, and whose site does not refuse ${list(settings.uses)}` : '';
  const unchecked = Object.values(summary.keptUnknown).reduce((a, b) => a + b);
  // Hidden files may be thousands, and seldom matter.
  const isHidden = (path: string): number => Number(/[/\\]\.[^/\\]*$/.test(path));
  const unread = skipped.toSorted((a, b) => isHidden(a) - isHidden(b));
  const types = parquet.changes.flatMap((each) =>
    each.code === 'column-type' ? `${each.column} (${each.from} to ${each.to})` : [],
  );
  const keys = parquet.changes.flatMap((each) =>
    each.code === 'metadata-left-out' ? each.key : [],
  );
  const moment = settings.atColumn ? `each row's "${settings.atColumn}"` : settings.at;
  const latest = moment ? `the answers in force at ${moment}` : 'the latest answers';
  const when = settings.ever ? `every answer${moment ? ` up to ${moment}` : ''}` : latest;
  return paragraph(
    `Kept: rows that ${names} may ${crawlers.length > 1 ? 'all ' : ''}fetch${uses}${unchecked > 0 ? `, and ${count(unchecked, 'row')} that could not be checked` : ''}.`,
    `Judged by ${when} in ${list(archive.paths, 3)} (${count(archive.records, 'record')}).`,
    !!moment &&
      archive.undated > 0 &&
      `${count(archive.undated, 'record has', 'records have')} no date, and counted at every time.`,
    !!shards &&
      shards.done < shards.count &&
      `This covers only the ${formatNumber(shards.done)} of ${count(shards.count, 'shard')} that wrote to this file so far.`,
    parquet.missing !== null &&
      `Parquet was written as JSON Lines. To get Parquet, run again after: npm install ${parquet.missing}`,
    types.length > 0 &&
      `All values are kept, but these Parquet columns have another type: ${list(types, 12)}.`,
    keys.length > 0 &&
      `This Parquet metadata was not copied, because it lists all columns: ${list(keys, 12)}.`,
    undated > 0 &&
      `${count(undated, 'row has', 'rows have')} no date such as 2026-03-31, and had to pass every file that the site has had.`,
    archive.damaged > 0 && `Skipped ${count(archive.damaged, 'damaged record')} of the archive.`,
    archive.skipped > 0 && `Read no answer from ${count(archive.skipped, 'file')} of the archive.`,
    unread.length > 0 && `Skipped: ${list(unread, FILES_SHOWN)}.`,
    outputs.setAside.length > 0 &&
      `Replaced ${count(outputs.setAside.length, 'output')} of a renamed input, in another format, or of an earlier robotwise. You can delete ${list(outputs.setAside, 3)}.`,
    outputs.others.length > 0 &&
      `The folder also holds rows of other inputs, which are not counted here: ${list(outputs.others, FILES_SHOWN)}.`,
    files.total === 0 && 'This share has no input: there are more shares than files.',
    files.resumed > 0 &&
      `An earlier run had done ${formatNumber(files.resumed)} of the ${count(files.total, 'input')}, whose rows are counted too.`,
  );
}

/** What a filter did, fit for a dataset's documentation. */
export function filterReport(summary: FilterSummary): Report {
  const { read, kept, dropped, reasons, keptUnknown, crawlers, hosts, settings } = summary;
  const byReason = (counts: Partial<Record<DropReason, number>>): Cell[][] =>
    Object.entries(counts)
      .filter(([, rows]) => rows > 0)
      .map(([reason, rows]) => [REASONS[reason as DropReason], rows, percent(rows, read)]);
  const columns = settings.uses.length > 0 || reasons.refused > 0 ? 3 : 2;
  const byCrawler = crawlers
    .filter(({ blocked, refused }) => crawlers.length > 1 && blocked + refused > 0)
    .map(({ agent, blocked, refused }) => [agent, blocked, refused].slice(0, columns));
  const isUnsure = reasons.absent + reasons.unreachable + reasons['bad-url'] > read / 2;
  const note = isUnsure ? ' Nothing is known about most rows.' : '';
  const isEmpty = read === 0 && summary.files.total > 0;
  return {
    title: 'Rows filtered by robots.txt',
    conclusion: isEmpty
      ? 'The input is empty: it holds no rows.'
      : `Kept ${formatNumber(kept)} of ${count(read, 'row')} (${percent(kept, read)}), and dropped ${formatNumber(dropped)}.${note}`,
    tone: isUnsure || isEmpty ? 'warning' : 'good',
    blocks: [
      method(summary),
      table(['Dropped', 'Rows', 'Of all'], byReason(reasons)),
      table(['Kept unchecked', 'Rows', 'Of all'], byReason(keptUnknown)),
      ...section(
        'By the first crawler that a row is closed to',
        table(['Crawler', 'Blocked', 'Refused'].slice(0, columns), byCrawler),
      ),
      ...section(
        'Hosts that lost the most rows',
        table(
          ['Host', summary.hostsAreExact ? 'Rows' : 'Rows, at least'],
          hosts.slice(0, HOSTS_SHOWN).map(({ host, dropped: rows }) => [code(host), rows]),
        ),
      ),
    ],
  };
}

import { count, formatNumber, weightText } from '../../core/phrases/index.ts';
import type { Change, Diff } from '../../core/sets/index.ts';
import type { FlipCounts } from '../../jobs/compare/index.ts';
import {
  type Block,
  bullets,
  code,
  heading,
  paragraph,
  type Report,
  type Span,
  section,
  type Text,
  table,
  toned,
} from '../report/index.ts';
import {
  anyOf,
  changeCause,
  changesByCrawlers,
  diffHeadline,
  firstDifferences,
  flipCost,
  flipHeadline,
  ignoredLineSentences,
  otherDifferences,
  whom,
} from './sentences.ts';

// Nobody reads more than these, and the result itself has the rest.
const MOST_ROWS = 20_000;
const MOST_SETS = 200;
const MOST_SENTENCES = 1000;
const FEWEST_SHARING = 4;

function changeCell(change: Change['change']): Span {
  return toned(change === 'blocked' ? 'bad' : 'good', change);
}

function changeRow(change: Change): Text[] {
  return [changeCell(change.change), code(change.example), changeCause(change)];
}

/** Sites often shut out dozens of crawlers, each in a group of its own. Those share one table. */
function splitSets(result: Diff): { lone: Change[]; sets: [Change, ...Change[]][] } {
  const sets = changesByCrawlers(result);
  const lone = sets.filter(({ length }) => length === 1).flat();
  return lone.length < FEWEST_SHARING
    ? { lone: [], sets }
    : { lone, sets: sets.filter(({ length }) => length > 1) };
}

/** The changes of verdict, a table for each set of crawlers. Past `most` rows, a table counts the rest. */
export function changeBlocks(result: Diff, most: number = MOST_ROWS): Block[] {
  const { lone, sets } = splitSets(result);
  let room = MOST_ROWS;
  const rowsOf = (changes: readonly Change[], row: typeof changeRow, limit: number): Text[][] => {
    const rows = changes.slice(0, Math.max(1, Math.min(limit, room))).map(row);
    room -= rows.length;
    const more = changes.length - rows.length;
    const blanks = rows[0]?.slice(2).map(() => '') ?? [];
    return more > 0 ? [...rows, ['', `and ${formatNumber(more)} more`, ...blanks]] : rows;
  };
  const tables = sets
    .slice(0, MOST_SETS)
    .flatMap((changes): Block[] => [
      heading(`For ${whom(changes[0].agents, result.agents)}:`),
      table(['Now', 'Example', 'Because'], rowsOf(changes, changeRow, most)),
    ]);
  const rest = sets.length - MOST_SETS;
  const loneRow = (each: Change): Text[] => [whom(each.agents, result.agents), ...changeRow(each)];
  return [
    ...tables,
    paragraph(rest > 0 && `… and ${count(rest, 'more set')} of crawlers`),
    ...section(
      'For crawlers with one change each:',
      table(['Crawler', 'Now', 'Example', 'Because'], rowsOf(lone, loneRow, MOST_ROWS)),
    ),
  ];
}

function flipBlocks(counts: FlipCounts, compared: readonly string[]): Block[] {
  const worth = (weight: number | undefined, before: string): string =>
    weight === undefined || !counts.weight ? '' : before + weightText(weight, counts.weight.unit);
  const rows = counts.changes
    .slice(0, MOST_SETS)
    .flatMap(({ agents, change, urls, examples, weight, exampleWeights }) => [
      [
        changeCell(change),
        `${count(urls, 'URL')}${worth(weight, ' with ')} for ${whom(agents, compared)}`,
      ],
      ...examples.map((url, at) => ['', ['  ', code(url), worth(exampleWeights?.[at], '  ')]]),
      ...(urls > examples.length ? [['', '  …']] : []),
    ]);
  // Where any URL flips, the report's first line has the cost.
  const { checked, flipped } = counts;
  return [heading(flipHeadline(flipped ? { checked, flipped } : counts)), table([], rows)];
}

export interface DiffSubject {
  /** What to call the two files. */
  before?: string | undefined;
  after?: string | undefined;
  /** From `countFlips`. */
  urls?: FlipCounts | undefined;
}

const TONES = { equivalent: 'good', different: 'warning', undecided: 'warning' } as const;

/** What changes between two files, for a person to read. */
export function diffReport(result: Diff, { before, after, urls }: DiffSubject = {}): Report {
  const isProved = result.status === 'different' && result.undecided.length === 0;
  // With the same rules, only a preference on training can give a listed URL another verdict.
  const proof = result.sameVerdicts
    ? `${urls?.flipped ? 'No Allow or Disallow rule changes a verdict' : 'No URL becomes allowed or blocked'} for ${anyOf(result)}.`
    : `Only URLs that match the rules above become allowed or blocked, for ${anyOf(result)}.`;
  const isListedWhole = result.changes.length <= MOST_ROWS;
  return {
    title: before && after ? `From ${before} to ${after}` : 'Changes to robots.txt',
    conclusion:
      (urls?.weight && urls.flipped ? `${flipCost(urls.weight)} ` : '') + diffHeadline(result),
    tone: urls?.weight?.unit === 'clicks' && urls.weight.blocked ? 'bad' : TONES[result.status],
    blocks: [
      ...changeBlocks(result),
      ...section(
        result.changes.length > 0 ? 'Other changes:' : 'Changes:',
        bullets(firstDifferences(otherDifferences(result), MOST_SENTENCES)),
      ),
      paragraph(
        isProved && isListedWhole && splitSets(result).sets.length <= MOST_SETS && proof,
        ...ignoredLineSentences(result).map((sentence) => toned('quiet', sentence)),
      ),
      ...(urls ? flipBlocks(urls, result.agents) : []),
    ],
  };
}

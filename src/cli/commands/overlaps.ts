import type { Command } from 'commander';
import { audienceFor, partition } from '../../analysis/crawler-classes.ts';
import { type Overlap, overlapKind, overlaps, overlapsInFile } from '../../analysis/overlaps.ts';
import type { Agent } from '../../crawlers/index.ts';
import type { Robots, Rule } from '../../engine/index.ts';
import { crawlerSetText } from '../../wording/diff.ts';
import { OVERLAP_KINDS, overlapCounts } from '../../wording/overlaps.ts';
import { count, printable } from '../../wording/text.ts';
import { ruleText } from '../../wording/verdicts.ts';
import { addNetworkOptions, type NetworkOptions } from '../network.ts';
import { addCrawlerOptions, type CrawlerOptions, chooseAgents, formatOption } from '../options.ts';
import { notice, paint, writeLines } from '../output.ts';
import { type DataFormat, type Format, openRows } from '../report.ts';
import { readSource } from '../source.ts';
import { type Cell, table } from '../table.ts';

interface OverlapsOptions extends CrawlerOptions, NetworkOptions {
  allGroups?: boolean;
  crossing?: boolean;
  format: Format;
}

/** The overlaps for crawlers that obey the same rules; `agents` is empty for the whole file's. */
interface Listing {
  agents: string[];
  found: Overlap[];
}

const MOST_CROSSERS = 5;
const BATCH = 5000;

function listingsFor(robots: Robots, agents: readonly Agent[]): Listing[] {
  return partition(agents, (agent) => agent.dialect + audienceFor(robots, agent).key).map(
    (alike) => ({
      agents: alike.map(({ name }) => name),
      found: overlaps(robots, alike[0] as Agent),
    }),
  );
}

function headline({ agents, found }: Listing): string {
  const scope = agents.length > 0 ? `For ${crawlerSetText(agents)}` : 'Across all groups';
  return `${scope}: ${overlapCounts(found)}.`;
}

function pairTable(pairs: readonly Overlap[]): string[] {
  const side = ({ line, pattern, length }: Rule): Cell[] => [line, `${pattern} (${length})`];
  const rows = pairs.map(({ allow, disallow, winner, relation, example }): Cell[] => [
    ...side(allow),
    ...side(disallow),
    { text: winner, style: winner === 'disallow' ? 'red' : 'green' },
    relation,
    example,
  ]);
  const headings = ['Line', 'Allow (length)', 'Line', 'Disallow (length)'];
  return table([...headings, 'Winner', 'Relation', 'Example'], rows, '  ');
}

/** Most crossing pairs come from a few wildcard rules. */
function crossingSummary(pairs: readonly Overlap[]): string[] {
  const sides = pairs.flatMap(({ allow, disallow }) => [allow, disallow]);
  const rows = partition(sides, ({ line }) => line)
    .sort((a, b) => b.length - a.length)
    .slice(0, MOST_CROSSERS)
    .map((same): Cell[] => [(same[0] as Rule).line, ruleText(same[0] as Rule), same.length]);
  const won = pairs.filter(({ winner }) => winner === 'allow').length;
  return [
    `  Allow wins ${won} of ${count(pairs.length, 'pair')}. Add --crossing to list them.`,
    ...table(['Line', 'Rule in the most pairs', 'Pairs'], rows, '  '),
  ];
}

function sections({ found }: Listing, listsCrossing: boolean): string[] {
  return partition(found, overlapKind).flatMap((pairs) => {
    const kind = overlapKind(pairs[0] as Overlap);
    const { title, meaning } = OVERLAP_KINDS[kind];
    const body = kind === 'crossing' && !listsCrossing ? crossingSummary(pairs) : pairTable(pairs);
    return ['', `${paint('bold', title)}: ${meaning}.`, ...body];
  });
}

function flatten({
  allow,
  disallow,
  ...rest
}: Overlap & { agent: string | null }): Record<string, unknown> {
  const columns = ({ type, line, pattern, length }: Rule): object => ({
    [`${type}Line`]: line,
    [type]: pattern,
    [`${type}Length`]: length,
  });
  return { ...rest, ...columns(allow), ...columns(disallow) };
}

const COLUMNS =
  'agent allowLine allow allowLength disallowLine disallow disallowLength winner relation carveOut example';

async function printRows(format: DataFormat, listings: readonly Listing[]): Promise<void> {
  const writer = await openRows<Record<string, unknown>>(format, COLUMNS.split(' '));
  for (const { agents, found } of listings) {
    for (const agent of agents.length > 0 ? agents : [null]) {
      for (let at = 0; at < found.length; at += BATCH) {
        const rows = found.slice(at, at + BATCH).map((overlap) => ({ agent, ...overlap }));
        await writer.add(format === 'csv' ? rows.map(flatten) : rows);
      }
    }
  }
  await writer.end();
}

async function listOverlaps(source: string, options: OverlapsOptions): Promise<void> {
  const agents = chooseAgents(options);
  const { robots } = await readSource(source, options);
  const obeyed = listingsFor(robots, agents);
  const listed = options.allGroups
    ? [{ agents: [], found: overlapsInFile(robots, { dialect: agents[0].dialect }) }]
    : obeyed;
  const otherCounts = options.allGroups ? obeyed.map(headline) : [];
  if (options.format !== 'text') {
    await printRows(options.format, listed);
    if (options.allGroups) notice([...listed.map(headline), ...otherCounts].join('\n'));
    return;
  }
  const blocks = listed.map((listing) => [
    ...[headline(listing), ...otherCounts].map(printable),
    ...sections(listing, options.crossing ?? false),
  ]);
  await writeLines(blocks.flatMap((lines, index) => (index > 0 ? ['', ...lines] : lines)));
}

export function define(command: Command): void {
  command
    .description('list the Allow and Disallow rules that can match the same URL')
    .argument('<source>', 'a robots.txt file, - for standard input, or a site');
  addCrawlerOptions(command)
    .option('--all-groups', 'pair the rules of the whole file, whoever obeys them')
    .option('--crossing', 'list crossing pairs one by one')
    .addOption(formatOption());
  addNetworkOptions(command).action(listOverlaps);
}

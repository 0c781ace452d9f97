import { distinctBy } from '../collections/index.ts';
import { type AgentInput, type Dialect, resolveOneCrawler } from '../crawlers/index.ts';
import type { AgentOptions, Group, Robots } from '../engine/index.ts';
import { A_FUNCTION, checkOptions } from '../options/index.ts';
import { A_DIALECT, requireFile } from './arguments.ts';
import { Budget, UndecidedError } from './budget.ts';
import { audienceFor, type CrawlerOptions, crawlerClasses } from './crawler-classes.ts';
import { type PairVisitor, type RulePair, visitPairs } from './rule-pairs.ts';

export interface Overlap extends RulePair {
  /** It matches both. A third rule may still decide it. */
  example: string;
}

export interface OverlapOptions extends AgentOptions {
  /** Sees every pair, and says which to list. The others cost little, and have no limit. */
  filter?: ((pair: RulePair) => boolean) | undefined;
}

/**
 * In the order in which they are listed. An author writes a `tie` between two rules for the same
 * URLs, while a `crossing-tie` is two unrelated rules that happen to be equally long.
 */
const OVERLAP_KINDS = ['carve-out', 'tie', 'nested', 'crossing-tie', 'crossing'] as const;
export type OverlapKind = (typeof OVERLAP_KINDS)[number];

export function overlapKind({ carveOut, winner, relation }: RulePair): OverlapKind {
  if (carveOut) return 'carve-out';
  if (relation === 'crossing') return winner === 'tie' ? 'crossing-tie' : 'crossing';
  return winner === 'tie' ? 'tie' : 'nested';
}

/** The most pairs that are listed. The busiest real files have some tens of thousands. */
const MOST_LISTED = 1_000_000;
/** The same for their examples, which can be far longer than any real one. */
const MOST_CHARACTERS = 60_000_000;

function rank(overlap: Overlap): number {
  return OVERLAP_KINDS.indexOf(overlapKind(overlap));
}

function listOverlaps(
  groups: readonly Group[],
  dialect: Dialect,
  filter: OverlapOptions['filter'] = () => true,
): Overlap[] {
  const found: Overlap[] = [];
  const examples = new Map<string, string>();
  let characters = 0;
  // A rule that lies inside many others is the example of each of those pairs.
  const kept = (example: string, mayRecur: boolean): string => {
    const known = examples.get(example);
    if (known !== undefined) return known;
    characters += example.length;
    if (mayRecur) examples.set(example, example);
    return example;
  };
  const isWhole = visitPairs(groups, dialect, new Budget(), (pair, findExample) => {
    if (!filter(pair)) return;
    const { allow, disallow, winner, relation, carveOut } = pair;
    const example = kept(findExample(), relation !== 'crossing');
    if (found.length >= MOST_LISTED || characters > MOST_CHARACTERS)
      throw new UndecidedError(
        'There are too many pairs of rules, or too long ones, to list them all.',
      );
    found.push({ allow, disallow, winner, relation, carveOut, example });
  });
  if (!isWhole)
    throw new UndecidedError('The rules are too many or too intricate to compare in full.');
  return found.sort(
    (a, b) => rank(a) - rank(b) || a.allow.line - b.allow.line || a.disallow.line - b.disallow.line,
  );
}

const OPTIONS = { dialect: A_DIALECT, filter: A_FUNCTION };

/** The overlaps among the rules that a crawler obeys, kind by kind. */
export function overlaps(
  robots: Robots,
  agent: AgentInput = '*',
  options: OverlapOptions = {},
): Overlap[] {
  requireFile(robots);
  checkOptions(options, OPTIONS);
  const crawler = resolveOneCrawler(agent);
  const dialect = options.dialect ?? crawler.dialect;
  return listOverlaps(audienceFor(robots, crawler, dialect).groups, dialect, options.filter);
}

/** The overlaps among all of a file's rules, whether or not any one crawler obeys both of a pair. */
export function overlapsInFile(robots: Robots, options: OverlapOptions = {}): Overlap[] {
  requireFile(robots);
  checkOptions(options, OPTIONS);
  return listOverlaps(robots.groups, options.dialect ?? 'rfc9309', options.filter);
}

export type OverlapCounts = Record<OverlapKind, number>;

export function noOverlaps(): OverlapCounts {
  return { 'carve-out': 0, tie: 0, nested: 0, 'crossing-tie': 0, crossing: 0 };
}

export type OverlapCount =
  { status: 'counted'; pairs: number; kinds: OverlapCounts } | { status: 'undecided' };

/** What it costs to remember a pair, so that it is not counted for a second crawler. */
const MEMORY_STEPS = 20;

/**
 * Counts the pairs of lines that some one crawler obeys both of, each once however many crawlers
 * do. `overlapsInFile` also pairs lines that no crawler reads together, so it can give more.
 */
export function countOverlaps(robots: Robots, options: CrawlerOptions = {}): OverlapCount {
  const kinds = noOverlaps();
  let pairs = 0;
  const isWhole = visitObeyedPairs(robots, options, (pair) => {
    pairs++;
    kinds[overlapKind(pair)]++;
  });
  return isWhole ? { status: 'counted', pairs, kinds } : { status: 'undecided' };
}

/** Visits each pair that `countOverlaps` counts. Gives false where the budget ran out. */
export function visitObeyedPairs(
  robots: Robots,
  options: CrawlerOptions,
  visit: PairVisitor,
): boolean {
  const budget = new Budget();
  const readings = distinctBy(crawlerClasses(robots, options), ({ groups }) =>
    groups.map(({ agents }) => agents[0]?.line).join(),
  ).filter(({ groups }) => groups.length > 0);
  const seen = new Set<number>();
  const lines = robots.lines.length;
  const visitOnce: PairVisitor = (pair, example) => {
    const key = pair.allow.line * lines + pair.disallow.line;
    if (seen.has(key)) return;
    budget.spend(MEMORY_STEPS);
    seen.add(key);
    visit(pair, example);
  };
  const read = readings.flatMap(({ groups }) => groups);
  const mayRepeat = new Set(read).size < read.length;
  return readings.every(({ groups, dialect }) =>
    visitPairs(groups, dialect, budget, mayRepeat ? visitOnce : visit),
  );
}

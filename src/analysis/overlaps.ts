import { type AgentInput, type Dialect, resolveAgent } from '../crawlers/agent.ts';
import type { Rule } from '../engine/explanation.ts';
import type { Group } from '../engine/groups.ts';
import { matchesPattern, type Pattern } from '../engine/pattern.ts';
import type { AgentOptions, Robots } from '../engine/robots.ts';
import { Budget } from './budget.ts';
import { audienceFor } from './crawler-classes.ts';
import { exampleOf } from './example.ts';
import { PrefixList } from './prefix-list.ts';
import { patternsOf, ruleOf } from './rule-set.ts';
import { intersect, requestable, type Shape, shapeOf, shapesOf } from './shape.ts';

/** An Allow line and a Disallow line that some URL matches both of. */
export interface Overlap {
  allow: Rule;
  disallow: Rule;
  /** By length. Allow takes a tie. */
  winner: 'allow' | 'disallow' | 'tie';
  /** They match the same URLs, one lies inside the other, or neither. */
  relation: 'same' | 'nested' | 'crossing';
  /** The Allow is longer and lies inside the Disallow, so it reopens part of a blocked area. */
  carveOut: boolean;
  /** It matches both. A third rule may still decide it. */
  example: string;
}

/** The most pairs that are listed. The busiest real files have some tens of thousands. */
export const OVERLAP_LIMIT = 1_000_000;

/** A file's overlaps cannot all be listed. */
export class UndecidedError extends Error {
  override readonly name = 'UndecidedError';
}

/** The patterns of one line that compete at one length, and the URLs that they match. */
interface Side {
  rule: Rule;
  patterns: Pattern[];
  shapes: Shape[];
}

function readSides(groups: readonly Group[], dialect: Dialect): Side[] {
  const sides: Side[] = [];
  for (const pattern of groups.flatMap(({ rules }) =>
    rules.flatMap((rule) => patternsOf(rule, dialect)),
  )) {
    const last = sides.at(-1);
    const shapes = shapesOf(pattern, dialect);
    if (last?.rule.line === pattern.offset && last.rule.length === pattern.length) {
      last.patterns.push(pattern);
      last.shapes.push(...shapes);
    } else {
      sides.push({ rule: ruleOf(pattern), patterns: [pattern], shapes });
    }
  }
  return sides;
}

function liesInside({ shapes }: Side, { patterns }: Side): boolean {
  return shapes.every((shape) => patterns.some((pattern) => matchesPattern(pattern, shape)));
}

function describe(allow: Side, disallow: Side, example: string): Overlap {
  const lead = allow.rule.length - disallow.rule.length;
  const inside = liesInside(allow, disallow);
  const around = liesInside(disallow, allow);
  return {
    allow: allow.rule,
    disallow: disallow.rule,
    winner: lead === 0 ? 'tie' : lead > 0 ? 'allow' : 'disallow',
    relation: inside && around ? 'same' : inside || around ? 'nested' : 'crossing',
    carveOut: inside && lead > 0,
    example,
  };
}

/** A URL of both; null if there is none. */
function sharedUrl(
  shape: Shape,
  pattern: Pattern,
  dialect: Dialect,
  budget: Budget,
): string | null {
  const shapes = matchesPattern(pattern, shape)
    ? [shape]
    : intersect(shape, shapeOf(pattern), budget);
  for (const shared of shapes) {
    for (const part of requestable(shared, dialect)) {
      const example = exampleOf(part, dialect);
      if (example !== undefined) return example;
    }
  }
  return null;
}

const KINDS = ['carve-out', 'tie', 'nested', 'crossing'] as const;
export type OverlapKind = (typeof KINDS)[number];

export function overlapKind({ carveOut, winner, relation }: Overlap): OverlapKind {
  if (carveOut) return 'carve-out';
  if (winner === 'tie') return 'tie';
  return relation === 'crossing' ? 'crossing' : 'nested';
}

function rank(overlap: Overlap): number {
  return KINDS.indexOf(overlapKind(overlap));
}

function overlapsWithin(groups: readonly Group[], dialect: Dialect): Overlap[] {
  if (!groups.some(({ rules }) => rules.some(({ type }) => type === 'allow'))) return [];
  const sides = readSides(groups, dialect);
  const disallows = new Map<Pattern, Side>();
  for (const side of sides) {
    if (side.rule.type === 'disallow') for (const each of side.patterns) disallows.set(each, side);
  }
  const index = new PrefixList([...disallows.keys()]);
  const budget = new Budget();
  const found: Overlap[] = [];
  const met = new Set<Side>();
  let line = 0;

  for (const allow of sides.filter(({ rule }) => rule.type === 'allow')) {
    if (allow.rule.line !== line) met.clear();
    line = allow.rule.line;
    const finished = budget.attempt(() => {
      for (const shape of allow.shapes) {
        for (const pattern of index.near(shape)) {
          const disallow = disallows.get(pattern) as Side;
          const example = met.has(disallow) ? null : sharedUrl(shape, pattern, dialect, budget);
          if (example === null) continue;
          met.add(disallow);
          found.push(describe(allow, disallow, example));
        }
      }
      return true;
    });
    if (!finished) throw new UndecidedError(`Line ${line} is too intricate to compare in full.`);
    if (found.length > OVERLAP_LIMIT) {
      throw new UndecidedError(`More than ${OVERLAP_LIMIT} pairs of rules overlap.`);
    }
  }
  return found.sort(
    (a, b) => rank(a) - rank(b) || a.allow.line - b.allow.line || a.disallow.line - b.disallow.line,
  );
}

/** The overlaps among the rules that a crawler obeys: carve-outs, ties, nested, then crossing. */
export function overlaps(
  robots: Robots,
  agent: AgentInput = '*',
  options: AgentOptions = {},
): Overlap[] {
  const crawler = resolveAgent(agent);
  const dialect = options.dialect ?? crawler.dialect;
  return overlapsWithin(audienceFor(robots, crawler, dialect).groups, dialect);
}

/** The overlaps among all of a file's rules, whether or not any one crawler obeys both of a pair. */
export function overlapsInFile(robots: Robots, options: AgentOptions = {}): Overlap[] {
  return overlapsWithin(robots.groups, options.dialect ?? 'rfc9309');
}

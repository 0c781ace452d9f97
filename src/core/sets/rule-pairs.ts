import { oncePerObject } from '../collections/index.ts';
import type { Dialect } from '../crawlers/index.ts';
import { type Group, matchesPattern, type Pattern, type Rule } from '../engine/index.ts';
import type { Budget } from './budget.ts';
import { patternsIn } from './group-rules.ts';
import { PrefixList } from './prefix-list.ts';
import { ruleOf } from './rule-set.ts';
import { intersect, requestable, roomyTail, type Shape, shapeOf, shapesOf } from './shape.ts';
import { exampleOf } from './witness.ts';

/** An Allow line and a Disallow line that some URL matches both of. */
export interface RulePair {
  allow: Rule;
  disallow: Rule;
  /** By length. Allow takes a tie. */
  winner: 'allow' | 'disallow' | 'tie';
  /** They match the same URLs, one lies inside the other, or neither. */
  relation: 'same' | 'nested' | 'crossing';
  /** The Allow is longer and lies inside the Disallow, so it reopens part of a blocked area. */
  carveOut: boolean;
}

/** What it costs to see whether two rules meet and nest, which bounds how many are counted. */
const PAIR_STEPS = 3;
/** What it costs to make a rule ready for that. */
const RULE_STEPS = 40;

/** The patterns of one line that compete at one length. */
class Side {
  readonly rule: Rule;
  readonly patterns: Pattern[];
  /** The last Allow line that it was found to overlap. */
  pairedWith = 0;
  readonly #dialect: Dialect;
  #shapes: Shape[] | undefined;

  constructor(pattern: Pattern, dialect: Dialect) {
    this.rule = ruleOf(pattern);
    this.patterns = [pattern];
    this.#dialect = dialect;
  }

  /** The URLs that it matches. Most Disallow lines meet no Allow, and are never asked. */
  get shapes(): Shape[] {
    if (!this.#shapes) {
      this.#shapes = [];
      for (const pattern of this.patterns) this.#shapes.push(...shapesOf(pattern, this.#dialect));
    }
    return this.#shapes;
  }
}

function readSides(groups: readonly Group[], dialect: Dialect): Side[] {
  const sides: Side[] = [];
  let last: Side | undefined;
  for (const group of groups) {
    for (const pattern of patternsIn(group, dialect)) {
      if (last?.rule.line === pattern.line && last.rule.length === pattern.length) {
        last.patterns.push(pattern);
      } else {
        last = new Side(pattern, dialect);
        sides.push(last);
      }
    }
  }
  return sides;
}

// Plain loops: with callbacks, these two made a quarter of a survey's garbage.

function holdsAll({ patterns }: Side, shape: Shape): boolean {
  for (const pattern of patterns) if (matchesPattern(pattern, shape)) return true;
  return false;
}

function liesInside({ shapes }: Side, other: Side): boolean {
  for (const shape of shapes) if (!holdsAll(other, shape)) return false;
  return true;
}

function describe(allow: Side, disallow: Side): RulePair {
  const lead = allow.rule.length - disallow.rule.length;
  const inside = liesInside(allow, disallow);
  const around = liesInside(disallow, allow);
  return {
    allow: allow.rule,
    disallow: disallow.rule,
    winner: lead === 0 ? 'tie' : lead > 0 ? 'allow' : 'disallow',
    relation: inside && around ? 'same' : inside || around ? 'nested' : 'crossing',
    carveOut: inside && lead > 0,
  };
}

/** One pattern of a Disallow line. */
interface Rival {
  prefix: string;
  pattern: Pattern;
  side: Side;
  /** Its shape and that shape's `roomyTail`. The shape is empty until an Allow comes near. */
  shape: Shape;
  tail: string | undefined;
}

/** A URL of both, if there is one. */
function sharedUrl(
  shape: Shape,
  rival: Rival,
  dialect: Dialect,
  budget: Budget,
): string | undefined {
  const shapes = matchesPattern(rival.pattern, shape)
    ? [shape]
    : intersect(shape, rival.shape, budget);
  for (const shared of shapes) {
    for (const part of requestable(shared, dialect)) {
      const example = exampleOf(part, dialect);
      if (example !== undefined) return example;
    }
  }
  return undefined;
}

const hasAllow = oncePerObject(({ rules }: Group) => rules.some(({ type }) => type === 'allow'));

/** Counting the candidates is far quicker than spending the whole budget on them. */
function isPastBudget(
  shapes: readonly Shape[],
  rivals: PrefixList<Rival>,
  budget: Budget,
): boolean {
  let left = budget.left;
  for (const shape of shapes) {
    for (const { length } of rivals.listsNear(shape)) left -= length * PAIR_STEPS;
    if (left < 0) return true;
  }
  return false;
}

/** Sees a pair. Its example is worked out only if asked for, and only during this call. */
export type PairVisitor = (pair: RulePair, example: () => string) => void;

/** Visits each pair among the rules of some groups. Gives false where the budget ran out. */
export function visitPairs(
  groups: readonly Group[],
  dialect: Dialect,
  budget: Budget,
  visit: PairVisitor,
): boolean {
  if (!groups.some(hasAllow)) return true;
  if (!groups.every(({ rules }) => budget.affords(rules.length * RULE_STEPS))) return false;
  const sides = readSides(groups, dialect);
  const rivals: Rival[] = [];
  const shapes: Shape[] = [];
  for (const side of sides) {
    if (side.rule.type === 'allow') shapes.push(...side.shapes);
    else {
      for (const pattern of side.patterns)
        rivals.push({ prefix: pattern.prefix, pattern, side, shape: '', tail: undefined });
    }
  }
  const index = new PrefixList(rivals);
  const mayBePast = shapes.length * rivals.length * PAIR_STEPS > budget.left;
  if (mayBePast && isPastBudget(shapes, index, budget)) return false;

  const meet = (allow: Side, shape: Shape, rival: Rival, example?: string): void => {
    const { side } = rival;
    side.pairedWith = allow.rule.line;
    visit(
      describe(allow, side),
      () => example ?? (sharedUrl(shape, rival, dialect, budget) as string),
    );
  };
  const pairUp = (
    allow: Side,
    shape: Shape,
    own: string | undefined,
    near: readonly Rival[],
  ): void => {
    for (const rival of near) {
      if (!rival.shape) {
        rival.shape = shapeOf(rival.pattern);
        rival.tail = roomyTail(rival.shape);
      }
      const { side, tail } = rival;
      budget.spend(PAIR_STEPS);
      if (side.pairedWith === allow.rule.line) continue;
      if (own === undefined || tail === undefined) {
        const example = sharedUrl(shape, rival, dialect, budget);
        if (example !== undefined) meet(allow, shape, rival, example);
      } else if (!own || !tail || own.endsWith(tail) || tail.endsWith(own)) {
        meet(allow, shape, rival);
      }
    }
  };

  return sides.every(
    (side) =>
      side.rule.type === 'disallow' ||
      budget.attempt(() => {
        for (const shape of side.shapes) {
          const own = roomyTail(shape);
          for (const near of index.listsNear(shape)) pairUp(side, shape, own, near);
        }
        return true;
      }),
  );
}

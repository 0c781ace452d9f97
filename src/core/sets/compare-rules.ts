import { partition } from '../collections/index.ts';
import type { Agent, Dialect } from '../crawlers/index.ts';
import {
  escapePath,
  normalisePath,
  type Pattern,
  type Robots,
  type Rule,
  requestPath,
} from '../engine/index.ts';
import type { Budget } from './budget.ts';
import { classesAcross } from './crawler-classes.ts';
import { obeyedRules } from './group-rules.ts';
import type { RuleSet } from './rule-set.ts';
import { shapesOf } from './shape.ts';
import { type Condition, findWitness } from './witness.ts';

/** What one rule does to the verdicts by coming or going. */
export interface Effect {
  change: 'blocked' | 'opened';
  example: string;
  /** The rule that decided the example before; null if none matched. */
  before: Rule | null;
  /** The rule that decides it now. */
  after: Rule | null;
  /** `added`: the `after` rule is new to these crawlers. `removed`: they have lost `before`. */
  cause: 'added' | 'removed';
}

/** What it costs to word and keep a change, which bounds how many a diff lists. */
const EFFECT_STEPS = 300;

export interface Comparison<Found = Effect> {
  effects: Found[];
  undecided: boolean;
}

/** The RFC's dialect decodes `%3A`, but a reader looks for the URL as the rule spells it. */
function asWritten(example: string, { written }: Pattern, dialect: Dialect): string {
  const spelt = escapePath(written.replace(/\$$/, ''));
  const isSame = spelt !== example && normalisePath(spelt, dialect) === example;
  return isSame && spelt.startsWith('/') && requestPath(spelt) === spelt ? spelt : example;
}

/**
 * A verdict can differ only where one of its two winners is missing from the other side. So the
 * work follows the size of the edit, not of the file. `limits` narrow the URLs that are compared.
 */
export function compareRules(
  before: RuleSet,
  after: RuleSet,
  dialect: Dialect,
  budget: Budget,
  limits: readonly Condition[] = [],
): Comparison {
  const comparison: Comparison = { effects: [], undecided: false };
  for (const [cause, rules, others] of [
    ['added', after, before],
    ['removed', before, after],
  ] as const) {
    let reportedLine = 0;
    const missing = budget.attempt(() => rules.missingFrom(others, budget));
    if (!missing) return { ...comparison, undecided: true };
    for (const wonBy of missing) {
      if (wonBy.line === reportedLine) continue;
      // Where a Disallow came or went as well, the change is put down to that one.
      const other: Condition =
        wonBy.type === 'disallow'
          ? { rules: others, verdict: 'allow' }
          : { rules: others, verdict: 'disallow', mayWin: (each: Pattern) => rules.has(each) };
      const conditions = [{ rules, verdict: wonBy.type, wonBy }, ...limits, other];
      const witness = findWitness(shapesOf(wonBy, dialect), conditions, dialect, budget);
      if (witness.status === 'undecided') comparison.undecided = true;
      if (budget.isSpent) return { ...comparison, undecided: true };
      if (witness.status !== 'found') continue;
      const example = asWritten(witness.example, wonBy, dialect);
      const compared = normalisePath(example, dialect);
      budget.affords(EFFECT_STEPS + 4 * example.length);
      reportedLine = wonBy.line;
      comparison.effects.push({
        change: (wonBy.type === 'disallow') === (cause === 'added') ? 'blocked' : 'opened',
        example,
        before: before.ruleFor(compared),
        after: after.ruleFor(compared),
        cause,
      });
    }
  }
  comparison.effects.sort((a, b) => Number(a.change === 'opened') - Number(b.change === 'opened'));
  return comparison;
}

/** True only where both are seen to hold the same patterns. */
export function haveSameRules(one: RuleSet, other: RuleSet, budget: Budget): boolean {
  const extra = budget.attempt(
    () => one.missingFrom(other, budget).length + other.missingFrom(one, budget).length,
  );
  return extra === 0;
}

/** Crawlers that go from one set of rules to one other. */
export interface Transition {
  agents: Agent[];
  dialect: Dialect;
  before: RuleSet;
  after: RuleSet;
}

export function transitions(
  before: Robots,
  after: Robots,
  agents: readonly Agent[],
  chosen?: Dialect,
  isWanted: (agent: Agent) => boolean = () => true,
): Transition[] {
  const wanted = classesAcross(before, after, agents, chosen).filter(([agent]) => isWanted(agent));
  const classes = wanted.map((members): Transition => {
    const [first] = members;
    const dialect = chosen ?? first.dialect;
    const rulesIn = (robots: Robots): RuleSet => obeyedRules(robots, first, dialect);
    return { agents: members, dialect, before: rulesIn(before), after: rulesIn(after) };
  });
  return partition(classes, (each) => each.before)
    .flatMap((alike) => partition(alike, (each) => each.after))
    .map((alike) => ({ ...alike[0], agents: alike.flatMap((each) => each.agents) }));
}

import { getOrMake, oncePerObject } from '../collections/index.ts';
import type { Agent, Dialect } from '../crawlers/index.ts';
import {
  compileRule,
  type Group,
  type Pattern,
  type Robots,
  type RuleLine,
} from '../engine/index.ts';
import { audienceFor } from './crawler-classes.ts';
import { Layer, patternsOf, RuleSet } from './rule-set.ts';

/** What has been worked out about a group. It lives as long as the parsed file. */
interface Compiled {
  isReadAlike?: boolean;
  patterns: Partial<Record<Dialect, Pattern[]>>;
  layers: Partial<Record<Dialect, Layer>>;
  /** The sets whose first group this is. */
  sets: Map<string, RuleSet>;
}

const knownOf = oncePerObject<Group, Compiled>(() => ({
  patterns: {},
  layers: {},
  sets: new Map(),
}));

/** Whether a rule means the same URLs, at the same length, in both dialects. */
function isReadAlike({ type, pattern }: RuleLine): boolean {
  if (/^[\w/*.=&,:-]*(?:\?[\w*.=&,:-]*)?\$?$/.test(pattern) && !pattern.includes('/index.htm'))
    return true;
  const google = compileRule(type, pattern, 'google');
  const rfc = compileRule(type, pattern, 'rfc9309');
  return (
    google.length === 1 &&
    rfc.length === 1 &&
    google[0]?.text === rfc[0]?.text &&
    !pattern.includes('\\')
  );
}

function isGroupReadAlike(group: Group): boolean {
  const known = knownOf(group);
  known.isReadAlike ??= group.rules.every(isReadAlike);
  return known.isReadAlike;
}

export function patternsIn(group: Group, dialect: Dialect): Pattern[] {
  if (dialect === 'google' && isGroupReadAlike(group)) return patternsIn(group, 'rfc9309');
  const { patterns } = knownOf(group);
  if (!patterns[dialect]) {
    // `flatMap` takes as long as the compiling.
    const all: Pattern[] = [];
    for (const rule of group.rules) all.push(...patternsOf(rule, dialect));
    patterns[dialect] = all;
  }
  return patterns[dialect];
}

function layerOf(group: Group, dialect: Dialect): Layer {
  const { layers } = knownOf(group);
  layers[dialect] ??= new Layer(patternsIn(group, dialect), dialect);
  return layers[dialect];
}

/** Copying a small group into each crawler's set is quicker than one more layer to search. */
const MOST_RULES_COPIED = 32;

function isWidelyShared({ agents, rules }: Group): boolean {
  return rules.length > 2 && (agents.length - 1) * rules.length > MOST_RULES_COPIED;
}

const NO_RULES = new RuleSet([], 'rfc9309');

/** The rules of some groups of one file. Both dialects get the same object where they agree. */
export function ruleSetOf(groups: readonly Group[], dialect: Dialect): RuleSet {
  const [first] = groups;
  if (!first) return NO_RULES;
  if (dialect === 'google' && groups.every(isGroupReadAlike)) return ruleSetOf(groups, 'rfc9309');
  const key = `${dialect} ${groups.map(({ agents }) => agents[0]?.line)}`;
  return getOrMake(knownOf(first).sets, key, () => {
    const copied: Pattern[] = [];
    for (const group of groups)
      if (!isWidelyShared(group)) for (const each of patternsIn(group, dialect)) copied.push(each);
    const shared = groups.filter(isWidelyShared).map((group) => layerOf(group, dialect));
    return new RuleSet(copied, dialect, shared);
  });
}

/** The rules that a crawler obeys. */
export function obeyedRules(robots: Robots, agent: Agent, dialect = agent.dialect): RuleSet {
  return ruleSetOf(audienceFor(robots, agent, dialect).groups, dialect);
}

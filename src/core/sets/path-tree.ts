import { partition } from '../collections/index.ts';
import { type AgentInput, type Dialect, resolveOneCrawler } from '../crawlers/index.ts';
import type { AgentOptions, Group, Robots, RuleLine } from '../engine/index.ts';
import { checkOptions } from '../options/index.ts';
import { A_DIALECT, requireFile } from './arguments.ts';
import { Budget } from './budget.ts';
import { audienceFor } from './crawler-classes.ts';
import { type DeadReason, idleRules } from './dead-rules.ts';
import { type RulePair, visitPairs } from './rule-pairs.ts';

export interface PathRule extends RuleLine {
  /** What it does for this crawler. `none`: no verdict would change without it. */
  effect: 'blocks' | 'allows' | 'none' | 'undecided';
  /** Why it has no effect. */
  why: DeadReason | null;
  /** The line that decides in place of a rule with no effect. */
  by: number | null;
  /** The line of the Disallow that this Allow reopens part of. */
  carvedFrom: number | null;
}

/** A rule, or a folder that only gathers rules. */
export interface PathNode {
  path: string;
  rule: PathRule | null;
  children: PathNode[];
  /** Of all the rules below it. One with no effect counts only in `withoutEffect`. */
  disallows: number;
  allows: number;
  carveOuts: number;
  withoutEffect: number;
}

export interface PathTree {
  /** `undecided` where some effects or carve-outs are too intricate to be marked. */
  status: 'decided' | 'undecided';
  root: PathNode;
}

/** A rule on its way into the tree. */
interface Placed {
  rule: PathRule;
  /** What the patterns of the rules inside its area start with. */
  stem: string;
  inside: Placed[];
}

/** Deeper rules become siblings: no real file nests so, and a reader of the tree may recurse. */
const DEEPEST = 64;

function holdsCarveOut({ carveOuts, rule }: PathNode): boolean {
  return carveOuts > 0 || Boolean(rule?.carvedFrom);
}

function branch(path: string, children: PathNode[], rule: PathRule | null = null): PathNode {
  const node = { path, rule, children, disallows: 0, allows: 0, carveOuts: 0, withoutEffect: 0 };
  // Carve-outs come first, so that none hides in a long list.
  children.sort((a, b) => Number(holdsCarveOut(b)) - Number(holdsCarveOut(a)));
  for (const child of children) {
    const counted = child.rule?.effect === 'none' ? 'none' : child.rule?.type;
    node.disallows += child.disallows + Number(counted === 'disallow');
    node.allows += child.allows + Number(counted === 'allow');
    node.withoutEffect += child.withoutEffect + Number(counted === 'none');
    node.carveOuts += child.carveOuts + Number(Boolean(child.rule?.carvedFrom));
  }
  return node;
}

/** Puts nodes that share their next path segment in a folder. */
function gather(nodes: PathNode[], from: number, depth: number): PathNode[] {
  if (depth >= DEEPEST) return nodes;
  const folderOf = (node: PathNode): string | PathNode => {
    const step = /^(?:\*|.*?\/)/.exec(node.path.slice(from))?.[0];
    return step ? node.path.slice(0, from) + step : node;
  };
  return partition(nodes, folderOf).flatMap((alike) => {
    if (alike.length === 1) return alike;
    const folder = folderOf(alike[0]) as string;
    const children = gather(alike, folder.length, depth + 1);
    return children.length === 1 ? children : [branch(folder, children)];
  });
}

function nodesIn({ stem, inside }: Omit<Placed, 'rule'>, depth: number, written = ''): PathNode[] {
  const nodes = inside.map((each) =>
    branch(each.stem, nodesIn(each, depth + 1, each.rule.pattern), each.rule),
  );
  // Inside `/a/*`, a folder of the same name would say nothing.
  return gather(nodes, stem.length, depth).flatMap((node) =>
    !node.rule && node.path === written ? node.children : node,
  );
}

/** Each rule with what it does. A carve-out is only ever from a rule that itself has an effect. */
function readRules(groups: Group[], dialect: Dialect): { rules: PathRule[]; isWhole: boolean } {
  const idle = idleRules(groups, dialect);
  const dead = new Map(idle.dead.map((rule) => [rule.line, rule]));
  const undecided = new Set(idle.undecided);
  const carved = new Map<number, RulePair['disallow']>();
  const live = groups.map((group) => ({
    ...group,
    rules: group.rules.filter(({ line }) => !dead.has(line)),
  }));
  const isWhole = visitPairs(live, dialect, new Budget(), ({ allow, disallow, carveOut }) => {
    if (carveOut && disallow.length > (carved.get(allow.line)?.length ?? 0))
      carved.set(allow.line, disallow);
  });
  const rules = groups
    .flatMap((group) => group.rules.filter(({ pattern }) => pattern))
    .map((rule): PathRule => {
      const { why = null, by = null } = dead.get(rule.line) ?? {};
      const meant = rule.type === 'allow' ? 'allows' : 'blocks';
      const effect = why ? 'none' : undecided.has(rule.line) ? 'undecided' : meant;
      return { ...rule, effect, why, by, carvedFrom: carved.get(rule.line)?.line ?? null };
    });
  return { rules, isWhole: isWhole && undecided.size === 0 };
}

function nest(rules: readonly PathRule[]): Placed[] {
  const isIdle = ({ rule }: Placed): number => Number(rule.effect === 'none');
  const all = rules
    .map((rule): Placed => {
      const stem = rule.pattern.replace(/^\*/, '/*').replace(/(?<!\*)\*+$/, '');
      return { rule, stem, inside: [] };
    })
    .sort((a, b) => (a.stem === b.stem ? isIdle(a) - isIdle(b) : a.stem < b.stem ? -1 : 1));
  const byLine = new Map(all.map((each) => [each.rule.line, each]));
  const top: Placed[] = [];
  const open: Placed[] = [];
  for (const placed of all) {
    const { rule, stem } = placed;
    while (open.length > 0 && !stem.startsWith((open.at(-1) as Placed).stem)) open.pop();
    const isTwin = open.at(-1)?.stem === stem;
    const around = open.at(isTwin ? -2 : -1);
    const carved = byLine.get(rule.carvedFrom ?? 0);
    const isInAllow =
      around?.rule.type === 'allow' && around.stem.length > (carved?.stem.length ?? 0);
    const parent = carved && carved.stem.length < stem.length && !isInAllow ? carved : around;
    (parent?.inside ?? top).push(placed);
    // A rule with no effect has no area for others to lie in.
    const hasArea = rule.effect !== 'none' && !rule.pattern.endsWith('$');
    if (hasArea && !isTwin && open.length < DEEPEST) open.push(placed);
  }
  return top;
}

/** The rules that a crawler obeys, each inside the rule whose area holds it. */
export function pathTree(
  robots: Robots,
  agent: AgentInput = '*',
  options: AgentOptions = {},
): PathTree {
  requireFile(robots);
  checkOptions(options, { dialect: A_DIALECT });
  const crawler = resolveOneCrawler(agent);
  const dialect = options.dialect ?? crawler.dialect;
  const { rules, isWhole } = readRules(audienceFor(robots, crawler, dialect).groups, dialect);
  return {
    status: isWhole ? 'decided' : 'undecided',
    root: branch('/', nodesIn({ stem: '/', inside: nest(rules) }, 0)),
  };
}

import { getOrMake } from '../collections/index.ts';
import type { Dialect } from '../crawlers/index.ts';
import {
  compileRule,
  outranks,
  type Pattern,
  type Rule,
  RuleIndex,
  type RuleLine,
  type RuleType,
  Search,
} from '../engine/index.ts';
import type { Budget } from './budget.ts';
import { PrefixList } from './prefix-list.ts';
import { type Shape, shapesOf } from './shape.ts';

/** Equal for patterns that differ only in their line. */
export function keyOf({ type, length, text }: Pattern): string {
  return length === text.length && type === 'disallow' ? text : `${type} ${length} ${text}`;
}

const NO_PATTERNS: readonly Pattern[] = [];
let made = 0;

/** Some patterns with their indexes. The rule sets of many crawlers can share one layer. */
export class Layer {
  readonly id: number = made++;
  /** In file order. Of patterns that differ only in their line, the first stands for all. */
  readonly patterns: Pattern[] = [];
  readonly index: RuleIndex;
  readonly #twins = new Map<string, Pattern[]>();
  readonly #byType: Partial<Record<RuleType, PrefixList>> = {};

  constructor(patterns: readonly Pattern[], dialect: Dialect) {
    for (const pattern of patterns) {
      const key = keyOf(pattern);
      const twins = this.#twins.get(key);
      if (twins) {
        twins.push(pattern);
      } else {
        this.#twins.set(key, [pattern]);
        this.patterns.push(pattern);
      }
    }
    this.index = new RuleIndex('', dialect, this.patterns.slice());
  }

  /** The patterns with a key, in file order. */
  twins(key: string): readonly Pattern[] {
    return this.#twins.get(key) ?? NO_PATTERNS;
  }

  ofType(type: RuleType): PrefixList {
    this.#byType[type] ??= new PrefixList(this.patterns.filter((each) => each.type === type));
    return this.#byType[type];
  }
}

/** It starts as a path can, and holds only what a request can: no `#`, blank or control. */
const CAN_MATCH = /^[/*][!"$-~]*$/;

/** A rule, or a bare pattern, which is read as a Disallow line's would be. */
type RuleLike = Partial<RuleLine> & { pattern: string };

/** A rule's patterns, less those that match nothing. */
export function patternsOf(rule: RuleLike, dialect: Dialect): Pattern[] {
  const { type = 'disallow', pattern, line = 0 } = rule;
  return compileRule(type, pattern, dialect, line).filter(({ text }) => CAN_MATCH.test(text));
}

export function shapesOfRule(rule: RuleLike, dialect: Dialect): Shape[] {
  return patternsOf(rule, dialect).flatMap((each) => shapesOf(each, dialect));
}

export function ruleOf({ line, type, written, length }: Pattern): Rule {
  return { line, type, pattern: written, length };
}

/** Counts the patterns that the engine tries, which is what a look-up costs. */
class CountedSearch extends Search {
  offers = 0;
  /** Each piece after a `*` is looked for by itself. */
  pieces = 0;

  override offer(pattern: Pattern, known: number): void {
    this.offers++;
    super.offer(pattern, known);
  }

  override indexOf(piece: string, from: number): number {
    this.pieces++;
    return super.indexOf(piece, from);
  }
}

/** What a shared layer has beyond some others. It is worked out once for each call's budget. */
const surpluses = new WeakMap<Budget, Map<string, Pattern[]>>();

function surplusOf(layer: Layer, others: readonly Layer[], budget: Budget): Pattern[] {
  const known = getOrMake(surpluses, budget, () => new Map());
  return getOrMake(known, [layer, ...others].map(({ id }) => id).join(), () => {
    budget.spend(layer.patterns.length * (others.length + 4));
    return layer.patterns.filter((each) => others.every((other) => !other.twins(keyOf(each))[0]));
  });
}

/**
 * The patterns that one crawler obeys, indexed for questions about sets of URLs. A large group that
 * many crawlers obey is a layer that their sets share, so memory follows the size of the file.
 */
export class RuleSet {
  readonly #own: Layer;
  readonly #shared: readonly Layer[];
  readonly #layers: readonly Layer[];
  readonly #dialect: Dialect;
  #allows: RuleSet | undefined;
  #longest: number | undefined;

  constructor(patterns: readonly Pattern[], dialect: Dialect, shared: readonly Layer[] = []) {
    this.#own = new Layer(patterns, dialect);
    this.#shared = shared;
    this.#dialect = dialect;
    this.#layers = patterns.length === 0 && shared.length > 0 ? shared : [this.#own, ...shared];
  }

  /**
   * In file order. Of patterns that differ only in their line, the first stands for all.
   * Where layers are shared, each reading builds the list anew.
   */
  get patterns(): readonly Pattern[] {
    const [first = this.#own, second] = this.#layers;
    return second ? this.#firstOf(this.#layers.flatMap((each) => each.patterns)) : first.patterns;
  }

  get allows(): RuleSet {
    this.#allows ??= new RuleSet(
      this.patterns.filter(({ type }) => type === 'allow'),
      this.#dialect,
    );
    return this.#allows;
  }

  get longest(): number {
    this.#longest ??= this.patterns.reduce((most, { length }) => Math.max(most, length), 0);
    return this.#longest;
  }

  #firstOf(patterns: readonly Pattern[]): Pattern[] {
    return patterns.filter((each) => this.firstTwin(each) === each).sort((a, b) => a.line - b.line);
  }

  /** This set's patterns that another lacks, in file order. */
  missingFrom(others: RuleSet, budget: Budget): Pattern[] {
    if (others === this) return [];
    const candidates = this.#own.patterns.concat(
      this.#shared.flatMap((layer) => surplusOf(layer, others.#shared, budget)),
    );
    budget.spend(candidates.length * (this.#layers.length + others.#layers.length));
    return this.#firstOf(candidates.filter((each) => !others.has(each)));
  }

  /** The earliest pattern that differs from the given one in its line at most, and that `pick` takes. */
  firstTwin(
    pattern: Pattern,
    pick?: (twins: readonly Pattern[]) => Pattern | undefined,
  ): Pattern | undefined {
    const key = keyOf(pattern);
    let first: Pattern | undefined;
    for (const layer of this.#layers) {
      const twins = layer.twins(key);
      const twin = pick && twins.length > 0 ? pick(twins) : twins[0];
      if (twin && (!first || twin.line < first.line)) first = twin;
    }
    return first;
  }

  has(pattern: Pattern): boolean {
    return this.firstTwin(pattern) !== undefined;
  }

  /** A test that treats a pattern as absent once every line that has it is gone. */
  ignoring(isGone: (line: number) => boolean): (pattern: Pattern) => boolean {
    return (pattern) =>
      isGone(pattern.line) &&
      !this.firstTwin(pattern, (twins) => twins.find(({ line }) => !isGone(line)));
  }

  /** The best of the patterns that match all of a shape, or a normalised path. */
  winner(
    shape: Shape,
    budget?: Budget,
    isIgnored?: (pattern: Pattern) => boolean,
  ): Pattern | undefined {
    const search = new CountedSearch(shape, 0, isIgnored && []);
    for (const { index } of this.#layers) index.offerTo(search);
    const scans = (search.offers + this.#layers.length) * (1 + (shape.length >> 6));
    budget?.spend(10 + scans + (search.pieces >> 1));
    if (!search.winner || !isIgnored?.(search.winner)) return search.winner;
    let best: Pattern | undefined;
    for (const match of search.matches ?? []) {
      if ((!best || outranks(match, best)) && !isIgnored(match)) best = match;
    }
    return best;
  }

  /** The rule that decides a normalised path; null if none matches. */
  ruleFor(path: string): Rule | null {
    const winner = this.winner(path);
    return winner ? ruleOf(winner) : null;
  }

  /** The patterns of a type that may match some URL of a shape. */
  near(shape: Shape, type: RuleType): Iterable<Pattern> {
    const [first = this.#own, second] = this.#layers;
    return second ? this.#nearInLayers(shape, type) : first.ofType(type).near(shape);
  }

  *#nearInLayers(shape: Shape, type: RuleType): Generator<Pattern> {
    for (const layer of this.#layers) {
      for (const pattern of layer.ofType(type).near(shape)) {
        if (this.firstTwin(pattern) === pattern) yield pattern;
      }
    }
  }
}

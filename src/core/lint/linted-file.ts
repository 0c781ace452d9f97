import { distinctBy, type NonEmpty, partition } from '../collections/index.ts';
import {
  type Agent,
  type Dialect,
  findCrawler,
  readAgentName,
  resolveAgent,
} from '../crawlers/index.ts';
import {
  type Group,
  type Line,
  namesOnLine,
  normalisePath,
  type Pattern,
  type Robots,
  type RuleLine,
  type RuleType,
} from '../engine/index.ts';
import {
  audienceFor,
  audiencesOf,
  Budget,
  type Condition,
  exampleFor,
  findWitness,
  insertAfter,
  type RuleSet,
  removeLine,
  replaceValue,
  ruleSetOf,
  shapesOf,
  shapesOfRule,
  type Witness,
} from '../sets/index.ts';
import type { ExampleUrl } from './finding.ts';
import { type ProposedFix, suggestion } from './fix.ts';
import { type PlatformName, platformLines } from './platforms.ts';

/** Bounds the work that grows with crawlers times rules. Real files need under a tenth of it. */
const MOST_RULES_REVISITED = 200_000;

function sizeOf(groups: readonly Group[]): number {
  return groups.reduce((size, { rules }) => size + rules.length, 0);
}

/** A crawler, and what it obeys. */
export interface LintedCrawler {
  agent: Agent;
  dialect: Dialect;
  groups: Group[];
  rules: RuleSet;
}

/** The one crawler that a User-agent value is meant for, though it may match two names. */
export function crawlerOn(value: string): Agent | undefined {
  const names = namesOnLine(value, 'rfc9309').map((token) =>
    token === '*' ? token : value.slice(0, token.length),
  );
  const name = names.find(findCrawler) ?? names.findLast((each) => readAgentName(each) === each);
  return name === undefined ? undefined : resolveAgent(name);
}

/** A file, with the views of it that several rules share. */
export class LintedFile {
  readonly robots: Robots;
  readonly text: string;
  /** The site is meant to be closed to crawlers. */
  readonly closed: boolean;
  readonly agentLines: Line[];
  /** The rules that stand in a group. */
  readonly rules: RuleLine[];
  readonly budget = new Budget();
  /** The lines about which a question was too costly to answer. */
  readonly undecided = new Set<number>();
  #revisited = 0;
  #classes: NonEmpty<Agent>[] | undefined;
  #readers: LintedCrawler[] | undefined;
  #platforms: Map<number, PlatformName> | undefined;
  #groupByLine: Map<number, Group> | undefined;
  #readerByGroup: Map<Group | undefined, LintedCrawler> | undefined;

  constructor(robots: Robots, closed: boolean) {
    this.robots = robots;
    this.text = robots.text;
    this.closed = closed;
    // By way of the groups, so that a web page is never split into lines.
    this.agentLines = robots.groups.flatMap(({ agents }) =>
      agents.map((each) => this.lineOf(each)),
    );
    this.rules = robots.groups.flatMap(({ rules }) => rules);
  }

  /** The line that a rule, a record or a name stands on. */
  lineOf({ line }: { line: number }): Line {
    return this.robots.lines[line - 1] as Line;
  }

  /** A line as written, comment and all. */
  textOf({ start, end }: Line): string {
    return this.text.slice(start, end);
  }

  /** Whether some User-agent line names a token. */
  names(token: string): boolean {
    return audiencesOf(this.robots, 'rfc9309').has(token.toLowerCase());
  }

  /** The platform that wrote a line. */
  platformOf(line: number): PlatformName | undefined {
    this.#platforms ??= platformLines(this.robots);
    return this.#platforms.get(line);
  }

  /** The group that a rule or a name stands in. */
  groupOf({ line }: { line: number }): Group | undefined {
    if (!this.#groupByLine) {
      this.#groupByLine = new Map();
      for (const group of this.robots.groups)
        for (const each of [...group.agents, ...group.rules])
          this.#groupByLine.set(each.line, group);
    }
    return this.#groupByLine.get(line);
  }

  groupsOf(agent: Agent): Group[] {
    return audienceFor(this.robots, agent).groups;
  }

  reader(crawler: Agent | string): LintedCrawler {
    const agent = resolveAgent(crawler);
    const groups = this.groupsOf(agent);
    return { agent, dialect: agent.dialect, groups, rules: ruleSetOf(groups, agent.dialect) };
  }

  /**
   * The crawlers that the file names, `*` first, in sets that obey the same groups. Where many
   * sets share many rules, those past the limit on work are left out, as undecided.
   */
  get classes(): NonEmpty<Agent>[] {
    if (!this.#classes) {
      const values = new Set(this.agentLines.map(({ value }) => value));
      const agents = [...(this.names('*') ? ['*'] : []), ...values].flatMap(
        (value) => crawlerOn(value) ?? [],
      );
      let size = 0;
      this.#classes = partition(
        distinctBy(agents, ({ tokens }) => tokens[0]),
        (agent) => audienceFor(this.robots, agent).key,
      ).filter(([agent]) => {
        const { groups, agentLines } = audienceFor(this.robots, agent);
        size += sizeOf(groups);
        if (size > MOST_RULES_REVISITED) this.undecided.add(agentLines[0]?.line ?? 1);
        return size <= MOST_RULES_REVISITED;
      });
    }
    return this.#classes;
  }

  /** One reader for each class. */
  get readers(): LintedCrawler[] {
    this.#readers ??= this.classes.map(([agent]) => this.reader(agent));
    return this.#readers;
  }

  /** The first reader that obeys a rule. */
  readerOf(rule: RuleLine): LintedCrawler | undefined {
    this.#readerByGroup ??= new Map(
      this.readers.toReversed().flatMap((reader) => reader.groups.map((group) => [group, reader])),
    );
    return this.#readerByGroup.get(this.groupOf(rule));
  }

  /** Whether there is still room to go through some rules again, for one more crawler. */
  mayRevisit(groups: readonly Group[]): boolean {
    this.#revisited += sizeOf(groups);
    return this.#revisited <= MOST_RULES_REVISITED;
  }

  /** Takes a rule away. A group's only rule is emptied, or the group would join the next. */
  removal(line: number): ProposedFix {
    const entry = this.lineOf({ line });
    if (this.groupOf(entry)?.rules.length !== 1)
      return suggestion('remove-line', { line }, removeLine(this.text, entry));
    const end = entry.valueStart + entry.value.length;
    return suggestion('empty-group', { line }, { start: entry.start, end, text: 'Disallow:' });
  }

  /** Gives a line another value. */
  respelling(line: { line: number }, value: string): ProposedFix {
    return suggestion('replace', { text: [value] }, replaceValue(this.lineOf(line), value));
  }

  /** Adds lines below one. */
  addition(below: { line: number }, ...text: string[]): ProposedFix {
    return suggestion('add', { text }, insertAfter(this.text, this.lineOf(below), text));
  }

  /** The Allow that beats a Disallow on every URL. */
  cancellerOf(disallow: Pattern, { rules, dialect }: LintedCrawler): Pattern | undefined {
    const { budget } = this;
    if (rules.allows.longest < disallow.length) return undefined;
    // Allows are few, and hardly any is long enough and matches.
    const winners = budget.attempt(() =>
      shapesOf(disallow, dialect).map((shape) =>
        (rules.allows.winner(shape, budget)?.length ?? 0) >= disallow.length
          ? rules.winner(shape, budget)
          : undefined,
      ),
    );
    if (!winners) this.undecided.add(disallow.line);
    return winners?.every((winner) => winner?.type === 'allow') ? winners[0] : undefined;
  }

  /** The Disallow that decides a path, if one does. */
  blockerOf(
    path: string,
    { rules, dialect }: Pick<LintedCrawler, 'rules' | 'dialect'>,
  ): Pattern | undefined {
    const winner = rules.winner(normalisePath(path, dialect), new Budget());
    return winner?.type === 'disallow' ? winner : undefined;
  }

  /** Searches the URLs of a pattern, on behalf of a line. */
  search(
    { line, pattern }: Omit<RuleLine, 'type'>,
    dialect: Dialect,
    ...conditions: Condition[]
  ): Witness {
    const witness = findWitness(
      shapesOfRule({ pattern }, dialect),
      conditions,
      dialect,
      this.budget,
    );
    if (witness.status === 'undecided') this.undecided.add(line);
    return witness;
  }

  /** A URL of a rule's pattern on which a reader gets a verdict, in the form that a report takes. */
  example(
    rule: Omit<RuleLine, 'type'>,
    verdict: RuleType,
    { agent, dialect, rules }: LintedCrawler,
    ...more: Condition[]
  ): Required<ExampleUrl> | undefined {
    const witness = this.search(rule, dialect, { rules, verdict }, ...more);
    return witness.status === 'found' ? { example: witness.example, agent: agent.name } : undefined;
  }

  /** A URL that a Disallow misses, though it blocks the one that `vary` makes it from. */
  missedVariant(rule: RuleLine, vary: (blocked: string) => string): ExampleUrl | undefined {
    const reader = rule.type === 'disallow' && this.readerOf(rule);
    const blocked = reader && exampleFor(rule.pattern, reader.dialect);
    if (!reader || !blocked || !this.blockerOf(blocked, reader)) return undefined;
    const example = vary(blocked);
    return this.blockerOf(example, reader) ? undefined : { example, agent: reader.agent.name };
  }

  /** A URL that a faulty rule was meant to decide, and that gets the other verdict. */
  missedBy(rule: RuleLine, meant: string): ExampleUrl | undefined {
    const reader = this.readerOf(rule);
    const verdict = rule.type === 'allow' ? 'disallow' : 'allow';
    return reader && this.example({ line: rule.line, pattern: meant }, verdict, reader);
  }
}

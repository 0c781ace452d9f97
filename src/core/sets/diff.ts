import { getOrMake, partition } from '../collections/index.ts';
import type { Agent, Dialect } from '../crawlers/index.ts';
import { type Group, normalisePath, type Robots, requestPath } from '../engine/index.ts';
import { decidingLine, judge, standsForTraining } from '../judge/index.ts';
import { mayStatePreferences } from '../usage/index.ts';
import { Budget } from './budget.ts';
import {
  type Comparison,
  compareRules,
  type Effect,
  haveSameRules,
  type Transition,
  transitions,
} from './compare-rules.ts';
import {
  audienceFor,
  type CrawlerOptions,
  chosenCrawlers,
  dropPartialNames,
} from './crawler-classes.ts';
import { comparePreferences, compareTraining, type PreferenceEffect } from './preference-diff.ts';
import {
  compareCleanParams,
  compareLists,
  compareOtherRecords,
  compareSetting,
  DELAY,
  LICENSE,
  type ListChange,
  type Pace,
  REQUEST_RATE,
  type SettingChange,
} from './record-diff.ts';
import { RuleSet } from './rule-set.ts';
import { ROBOTS_TXT } from './shape.ts';

export interface Change extends Effect {
  /** The crawlers that are affected alike. `*` stands for all that have no name here or in the registry. */
  agents: string[];
}

export interface PreferenceChange extends PreferenceEffect {
  agents: string[];
}

export type DelayChange = SettingChange<number | null>;

export interface Diff {
  /** Whether both files tell every crawler the same. Only sitemaps and `leftOut` do not count. */
  status: 'equivalent' | 'different' | 'undecided';
  /** The same, for an `if`: true only when proved, and null when undecided. */
  equivalent: boolean | null;
  /** Whether every URL stays allowed or blocked, whatever else differs; null when undecided. */
  sameVerdicts: boolean | null;
  /** The crawlers that were compared. */
  agents: string[];
  /** The changes for one set of crawlers stand together. */
  changes: Change[];
  preferences: PreferenceChange[];
  licenses: SettingChange<string[]>[];
  delays: DelayChange[];
  requestRates: SettingChange<Pace[]>[];
  cleanParams: ListChange;
  sitemaps: ListChange;
  /** The crawlers for which there may be changes that are not listed. */
  undecided: string[];
  /** What the proof does not cover: one path, and changed records that no crawler is known to act on. */
  leftOut: { paths: string[]; records: ListChange };
}

export type DiffOptions = CrawlerOptions;

/** Every change lists its crawlers. This many characters of names keep a diff printable as JSON. */
const MOST_NAME_CHARACTERS = 200_000_000;
const INDENT_OF_A_NAME = 12;

/** Lists each effect once for all the crawlers whose effects are alike. */
function gather<Found>(compared: readonly (Comparison<Found> & { names: string[] })[]): {
  changes: ({ agents: string[] } & Found)[];
  undecided: string[];
} {
  const undecided = compared.filter((each) => each.undecided).map(({ names }) => names);
  let room = MOST_NAME_CHARACTERS;
  const changes = partition(compared, ({ effects }) => JSON.stringify(effects)).flatMap((alike) => {
    const agents = alike.flatMap(({ names }) => names);
    const { effects } = alike[0];
    const size = agents.reduce((total, name) => total + name.length + INDENT_OF_A_NAME, 0);
    const listed = effects.slice(0, Math.max(1, room / size));
    room -= listed.length * size;
    if (listed.length < effects.length) undecided.push(agents);
    return listed.map((effect) => ({ agents, ...effect }));
  });
  return { changes, undecided: undecided.flat() };
}

function isProvedEmpty(changes: number, undecided: readonly string[]): boolean | null {
  if (changes > 0) return false;
  return undecided.length > 0 ? null : true;
}

function haveSameText(one: Group, other: Group): boolean {
  return (
    one.rules.length === other.rules.length &&
    one.rules.every(
      ({ type, pattern }, at) =>
        other.rules[at]?.type === type && other.rules[at]?.pattern === pattern,
    )
  );
}

/** Most edits leave most crawlers' rules as they were, and those need not be compiled. */
function touchedBy(before: Robots, after: Robots, chosen?: Dialect): (agent: Agent) => boolean {
  const twins = new Map<Group, Group>();
  const isKept = (old: Group, now: Group): boolean => {
    if (twins.get(old) !== now && haveSameText(old, now)) twins.set(old, now);
    return twins.get(old) === now;
  };
  return (agent) => {
    const old = audienceFor(before, agent, chosen).groups;
    const now = audienceFor(after, agent, chosen).groups;
    return old.length !== now.length || !old.every((group, at) => isKept(group, now[at] as Group));
  };
}

/** The part of a diff that is about Allow and Disallow. */
function verdictChanges(
  before: Robots,
  after: Robots,
  agents: readonly Agent[],
  dialect?: Dialect,
): { changes: Change[]; undecided: string[] } {
  const budget = new Budget();
  const isTouched = touchedBy(before, after, dialect);
  return gather(
    transitions(before, after, agents, dialect, isTouched).map((transition) => ({
      names: transition.agents.map(({ name }) => name),
      ...compareRules(transition.before, transition.after, transition.dialect, budget),
    })),
  );
}

/** Compares two files by what they tell each crawler about every URL. */
export function diff(before: Robots, after: Robots, options: DiffOptions = {}): Diff {
  const files = [before, after] as const;
  const agents = chosenCrawlers(files, options);
  // With no group the training token is told nothing, which opens nothing. `preferences` has that loss.
  const isSilenced = (agent: Agent): boolean =>
    standsForTraining(agent) && audienceFor(after, agent, options.dialect).token === null;
  const judged = agents.filter((agent) => !isSilenced(agent));
  const verdicts = verdictChanges(before, after, judged, options.dialect);
  // A budget of their own, so that intricate rules cannot hide a plain change of preference.
  const rest = [files, agents, options.dialect, new Budget()] as const;
  const delays = compareSetting(DELAY, ...rest);
  const rates = compareSetting(REQUEST_RATE, ...rest);
  const licenses = compareSetting(LICENSE, ...rest);
  const preferences = gather([...comparePreferences(...rest), ...compareTraining(...rest)]);
  const cleanParams = compareCleanParams(files);

  const parts = [verdicts, preferences, delays, rates, licenses];
  const undecided = [...new Set(parts.flatMap((part) => part.undecided))];
  const found = [...parts.map(({ changes }) => changes), cleanParams.added, cleanParams.removed];
  const equivalent = isProvedEmpty(found.filter(({ length }) => length > 0).length, undecided);
  const names = agents.map(({ name }) => name);
  if (!options.agents) {
    const lists = parts.flatMap(({ changes }) => changes.map((each) => each.agents));
    dropPartialNames(files, agents, [names, undecided, ...lists]);
  }
  return {
    status: equivalent === null ? 'undecided' : equivalent ? 'equivalent' : 'different',
    equivalent,
    sameVerdicts: isProvedEmpty(verdicts.changes.length, verdicts.undecided),
    agents: names,
    changes: verdicts.changes,
    preferences: preferences.changes,
    licenses: licenses.changes,
    delays: delays.changes,
    requestRates: rates.changes,
    cleanParams,
    sitemaps: compareLists(before.sitemaps, after.sitemaps),
    undecided,
    leftOut: { paths: [ROBOTS_TXT], records: compareOtherRecords(files) },
  };
}

/** How one URL's verdict changes for some crawlers. */
export type Flip = Pick<Change, 'agents' | 'change' | 'before' | 'after'>;

/** The patterns that some crawler gains or loses. Undefined where they are too many to list. */
function changedRules(pairs: readonly Transition[], dialect: Dialect): RuleSet | undefined {
  const budget = new Budget();
  const changed = budget.attempt(() =>
    pairs
      .filter((pair) => pair.dialect === dialect)
      .flatMap(({ before, after }) =>
        before.missingFrom(after, budget).concat(after.missingFrom(before, budget)),
      ),
  );
  return changed && new RuleSet(changed, dialect);
}

/**
 * Gives a function that says for whom a path flips. It asks once for crawlers that fare alike.
 * Flips for the same crawlers share one `agents` array.
 */
export function flipFinder(
  before: Robots,
  after: Robots,
  agents: readonly Agent[],
  chosen?: Dialect,
): (path: string) => Flip[] {
  const budget = new Budget();
  const token = [before, after].some(mayStatePreferences)
    ? agents.find(standsForTraining)
    : undefined;
  const flipsOfToken = token && trainingFlipFinder(before, after, token, chosen);
  // Dialects that read the rules alike may still read a URL differently.
  const pairs = partition(
    agents.filter((agent) => agent !== token),
    ({ dialect }) => chosen ?? dialect,
  )
    .flatMap((readers) => transitions(before, after, readers, chosen))
    .filter((each) => !haveSameRules(each.before, each.after, budget));
  const changed = {
    google: changedRules(pairs, 'google'),
    rfc9309: changedRules(pairs, 'rfc9309'),
  };
  /** Null for a path that no changed rule matches, as most do not: it cannot flip. */
  const comparable = (requested: string, dialect: Dialect): string | null => {
    const path = normalisePath(requested, dialect);
    if (path === ROBOTS_TXT && dialect === 'rfc9309') return null;
    return !changed[dialect] || changed[dialect].winner(path) ? path : null;
  };
  const nameLists = new Map<string, string[]>();
  const namesOf = (indexes: readonly number[]): string[] =>
    getOrMake(nameLists, indexes.join(), () =>
      indexes.flatMap((index) => pairs[index]?.agents.map(({ name }) => name) ?? []),
    );
  return (path) => {
    const requested = requestPath(path);
    const compared: Partial<Record<Dialect, string | null>> = {};
    const flips: [Omit<Flip, 'agents'>, pair: number][] = [];
    for (const [index, pair] of pairs.entries()) {
      if (compared[pair.dialect] === undefined)
        compared[pair.dialect] = comparable(requested, pair.dialect);
      const own = compared[pair.dialect];
      if (!own) continue;
      const [was, is] = [pair.before.ruleFor(own), pair.after.ruleFor(own)];
      const isBlocked = is?.type === 'disallow';
      if (isBlocked === (was?.type === 'disallow')) continue;
      flips.push([{ change: isBlocked ? 'blocked' : 'opened', before: was, after: is }, index]);
    }
    const found = partition(flips, ([flip]) => `${flip.before?.line} ${flip.after?.line}`).map(
      (alike) => ({ agents: namesOf(alike.map(([, index]) => index)), ...alike[0][0] }),
    );
    return flipsOfToken ? [...found, ...flipsOfToken(requested)] : found;
  };
}

/** The training token's verdict can flip by a Content-Signal or Content-Usage line. */
function trainingFlipFinder(
  before: Robots,
  after: Robots,
  token: Agent,
  dialect?: Dialect,
): (path: string) => Flip[] {
  const [old, now] = [before.forAgent(token, { dialect }), after.forAgent(token, { dialect })];
  const agents = [token.name];
  const anyone = after.forAgent('*', { dialect });
  return (path) => {
    const [was, is] = [judge(old, path), judge(now, path)];
    if (was.allowed === is.allowed) return [];
    if (is.reason === 'no-preference' && !anyone.isAllowed(path)) return [];
    const change = is.allowed ? 'opened' : 'blocked';
    return [{ agents, change, before: decidingLine(was), after: decidingLine(is) }];
  };
}

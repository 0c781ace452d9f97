import type { Agent } from '../crawlers/index.ts';
import { parse, type Robots } from '../engine/index.ts';
import {
  applyEdits,
  Budget,
  classesAcross,
  diff,
  obeyedRules,
  REGISTERED,
  type TextEdit,
} from '../sets/index.ts';
import { isLenient } from './directives.ts';
import type { FixEffect } from './fix.ts';
import { crawlerOn } from './linted-file.ts';

/** Each proof reads the whole file again. This many characters are a few seconds' work. */
const MOST_CHARACTERS_REREAD = 2_000_000;
/** What a proof costs even on an empty file, in characters. */
const CHARACTERS_A_PROOF = 3000;
/** What each User-agent line adds to that. */
const CHARACTERS_A_NAME = 100;
/** Changes times crawlers, for all of a file's fixes. It bounds the size of the result as JSON. */
const MOST_NAMES_LISTED = 2_000_000;

/** A group that loses its last rule joins the next, or seems to ask for something and does not. */
export function groupsWithRules({ groups }: Robots): number {
  return groups.filter(({ rules }) => rules.length > 0).length;
}

function mayFetchHome(robots: Robots, agent: Agent): boolean {
  return obeyedRules(robots, agent).winner('/', new Budget())?.type !== 'disallow';
}

/** Only a pattern with no text of its own matches the home page. */
const MATCHES_HOME = /^[/*$]{1,1000}$/;

function losersOfHome(before: Robots, after: Robots, crawlers = REGISTERED): string[] {
  const mayBlockHome = after.groups.some(({ rules }) =>
    rules.some(({ type, pattern }) => type === 'disallow' && MATCHES_HOME.test(pattern)),
  );
  if (!mayBlockHome) return [];
  return classesAcross(before, after, crawlers)
    .filter(([agent]) => !mayFetchHome(after, agent) && mayFetchHome(before, agent))
    .flatMap((agents) => agents.map(({ name }) => name));
}

/** A file as a parser reads it that skips misspelt directives and lines with no colon. */
function readStrictly({ text, lines }: Robots): Robots {
  const skipped = lines.filter(isLenient).map(({ start, end }) => ({ start, end, text: '' }));
  return parse(applyEdits(text, skipped));
}

/** Google's crawlers are known to be lenient. Any other may be strict. */
function maybeStrict({ lines }: Robots): Agent[] {
  const named = lines.flatMap(
    ({ kind, value }) => (kind === 'user-agent' && crawlerOn(value)) || [],
  );
  return [...new Set([...named, ...REGISTERED])].filter(({ dialect }) => dialect !== 'google');
}

/** Whether correcting a file's spelling could close or open the site to a strict parser. */
export function homeDependsOnSpelling(robots: Robots): boolean {
  const lenient = robots.groups.length > 0 ? robots.lines.filter(isLenient) : [];
  if (lenient.length === 0) return false;
  const closesHome = robots.lines.some(
    ({ kind, value }) => kind === 'disallow' && MATCHES_HOME.test(value),
  );
  if (!closesHome) return false;
  if (lenient.some(({ kind, value }) => kind !== 'user-agent' && MATCHES_HOME.test(value)))
    return true;
  // Two such lines can make up for each other, until only one of them is corrected.
  if (lenient.length > 1 && lenient.some(({ kind }) => kind === 'user-agent')) return true;
  const [strict, crawlers] = [readStrictly(robots), maybeStrict(robots)];
  return (
    losersOfHome(strict, robots, crawlers).length + losersOfHome(robots, strict, crawlers).length >
    0
  );
}

/** The effect of an automatic fix. */
export function noEffect(isObeyedByMore: boolean): FixEffect {
  return {
    warnings: [],
    closes: [],
    strict: isObeyedByMore ? { closes: [] } : null,
    changes: [],
    preferences: [],
    delays: [],
    requestRates: [],
    licenses: [],
    cleanParams: { added: [], removed: [] },
    sitemaps: { added: [], removed: [] },
  };
}

/** Proves what edits do to one file, within a limit on the work for all of them. */
export class EffectProver {
  readonly robots: Robots;
  readonly #newWarnings: (after: Robots) => FixEffect['warnings'];
  #charactersLeft = MOST_CHARACTERS_REREAD;
  #namesLeft = MOST_NAMES_LISTED;

  constructor(robots: Robots, newWarnings: (after: Robots) => FixEffect['warnings']) {
    this.robots = robots;
    this.#newWarnings = newWarnings;
  }

  /** Undefined where the proof is undecided, or where the edits would empty a group. */
  effectOf(edits: readonly TextEdit[]): FixEffect | undefined {
    const before = this.robots;
    if (this.#charactersLeft < 0) return undefined;
    const names = before.groups.reduce((sum, { agents }) => sum + agents.length, 0);
    this.#charactersLeft -= before.text.length + CHARACTERS_A_PROOF + names * CHARACTERS_A_NAME;
    const after = parse(applyEdits(before.text, edits), { url: before.origin });
    if (groupsWithRules(after) < groupsWithRules(before)) return undefined;
    const found = diff(before, after);
    const { changes, preferences, delays, undecided } = found;
    for (const { agents } of [...changes, ...preferences, ...delays])
      this.#namesLeft -= agents.length;
    const warnings =
      undecided.length > 0 || this.#namesLeft < 0 ? undefined : this.#newWarnings(after);
    if (!warnings || warnings.some(({ code }) => code === 'undecided')) {
      // The next proof on this file would cost as much, and fail as well.
      this.#charactersLeft = -1;
      return undefined;
    }
    const closes = changes.length > 0 ? losersOfHome(before, after) : [];
    const strict = this.#strictEffect(after, closes);
    const { requestRates, licenses, cleanParams, sitemaps } = found;
    const settings = { preferences, delays, requestRates, licenses, cleanParams, sitemaps };
    return { warnings, closes, strict, changes, ...settings };
  }

  #strictEffect(after: Robots, known: readonly string[]): FixEffect['strict'] {
    const lenient = this.robots.lines.filter(isLenient).length;
    if (lenient === 0) return null;
    const losers = losersOfHome(readStrictly(this.robots), readStrictly(after), maybeStrict(after));
    const closes = [...new Set(losers)].filter((name) => !known.includes(name));
    return closes.length > 0 || after.lines.filter(isLenient).length < lenient ? { closes } : null;
  }
}

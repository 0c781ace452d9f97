import { type Overlap, overlapsInFile, UndecidedError } from '../analysis/overlaps.ts';
import { escapePath } from '../engine/escapes.ts';
import { parse, type RuleType, SIZE_LIMIT } from '../engine/index.ts';
import { formatNumber } from '../wording/text.ts';
import { liesInside, type NewRule, ruleLine } from './patterns.ts';
import type { Choice, Limits } from './policy.ts';
import { PolicyError } from './validation.ts';

/** A closed path or an exception. */
export interface Entry extends NewRule {
  /** It was chosen for these crawlers, not for everyone. */
  isOwn: boolean;
}

/** An exception and a closed path that share URLs. */
export interface Meeting {
  exception: Entry;
  closed: Entry;
  /** The shared URLs are open. */
  lifts: boolean;
}

/** What a policy says for some crawlers, whatever rules it takes to say so. */
export interface Treatment {
  entries: Entry[];
  meetings: Meeting[];
  crawlDelay: number | null;
}

export function checkSize(text: string): void {
  if (text.length <= SIZE_LIMIT) return;
  throw new PolicyError(
    `The file would be over the ${formatNumber(SIZE_LIMIT)} bytes that crawlers read. Close fewer, wider paths.`,
  );
}

/** A file of one group, whose rule at index `i` is on line `i + 2`. */
export function groupOf(rules: readonly NewRule[]): string {
  const text = ['User-agent: *', ...rules.map(ruleLine)].join('\n');
  checkSize(text);
  return text;
}

function entriesOf(layers: readonly Limits[], isOwn: boolean): Entry[] {
  const read = (type: RuleType, key: 'allow' | 'block'): Entry[] =>
    [...new Set(layers.flatMap((layer) => layer[key] ?? []).map(escapePath))].map((pattern) => ({
      type,
      pattern,
      isOwn,
    }));
  return [...read('disallow', 'block'), ...read('allow', 'allow')];
}

function overlapsAmong(entries: readonly Entry[]): Overlap[] {
  try {
    return overlapsInFile(parse(groupOf(entries)));
  } catch (cause) {
    if (!(cause instanceof UndecidedError)) throw cause;
    throw new PolicyError(
      'The exceptions and closed paths meet in too many ways to prove a file right. Use fewer wildcards.',
      { cause },
    );
  }
}

/**
 * An exception opens all its URLs, but for closed paths that lie inside it. What is closed to some
 * crawlers only, an exception for everyone does not open.
 */
function meet(entries: readonly Entry[]): { meetings: Meeting[]; moot: Set<Entry> } {
  const moot = new Set<Entry>();
  const meetings = overlapsAmong(entries).map(({ allow, disallow, relation }) => {
    const exception = entries[allow.line - 2] as Entry;
    const closed = entries[disallow.line - 2] as Entry;
    if (relation === 'same' && exception.isOwn === closed.isOwn) {
      throw new PolicyError(
        `"${closed.pattern}" is both closed and, as "${exception.pattern}", an exception.`,
      );
    }
    const isInside = relation !== 'crossing' && liesInside(exception.pattern, closed.pattern);
    const isAround = relation === 'nested' && liesInside(closed.pattern, exception.pattern);
    const lifts = (exception.isOwn || !closed.isOwn) && !isAround;
    if (isInside && !lifts) moot.add(exception);
    if (relation === 'same' && lifts) moot.add(closed);
    return { exception, closed, lifts };
  });
  return { meetings, moot };
}

const SHUT_OUT: Treatment = {
  entries: [{ type: 'disallow', pattern: '/', isOwn: true }],
  meetings: [],
  crawlDelay: null,
};

/** Of several choices for one crawler, a block wins, and limits add up. */
export function treatmentOf(shared: Limits, choices: readonly Choice[]): Treatment {
  if (choices.includes('block')) return SHUT_OUT;
  const own = choices.filter((choice) => typeof choice === 'object');
  const all = [...entriesOf([shared], false), ...entriesOf(own, true)];
  const { meetings, moot } = meet(all);
  const useful = new Set(meetings.filter(({ lifts }) => lifts).map(({ exception }) => exception));
  const entries = all.filter(
    (each) => !moot.has(each) && (each.type === 'disallow' || useful.has(each)),
  );
  const kept = new Set(entries);
  return {
    entries,
    meetings: meetings.filter(({ exception, closed }) => kept.has(exception) && kept.has(closed)),
    crawlDelay: own.find(({ crawlDelay }) => crawlDelay)?.crawlDelay ?? shared.crawlDelay ?? null,
  };
}

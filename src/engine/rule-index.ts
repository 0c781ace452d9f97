import type { Dialect } from '../crawlers/agent.ts';
import { compileRule, type Pattern } from './pattern.ts';
import { valueAt } from './scanner.ts';
import type { Search } from './search.ts';
import { WildcardIndex } from './wildcard-index.ts';

/**
 * A compiled pattern, or the offset in the file of one that is still unread. Only a Disallow that
 * starts with `/` and stands for one pattern may stay unread.
 */
export type Entry = Pattern | number;

/** A list of this many entries or fewer is quicker to walk than to sort. */
const SHORT_LIST = 8;
/** Sorting a list costs about as much as this many walks over it. */
const WALKS_BEFORE_SORTING = 3;
const MANY_WILDCARDS = 8;
/** Stands for the character after the end of a literal prefix. */
const END = 0x80;

/** Whether a character of the file means just itself, in both dialects. */
function isLiteral(code: number): boolean {
  return code > 0x25 && code < 0x7f && code !== 0x2a;
}

/** Entries whose prefixes agree on their first `depth` characters. */
class Branch {
  /** Once sorted, in order of the character at `depth`. */
  entries: Entry[];
  depth: number;
  walks = 0;
  /** What all entries share between the parent's fork and this one. */
  stem = '';
  /** For each character at `depth`: the index in `entries` at which its run ends, `<< 7 | code`. */
  forks: number[] | undefined = undefined;
  /** The long runs that a URL has reached, by their place in `forks`. */
  children: (Branch | undefined)[] | undefined = undefined;
  /** The patterns whose prefix ends at `depth`. */
  ending: Pattern[] | WildcardIndex | undefined = undefined;

  constructor(entries: Entry[], depth: number) {
    this.entries = entries;
    this.depth = depth;
  }
}

/**
 * One crawler's rules, as a prefix tree that grows only where URLs keep coming.
 *
 * It starts as a list of offsets into the file. A check walks the list, compares the file's text
 * with the path in place, and compiles just the rules that it cannot rule out that way. A long list
 * that is walked often gets sorted by its next character, so `/shop/a` then meets only the rules
 * under `/s`, and in time only those under `/shop/a`. A site that is checked once pays for no index.
 */
export class RuleIndex {
  private readonly text: string;
  private readonly dialect: Dialect;
  private readonly root: Branch;

  constructor(text: string, dialect: Dialect, entries: Entry[]) {
    this.text = text;
    this.dialect = dialect;
    // Every path starts with a slash.
    this.root = new Branch(entries, 1);
  }

  /** Offers a search every pattern that could match its path. */
  offerTo(search: Search): void {
    const { url, start } = search;
    for (let branch = this.root; ; ) {
      if (branch.forks === undefined) {
        const { entries } = branch;
        if (entries.length <= SHORT_LIST || branch.walks++ < WALKS_BEFORE_SORTING) {
          this.walk(entries, 0, entries.length, branch.depth, search);
          return;
        }
        this.sort(branch);
      }
      const { depth, stem, ending } = branch;
      if (stem.length > 0 && !url.startsWith(stem, start + depth - stem.length)) return;
      if (ending instanceof WildcardIndex) ending.offerTo(search, depth);
      else if (ending) for (const pattern of ending) search.offer(pattern, depth);
      if (start + depth >= url.length) return;

      const forks = branch.forks as number[];
      const code = url.charCodeAt(start + depth);
      let fork = 0;
      while (fork < forks.length && ((forks[fork] as number) & 0x7f) !== code) fork++;
      if (fork === forks.length) return;
      const from = fork === 0 ? 0 : (forks[fork - 1] as number) >> 7;
      const to = (forks[fork] as number) >> 7;
      if (to - from <= SHORT_LIST) {
        this.walk(branch.entries, from, to, depth + 1, search);
        return;
      }

      branch.children ??= new Array(forks.length).fill(undefined);
      branch = branch.children[fork] ??= new Branch(branch.entries.slice(from, to), depth + 1);
    }
  }

  private walk(entries: Entry[], from: number, to: number, depth: number, search: Search): void {
    const { text } = this;
    const { url, start } = search;
    for (let index = from; index < to; index++) {
      const entry = entries[index] as Entry;
      if (typeof entry !== 'number') {
        search.offer(entry, depth);
        continue;
      }
      for (let at = depth; ; at++) {
        const code = entry + at < text.length ? text.charCodeAt(entry + at) : 0;
        if (!isLiteral(code)) {
          search.offer(this.compile(entries, index), at);
          break;
        }
        if (start + at >= url.length || code !== url.charCodeAt(start + at)) break;
      }
    }
  }

  private compile(entries: Entry[], index: number): Pattern {
    const entry = entries[index] as Entry;
    if (typeof entry !== 'number') return entry;
    const pattern = compileRule(
      'disallow',
      valueAt(this.text, entry),
      this.dialect,
      entry,
    )[0] as Pattern;
    entries[index] = pattern;
    return pattern;
  }

  /** The character at a depth of an entry's literal prefix, or END. */
  private codeAt(entries: Entry[], index: number, depth: number): number {
    const entry = entries[index] as Entry;
    if (typeof entry === 'number' && entry + depth < this.text.length) {
      const code = this.text.charCodeAt(entry + depth);
      if (isLiteral(code)) return code;
    }
    const { prefix } = this.compile(entries, index);
    return depth < prefix.length ? prefix.charCodeAt(depth) : END;
  }

  /** Moves a branch past what all its entries share. */
  private growStem(branch: Branch): void {
    const { entries } = branch;
    for (
      let code = this.codeAt(entries, 0, branch.depth);
      code !== END;
      code = this.codeAt(entries, 0, branch.depth)
    ) {
      for (let index = entries.length - 1; index > 0; index--) {
        if (this.codeAt(entries, index, branch.depth) !== code) return;
      }
      branch.stem += String.fromCharCode(code);
      branch.depth++;
    }
  }

  /** A counting sort by the character at which the entries part. */
  private sort(branch: Branch): void {
    this.growStem(branch);
    const { entries, depth } = branch;
    const places: number[] = new Array(END + 1).fill(0);
    for (let index = 0; index < entries.length; index++) {
      (places[this.codeAt(entries, index, depth)] as number)++;
    }
    const forks: number[] = [];
    let total = 0;
    for (let code = 0; code < END; code++) {
      const count = places[code] as number;
      places[code] = total;
      total += count;
      if (count > 0) forks.push((total << 7) | code);
    }
    const sorted = entries.slice(0, total);
    const ending: Pattern[] = [];
    for (let index = 0; index < entries.length; index++) {
      const code = this.codeAt(entries, index, depth);
      if (code === END) ending.push(entries[index] as Pattern);
      else sorted[(places[code] as number)++] = entries[index] as Entry;
    }
    branch.entries = sorted;
    // Copies, because an array that grew by pushing keeps its spare room.
    branch.forks = forks.slice();
    if (ending.length > MANY_WILDCARDS) branch.ending = new WildcardIndex(ending);
    else if (ending.length > 0) branch.ending = ending.slice();
  }
}

import type { Pattern } from './pattern.ts';
import type { Search } from './search.ts';

interface Bucket {
  patterns: Pattern[];
  /** The last search that it was offered to, since a URL can hold a trigram many times. */
  lastSearch: number;
}

/** Rolls one more character into the hash of the last three. */
function roll(hash: number, code: number): number {
  return ((hash << 5) ^ code) & 0x7fff;
}

/**
 * Patterns that share a prefix, each filed under three characters that any match must contain.
 * `/*?sort=` might go under `?so`, and is then tried only on URLs that have `?so` in them.
 */
export class WildcardIndex {
  readonly #buckets: (Bucket | undefined)[];
  /** Patterns with no three literal characters in a row after the prefix. */
  readonly #unfiled: Pattern[] = [];
  readonly #shift: number;
  #searches = 0;

  constructor(patterns: readonly Pattern[]) {
    const bits = Math.min(15, 34 - Math.clz32(patterns.length));
    this.#shift = 32 - bits;
    this.#buckets = new Array(1 << bits).fill(undefined);

    // Text that many patterns share is likely to be common in URLs too.
    const popularity: number[] = new Array(1 << bits).fill(0);
    const slotsOfEach = patterns.map((pattern) => this.#slotsOf(pattern));
    for (const slots of slotsOfEach) for (const slot of slots) (popularity[slot] as number)++;

    slotsOfEach.forEach((slots, index) => {
      const pattern = patterns[index] as Pattern;
      if (slots.length === 0) {
        this.#unfiled.push(pattern);
        return;
      }
      const rarest = slots.reduce((a, b) =>
        (popularity[b] as number) <= (popularity[a] as number) ? b : a,
      );
      const bucket = this.#buckets[rarest];
      if (bucket) bucket.patterns.push(pattern);
      else this.#buckets[rarest] = { patterns: [pattern], lastSearch: 0 };
    });
  }

  /** Offers the patterns that could match a path whose first `depth` characters match them all. */
  offerTo(search: Search, depth: number): void {
    for (const pattern of this.#unfiled) search.offer(pattern, depth);
    const { url } = search;
    const serial = ++this.#searches;
    let hash = 0;
    // From the prefix's last character, because a pattern that starts with `*` has no prefix.
    for (let at = search.start + depth - 1; at < url.length; at++) {
      hash = roll(hash, url.charCodeAt(at));
      const bucket = this.#buckets[this.#slot(hash)];
      if (bucket === undefined || bucket.lastSearch === serial) continue;
      bucket.lastSearch = serial;
      for (const pattern of bucket.patterns) search.offer(pattern, depth);
    }
  }

  #slot(hash: number): number {
    return Math.imul(hash, 0x9e3779b1) >>> this.#shift;
  }

  #slotsOf(pattern: Pattern): number[] {
    const slots: number[] = [];
    for (const piece of pattern.pieces) {
      let hash = 0;
      for (let at = 0; at < piece.length; at++) {
        hash = roll(hash, piece.charCodeAt(at));
        if (at >= 2) slots.push(this.#slot(hash));
      }
    }
    return slots;
  }
}

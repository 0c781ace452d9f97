import { type Finder, matchesPattern, outranks, type Pattern } from './pattern.ts';
import { PositionIndex } from './position-index.ts';

/** Characters searched for wildcards after which it is cheaper to index the URL. */
const PLAIN_SEARCH_BUDGET = 100_000;

/** One normalised path on its way past the candidate patterns. */
export class Search implements Finder {
  readonly url: string;
  /** Where the path starts in `url`. */
  readonly start: number;
  /** Every match, where the caller wants more than the winner. */
  readonly matches: Pattern[] | undefined;
  winner: Pattern | undefined = undefined;
  private searched = 0;
  private positions: PositionIndex | undefined = undefined;

  constructor(url: string, start: number, matches?: Pattern[]) {
    this.url = url;
    this.start = start;
    this.matches = matches;
  }

  /** Tries a pattern whose first `known` characters are known to match. */
  offer(pattern: Pattern, known: number): void {
    const wouldWin = this.winner === undefined || outranks(pattern, this.winner);
    if (!wouldWin && this.matches === undefined) return;
    if (!matchesPattern(pattern, this.url, this.start, known, this)) return;
    if (wouldWin) this.winner = pattern;
    this.matches?.push(pattern);
  }

  indexOf(piece: string, from: number): number {
    if (this.searched < PLAIN_SEARCH_BUDGET) {
      this.searched += this.url.length - from;
      return this.url.indexOf(piece, from);
    }
    this.positions ??= new PositionIndex(this.url);
    return this.positions.indexOf(piece, from);
  }
}

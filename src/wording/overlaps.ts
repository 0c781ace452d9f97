import { type Overlap, overlapKind } from '../analysis/overlaps.ts';
import { count, list } from './text.ts';

/** In the order in which overlaps are listed. */
export const OVERLAP_KINDS = {
  'carve-out': {
    title: 'Carve-outs',
    noun: 'carve-out',
    meaning: 'a longer Allow reopens part of a blocked area',
  },
  tie: { title: 'Ties', noun: 'tie', meaning: 'the two are equally long, and Allow wins' },
  nested: {
    title: 'Nested pairs',
    noun: 'nested pair',
    meaning: 'one rule covers all the URLs of the other',
  },
  crossing: {
    title: 'Crossing pairs',
    noun: 'crossing pair',
    meaning: 'each rule also matches URLs that the other does not',
  },
} as const;

/** "42 overlaps (7 carve-outs and 35 crossing pairs)". */
export function overlapCounts(overlaps: readonly Overlap[]): string {
  if (overlaps.length === 0) return 'no overlaps';
  const parts = Object.entries(OVERLAP_KINDS).flatMap(([kind, { noun }]) => {
    const { length } = overlaps.filter((overlap) => overlapKind(overlap) === kind);
    return length > 0 ? [count(length, noun)] : [];
  });
  return `${count(overlaps.length, 'overlap')} (${list(parts)})`;
}

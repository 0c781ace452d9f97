import { barePattern, matchesPattern } from './pattern.ts';

export interface Span {
  start: number;
  end: number;
}

/** The parts of an explanation's `path` that the literal text of a match's `compared` covers. */
export function matchedSpans(compared: string, path: string): Span[] {
  const pattern = barePattern(compared);
  const spans: Span[] = [{ start: 0, end: pattern.prefix.length }];
  const recorder = {
    indexOf(piece: string, from: number): number {
      const start = path.indexOf(piece, from);
      spans.push({ start, end: start + piece.length });
      return start;
    },
  };
  if (!matchesPattern(pattern, path, 0, 0, recorder)) return [];
  const last = /\*([^*]*)\$$/.exec(compared)?.[1] ?? '';
  spans.push({ start: path.length - last.length, end: path.length });
  return spans.filter(({ start, end }) => end > start);
}

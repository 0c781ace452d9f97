import type { Finder } from './pattern.ts';
import { codeAt, offsetOf } from './strings.ts';

/**
 * Finds text in an ASCII string 32 positions at a time, from one bit set for each character.
 * It bounds the cost of a file whose tens of thousands of wildcards all nearly match a long URL.
 */
export function positionIndex(text: string): Finder['indexOf'] {
  const words = (text.length >> 5) + 2;
  const bits = new Int32Array(128 * words);
  for (let at = 0; at < text.length; at++)
    (bits[codeAt(text, at) * words + (at >> 5)] as number) |= 1 << at;

  return (piece, from) => {
    const last = text.length - piece.length;
    // The character that ruled out the last 32 positions is likely to rule out the next.
    let index = 0;
    let row = codeAt(piece, 0) * words;
    for (
      let base = offsetOf(text, piece[0] as string, from);
      base >= 0 && base <= last;
      base += 32
    ) {
      let alive = -1;
      for (let left = piece.length; ; ) {
        const at = base + index;
        const word = row + (at >> 5);
        alive &= ((bits[word] as number) >>> at) | (((bits[word + 1] as number) << 1) << (31 - at));
        if (alive === 0) break;
        if (--left === 0) return base + 31 - Math.clz32(alive & -alive);
        if (++index === piece.length) index = 0;
        row = codeAt(piece, index) * words;
      }
    }
    return -1;
  };
}

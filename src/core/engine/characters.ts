import type { Dialect } from '../crawlers/index.ts';
import { codeAt } from './strings.ts';

// One pass over a path gives a 30-bit summary of the characters in it. That tells whether the path
// needs normalising, and rules out most wildcards at once: `/*?sort=` needs a `?`.

/** The path may need escaping or resolving. */
const IRREGULAR = 1;
/** It has an escape, or a `*` or `$`, which RFC 9309 compares in escaped form. */
const SPECIAL = 2;
/** The bits that a pattern's text demands of a path. Its `*` and `$` demand nothing. */
export const LITERALS = ~(IRREGULAR | SPECIAL);
const DOT = 4;
/** It has a `?`. */
export const QUERY = 16;

/**
 * The characters of each bit, from the lowest. The most telling in real rules have one to
 * themselves, and the slash follows the dot so that one shift finds `/.`.
 */
const CLASSES = ['#\\', '%*$', ...'./?=&_bcdfghklmprsuvwxy', 'ae', 'io', 'jqz'];

const BITS = new Int32Array(128)
  .fill(IRREGULAR)
  .fill(0, 0x21, 0x7f)
  // The digits share a bit, and so do the capitals.
  .fill(1 << 28, 0x30, 0x3a)
  .fill(1 << 29, 0x41, 0x5b);
CLASSES.forEach((characters, index) => {
  for (const character of characters) BITS[codeAt(character, 0)] = 1 << index;
});

export const bitOf = (code: number): number => (code < 128 ? (BITS[code] as number) : IRREGULAR);

/** The summary of a text between two offsets. */
export function summarise(text: string, start: number, end: number): number {
  let summary = 0;
  let dotAfterSlash = 0;
  let previous = 0;
  for (let at = start; at < end; at++) {
    const bit = bitOf(codeAt(text, at));
    summary |= bit;
    dotAfterSlash |= (previous >> 1) & bit;
    previous = bit;
  }
  return dotAfterSlash & DOT ? summary | IRREGULAR : summary;
}

/** Whether a path with this summary is matched just as it stands, in both dialects. */
export function readsAlike(summary: number): boolean {
  return (summary & (IRREGULAR | SPECIAL)) === 0;
}

/** Whether the path of a URL, with this summary, can be matched just as it stands. */
export function isPlain(url: string, summary: number, dialect: Dialect): boolean {
  if (readsAlike(summary)) return true;
  const respelt = dialect === 'google' ? /%(?:.?[a-f]|2E)/ : /%(?:.?[a-f]|(?!2[0F])[2-7])|[*$]/;
  return (summary & IRREGULAR) === 0 && !respelt.test(url);
}

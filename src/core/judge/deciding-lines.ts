import { encodeText, mapLines, parse, Robots } from '../engine/index.ts';
import { maySpeakOfUse } from '../usage/index.ts';

/** How every spelling of a group's, a rule's or a preference's key starts. One line more does no harm. */
const MAY_DECIDE = /[ \t\v\f]*(?:di[as]|allow|user|content-[su]|license)/iy;

/**
 * A file with the lines emptied that bear on no verdict: comments, sitemaps, markup. The others
 * keep their numbers. It is quicker to read, and many more sites share it than share a whole file.
 */
export function decidingLines(file: Uint8Array): Uint8Array {
  const robots = parse(file);
  const source = Robots.sourceOf(robots);
  if (source.outline().agent.length === 0 && !maySpeakOfUse(robots)) return new Uint8Array();
  const text = source.counted;
  const lines = mapLines(text, (start, end) => {
    MAY_DECIDE.lastIndex = start;
    return MAY_DECIDE.test(text) ? text.slice(start, end) : '';
  });
  lines.length = lines.findLastIndex(Boolean) + 1;
  return encodeText(lines.join('\n'));
}

import { type FileProblem, type Robots, SIZE_LIMIT } from '../engine/index.ts';
import { formatNumber } from '../phrases/index.ts';

export {
  CHALLENGE_BYTES,
  challengeVendor,
  mayHoldChallenge,
  type SuspectAnswer,
} from './challenges.ts';
export {
  type ErrorPage,
  errorPageIn,
  errorPageSentence,
  HEADLINE_WITHIN,
  hidesRules,
  isLfsPointer,
} from './error-page.ts';
export { type ManagedBlock, managedBlockSentence, managedBlocks, managedLines } from './managed.ts';
export { isOtherText, parseGiven } from './other-text.ts';

/** The engine's problems, and one that only reports look for. */
export type ContentProblem = FileProblem | { kind: 'binary' };

/** Enough for the first control character of any image, font or compressed stream. */
const LOOKED_AT = 512;

/** Whether content starts with control characters that no text has. DOS ends a text with 0x1A. */
export function startsAsBinary(content: string | Uint8Array): boolean {
  const end = Math.min(content.length, LOOKED_AT);
  for (let at = 0; at < end; at++) {
    const code = typeof content === 'string' ? content.charCodeAt(at) : (content[at] as number);
    if (code < 0x20 && (code < 0x09 || (code > 0x0d && code !== 0x1a))) return true;
  }
  return false;
}

/** The first characters of each. A dot stands for a byte that is not UTF-8. */
const PACKINGS = Object.entries({
  zip: /^PK\x03\x04/,
  zstd: /^\(.\/[^ -~]/,
  bzip2: /^BZh\d1AY&SY/,
  xz: /^.7zXZ\0/,
  '7z': /^7z..'\x1c/,
  tar: /^[^\n]{256}\0ustar/,
  Parquet: /^PAR1[^ -~]/,
});

/** The name of the binary format that a text was decoded from, if it is a known one. */
export function packingOf(text: string): string | undefined {
  return PACKINGS.find(([, start]) => start.test(text))?.[0];
}

export const UNMARKED_UTF_16 = 'UTF-16 with no byte order mark. Save it as UTF-8';

/** Read as UTF-8, such a file has a zero beside each Latin letter. This only words a refusal. */
export function isUnmarkedUtf16(text: string): boolean {
  return /(?:[ -~]\0){5}/.test(text.slice(0, 256));
}

/** Why crawlers find fewer rules in a file than its author meant. */
export function problemsOf(robots: Robots): ContentProblem[] {
  const { problems, text } = robots;
  if (problems.some(({ kind }) => kind !== 'too-large')) return problems;
  const format = packingOf(text);
  if (format) return [{ kind: 'compressed', format }];
  return startsAsBinary(text) && robots.groups.length === 0 ? [{ kind: 'binary' }] : problems;
}

export function problemSentence(problem: ContentProblem): string {
  switch (problem.kind) {
    case 'html':
      return 'This is a web page, not a robots.txt file. Crawlers obey only lines in it that happen to be rules.';
    case 'compressed':
      return `This file is packed with ${problem.format}, so it shows no rules. Unpack it.`;
    case 'binary':
      return 'This is binary data, not a robots.txt file. Crawlers find no rules in it.';
    case 'warc':
      return 'This is a WARC archive, not a robots.txt file.';
    case 'utf-16':
      return 'This file is UTF-16, in which crawlers find no rules. Save it as UTF-8.';
    case 'too-large':
      return `This file is over ${formatNumber(SIZE_LIMIT)} bytes. Crawlers ignore line ${problem.firstLostLine} and all after it.`;
  }
}

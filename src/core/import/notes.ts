import { type Note, type Said, sayingFrom } from '../generate/index.ts';
import { count, lineList, list, shorten } from '../phrases/index.ts';
import type { DeadReason } from '../sets/index.ts';

/** A line of the file that the policy does without. */
export interface LeftOut {
  line: number;
  text: string;
  why: DeadReason | 'no-crawler' | 'not-understood' | 'not-in-force';
  /** The line that decides in its place. */
  by: number | null;
}

const REASONS: Record<LeftOut['why'], string> = {
  duplicate: 'repeats',
  shadowed: 'is covered by',
  overridden: 'is overridden by',
  'needless-allow': 'allows what is allowed anyway',
  'matches-nothing': 'matches no URL',
  'no-crawler': 'applies to no crawler',
  'not-understood': 'means nothing to crawlers',
  'not-in-force': 'is not in force for any crawler',
};

export function leftOutText({ line, text, why, by }: LeftOut): string {
  const reason = REASONS[why];
  const needsLine = why === 'duplicate' || why === 'shadowed' || why === 'overridden';
  return `line ${line}, ${shorten(text, 200)} (${reason}${needsLine ? (by ? ` line ${by}` : ' other rules') : ''})`;
}

const WORDINGS = {
  'left-out': ({ lines }: { lines: LeftOut[] }) =>
    `Skipped ${count(lines.length, 'line')} with no effect: ${lineList(lines.map(({ line }) => line))}.`,
  password: ({ lines }: { lines: number[] }) =>
    `Removed the user name and password of a URL on ${lineList(lines)}. Anyone can read robots.txt, so change that password.`,
  'password-in-rule': ({ lines }: { lines: number[] }) =>
    `Kept the user name and password of a URL on ${lineList(lines)}, since the rule would match other URLs without them. Anyone can read robots.txt, so change that password.`,
  verbatim: ({ cause }: { cause: string }) =>
    `The paths are kept as written (verbatim: true), so the longest rule wins, as in the file. Otherwise: ${cause}`,
  'doubtful-name': ({ agents }: { agents: string[] }) =>
    `No known crawler has these names, which may be misspelt: ${list(agents, 10)}. The policy keeps them, with /1.0 added to show that they are meant. Lint suggests the right ones.`,
  'cut-short': ({ firstLostLine }: { firstLostLine: number }) =>
    `Crawlers ignore line ${firstLostLine} and all after it, so the policy does too.`,
};

export type ImportNote = Note | Said<typeof WORDINGS>;
export const importNote = sayingFrom(WORDINGS);

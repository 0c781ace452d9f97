import type { Robots } from '../engine/index.ts';
import { vendorOfPage } from './challenges.ts';

/** A server's or a firewall's message, in place of the file. */
export interface ErrorPage {
  /** The HTTP status that it names or stands for; null for a bot challenge. */
  status: number | null;
}

const PHRASES: [status: number | null, phrase: RegExp][] = [
  [
    null,
    /just a moment|attention required|checking your browser|captcha|verify you are (?:a )?human/i,
  ],
  [502, /bad gateway|proxy error|upstream connect error/i],
  [
    503,
    /service (?:is )?(?:temporarily )?unavailable|no healthy upstream|(?:under|for) maintenance|backend fetch failed/i,
  ],
  [504, /gateway time-?out|timed out|request timeout/i],
  [
    500,
    /internal ?(?:server )?error|(?:server|application|database|fatal) error|error establishing/i,
  ],
  [429, /too many requests|rate limit/i],
  [401, /unauthori[sz]ed|authori[sz]ation required/i],
  [403, /forbidden|access ?denied/i],
  [404, /not ?found|no ?such ?key|cannot get \//i],
];

/** A number counts at the start, or after a word that announces it. "Top 500 Teas" is no error. */
const STATUS =
  /(?:^\W*|\b(?:error|status|code|http\/[\d.]+|http)(?:_?code)?\W{1,4}|\| )(40\d|410|429|451|50\d|52\d|530)(?![\w.,]\w)(?!\w)/im;

/** An error is looked for in this many characters. */
export const HEADLINE_WITHIN = 20_000;

/** Of a web page only the title and first heading count, since its scripts mention errors too. */
function headlineOf(text: string): string {
  if (!/<(?:!doctype html|html|head|body|title|h1)\b/i.test(text)) return text.slice(0, 500);
  const headings = [
    /<title[^<>]*>([^<]{0,200})/i,
    /<h1[^<>]*>([^<]{0,200})/i,
    /<pre>([^<]{0,200})/i,
  ];
  return headings.map((tag) => tag.exec(text)?.[1] ?? '').join('\n');
}

/** The error that a file with no groups reports, whether as HTML, text, JSON or XML. */
export function errorPageIn(robots: Robots): ErrorPage | undefined {
  const { text } = robots;
  const opening = text.slice(0, HEADLINE_WITHIN);
  // This clears nearly every file of an archive at its first lines.
  if (/(?:^|\n)user-agent:/i.test(opening)) return undefined;
  const headline = headlineOf(opening.replace(/^[ \t]*#.*/gm, ''));
  if (/^[ \t]*(?:(?:dis)?allow|content-(?:signal|usage)|license)[ \t]*:/im.test(headline))
    return undefined;
  const named = STATUS.exec(headline)?.[1];
  const told = named ? Number(named) : PHRASES.find(([, phrase]) => phrase.test(headline))?.[0];
  const status = vendorOfPage(text) ? null : told;
  // Last, since it splits the whole text into lines.
  if (status === undefined || robots.groups.length + robots.sitemaps.length > 0) return undefined;
  return { status };
}

/** What a checkout holds in place of a file that was never pulled. */
export function isLfsPointer(text: string): boolean {
  return text.startsWith('version https://git-lfs.');
}

/**
 * Whether a saved text, whose status nobody kept, leaves a site's rules unknown. A page such as
 * "404 Not Found" does not: sent with that status or with 200, it means that there are none.
 */
export function hidesRules(robots: Robots): boolean {
  if (isLfsPointer(robots.text)) return true;
  const status = errorPageIn(robots)?.status;
  return status !== undefined && (status === null || status >= 500 || [407, 429].includes(status));
}

export function errorPageSentence({ status }: ErrorPage): string {
  const page = status === null ? 'a bot challenge' : `an error page (HTTP ${status})`;
  return `This is ${page}, not a robots.txt file, so it does not show the site's rules.`;
}

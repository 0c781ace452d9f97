import type { Dialect } from '../crawlers/agent.ts';
import { lineNames } from './agent-names.ts';
import { compileRule, SIGN_OF_EXTRA_PATTERNS } from './pattern.ts';
import { type Entry, unreadRule } from './rule-index.ts';
import { Scanner } from './scanner.ts';
import { codeAt, offsetOf } from './strings.ts';

export interface Selection {
  /** The first of the crawler's tokens that the file names; null if it names none. */
  token: string | null;
  entries: Entry[];
}

const SLASH = 0x2f;

/** Rules out most User-agent lines without reading them: a line starts with the token it names. */
function mayName(scanner: Scanner, token: string): boolean {
  if (scanner.valueStart < 0) return true;
  for (let index = 0, length = token.length; index < length; index++) {
    const code = scanner.valueCode(index);
    if (code > 0x7f) return true;
    if ((code | 0x20) !== (codeAt(token, index) | 0x20)) return false;
  }
  return true;
}

/** The place in `tokens` of the first that the current line names, if that is before `limit`. */
function rankOfLine(
  scanner: Scanner,
  tokens: readonly string[],
  limit: number,
  dialect: Dialect,
): number {
  for (let rank = 0; rank < limit; rank++) {
    const token = tokens[rank] as string;
    if (mayName(scanner, token) && lineNames(scanner.value(), token, dialect)) return rank;
  }
  return limit;
}

/** Finds, in one pass over a file, the rules of the groups that a crawler obeys. */
export function selectRules(text: string, tokens: readonly string[], dialect: Dialect): Selection {
  const scanner = new Scanner(text);
  let entries: Entry[] = [];
  let best = tokens.length;
  let obeying = false;
  let afterRule = false;
  let nextSign = 0;

  while (scanner.next()) {
    const { kind, valueStart } = scanner;
    if (kind === 'other') continue;
    if (kind === 'user-agent') {
      if (afterRule) obeying = false;
      afterRule = false;
      const limit = Math.min(best + 1, tokens.length);
      const rank = rankOfLine(scanner, tokens, limit, dialect);
      if (rank === limit) continue;
      if (rank < best && entries.length > 0) entries = [];
      best = rank;
      obeying = true;
      continue;
    }
    afterRule = true;
    if (!obeying) continue;

    let mayStayUnread = valueStart >= 0 && scanner.valueCode(0) === SLASH;
    if (mayStayUnread && (kind === 'allow' || dialect !== 'google')) {
      if (nextSign >= 0 && nextSign < valueStart)
        nextSign = offsetOf(text, SIGN_OF_EXTRA_PATTERNS[dialect], valueStart);
      mayStayUnread = nextSign < 0 || nextSign >= scanner.end;
    }
    if (mayStayUnread) {
      entries.push(unreadRule(kind, valueStart));
      continue;
    }
    for (const pattern of compileRule(kind, scanner.value(), dialect, scanner.start)) {
      if (pattern.prefix === '' ? pattern.pieces.length > 0 : codeAt(pattern.prefix, 0) === SLASH)
        entries.push(pattern);
    }
  }
  return { token: tokens[best] ?? null, entries };
}

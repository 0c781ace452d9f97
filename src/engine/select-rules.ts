import type { Dialect } from '../crawlers/agent.ts';
import { lineNames, mayName } from './agent-names.ts';
import { compileRule } from './pattern.ts';
import type { Entry } from './rule-index.ts';
import { Scanner } from './scanner.ts';

export interface Selection {
  /** The first of the crawler's tokens that the file names; null if it names none. */
  token: string | null;
  entries: Entry[];
}

const SLASH = 0x2f;
/** In others' groups, jumping ahead beats reading on only once a group has proved this long. */
const RULES_BEFORE_JUMP = 3;

/** The place in `tokens` of the first that the current line names, if that is before `limit`. */
function rankOfLine(
  scanner: Scanner,
  tokens: readonly string[],
  limit: number,
  dialect: Dialect,
): number {
  for (let rank = 0; rank < limit; rank++) {
    const token = tokens[rank] as string;
    if (scanner.valueStart >= 0 && !mayName(scanner.text, scanner.valueStart, token)) continue;
    if (lineNames(scanner.value(), token, dialect)) return rank;
  }
  return limit;
}

/** Finds, in one pass over a file, the rules of the groups that a crawler obeys. */
export function selectRules(text: string, tokens: readonly string[], dialect: Dialect): Selection {
  const scanner = new Scanner(text);
  let entries: Entry[] = [];
  let best = tokens.length;
  let obeying = false;
  let rulesInGroup = 0;
  let nextQuery = dialect === 'google' ? text.length : -1;

  scanner.skipToAgentLine();
  while (scanner.next()) {
    const { kind, valueStart } = scanner;
    if (kind === 'other') continue;
    if (kind === 'user-agent') {
      if (rulesInGroup > 0) obeying = false;
      rulesInGroup = 0;
      const limit = Math.min(best + 1, tokens.length);
      const rank = rankOfLine(scanner, tokens, limit, dialect);
      if (rank === limit) continue;
      if (rank < best && entries.length > 0) entries = [];
      best = rank;
      obeying = true;
      continue;
    }
    rulesInGroup++;
    if (!obeying) {
      if (rulesInGroup >= RULES_BEFORE_JUMP) scanner.skipToAgentLine();
      continue;
    }
    // An Allow in Google's dialect, or a query in the RFC's, can stand for several patterns.
    if (nextQuery < scanner.start) nextQuery = scanner.find('?', scanner.start);
    if (
      kind === 'disallow' &&
      nextQuery >= scanner.end &&
      valueStart >= 0 &&
      valueStart < scanner.end &&
      text.charCodeAt(valueStart) === SLASH
    ) {
      entries.push(valueStart);
      continue;
    }
    for (const pattern of compileRule(kind, scanner.value(), dialect, scanner.start)) {
      if (pattern.text.startsWith('/') || pattern.text.startsWith('*')) entries.push(pattern);
    }
  }
  return { token: tokens[best] ?? null, entries };
}

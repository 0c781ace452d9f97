import { SEVERITIES, type Severity } from '../../core/lint/index.ts';
import { count, shorten } from '../../core/phrases/index.ts';
import { BlockedUrls } from './blocked-urls.ts';
import {
  ADVICE,
  type FindingData,
  findingMessage,
  type RuleCode,
  type SiteCode,
} from './findings.ts';
import type { NoFix } from './no-fix.ts';
import { isLimit, type Reason, reasonText } from './reasons.ts';
import type { Block, Rulebook } from './rulebook.ts';
import type { AuditExample, AuditFix, SiteFinding, Step, Subject, Unchecked } from './types.ts';

const EXAMPLES_KEPT = 10;
const LONGEST_EXAMPLE = 2000;

const PLURALS: Partial<Record<Subject, string>> = {
  'stylesheet or script': 'stylesheets and scripts',
};
const UNCHECKED_FOR: Partial<Record<Subject, string>> = {
  crawler: ', for blocked URLs',
  page: ', for noindex and resources',
  'stylesheet or script': ', for what is loaded in turn',
};

/** A copy, since a slice keeps a whole piece of its sitemap in memory. */
function kept(url: string): string {
  return structuredClone(shorten(url, LONGEST_EXAMPLE));
}

export type Cause = {
  [Code in SiteCode]: { code: Code; data: FindingData<Code> };
}[SiteCode] & {
  severity: Severity;
  source: string;
  line?: number | undefined;
  /** Tells apart causes that have the same code and place. */
  variant?: string;
};

/** A finding whose URLs are still being counted. */
export interface OpenFinding {
  cause: Cause;
  agents: Set<string>;
  count: number;
  examples: AuditExample[];
  /** For a finding about a rule: its file, and what an edit would have to open. */
  blocked?: { rulebook: Rulebook; urls: BlockedUrls };
}

/** The example for the URL at which a chain ends. */
export function exampleOf(chain: readonly Step[]): AuditExample {
  const steps = chain.map((step) => ({ ...step, url: kept(step.url) }));
  const { url } = steps.at(-1) as Step;
  const holder = steps
    .slice(0, -1)
    .findLast(({ via = 'link' }) => ['link', 'listed', 'sitemap', 'redirect'].includes(via));
  return holder ? { url, foundOn: holder.url, chain: steps } : { url };
}

/** A frame that a render has proved to fill its page is reported once, as that. */
function isOutdone({ cause, blocked }: OpenFinding, all: readonly OpenFinding[]): boolean {
  if (cause.code !== 'frame-blocked' || !blocked?.urls.isWhole) return false;
  const proved = all.filter((each) => each.cause.code === 'api-blocked');
  return [...blocked.urls.first].every((url) =>
    proved.some((each) => each.blocked?.urls.first.has(url)),
  );
}

/** Gathers findings by cause, and what was left unchecked by reason. */
export class Ledger {
  readonly #findings = new Map<string, OpenFinding>();
  readonly #unchecked = new Map<string, Omit<Unchecked, 'message'>>();
  readonly #exempt = new Set<string>();

  /** Keeps a crawler out of all findings about blocked URLs, and says why. */
  exempt(agent: string, why: Reason): void {
    this.#exempt.add(agent);
    this.leave('crawler', why, agent);
  }

  /** Those of some crawlers to which a blocked URL is a loss. */
  affected(agents: readonly string[]): string[] {
    return agents.filter((agent) => !this.#exempt.has(agent));
  }

  add(cause: Cause, examples: readonly AuditExample[] = [], agents: readonly string[] = []): void {
    const finding = this.#open(cause, agents);
    for (const example of examples)
      if (finding.count++ < EXAMPLES_KEPT)
        finding.examples.push({ ...example, url: kept(example.url) });
  }

  /** Counts the URL at the end of a chain against the rule that blocks it, once. */
  addBlocked(
    kind: { code: RuleCode; severity: Severity },
    rulebook: Rulebook,
    { rule, agents: stopped }: Block,
    chain: readonly Step[],
  ): void {
    const agents = this.affected(stopped);
    if (agents.length === 0) return;
    const { code, severity } = kind;
    const cause = { code, severity, source: rulebook.name, line: rule.line, data: { rule } };
    const finding = this.#open(cause, agents);
    finding.blocked ??= { rulebook, urls: new BlockedUrls() };
    const isNew = finding.blocked.urls.add((chain.at(-1) as Step).url);
    if (isNew && finding.count++ < EXAMPLES_KEPT) finding.examples.push(exampleOf(chain));
  }

  /** Whatever a limit cuts off is `unfinished`. With a number for `urls`, there are no examples. */
  leave(what: Subject, why: Reason, urls: string | number, isUnfinished = false): void {
    const reason = reasonText(why);
    const unfinished = isUnfinished || isLimit(why);
    const key = `${what} ${unfinished} ${reason}`;
    let left = this.#unchecked.get(key);
    if (!left) {
      left = { what, ...why, reason, unfinished, count: 0, examples: [] };
      this.#unchecked.set(key, left);
    }
    if (typeof urls === 'number') left.count += urls;
    else if (!left.examples.includes(urls) && left.count++ < EXAMPLES_KEPT)
      left.examples.push(kept(urls));
  }

  /** The gravest first. */
  get findings(): OpenFinding[] {
    const rank = ({ cause }: OpenFinding): number => SEVERITIES.indexOf(cause.severity);
    const all = [...this.#findings.values()];
    return all
      .filter((each) => !isOutdone(each, all))
      .sort((a, b) => rank(a) - rank(b) || b.count - a.count);
  }

  get unchecked(): Unchecked[] {
    return [...this.#unchecked.values()]
      .sort((a, b) => Number(b.unfinished) - Number(a.unfinished))
      .map((left) => {
        const { what, reason } = left;
        const subject =
          what === 'site' ? 'The rest of the site' : count(left.count, what, PLURALS[what]);
        return {
          ...left,
          message: `${subject}${UNCHECKED_FOR[what] ?? ''}: ${reason}.`,
        } as Unchecked;
      });
  }

  #open(cause: Cause, agents: readonly string[]): OpenFinding {
    const key = `${cause.code} ${cause.line} ${cause.variant} ${cause.source}`;
    let finding = this.#findings.get(key);
    if (!finding) {
      finding = { cause, agents: new Set(), count: 0, examples: [] };
      this.#findings.set(key, finding);
    }
    if (SEVERITIES.indexOf(cause.severity) < SEVERITIES.indexOf(finding.cause.severity))
      finding.cause = cause;
    for (const agent of agents) finding.agents.add(agent);
    return finding;
  }
}

/** A finding in words, once all its URLs are counted. */
export function closeFinding(open: OpenFinding, remedy?: AuditFix | NoFix): SiteFinding {
  const { code, severity, source, line = null, data } = open.cause;
  const tally = { agents: [...open.agents], count: open.count };
  const message = findingMessage(code, data, tally);
  const advice = ADVICE[code] ?? null;
  const { examples } = open;
  return {
    code,
    severity,
    source,
    line,
    data,
    message,
    advice,
    fix: remedy && 'request' in remedy ? remedy : null,
    noFix: remedy && 'code' in remedy ? remedy : null,
    ...tally,
    examples,
  } as SiteFinding;
}

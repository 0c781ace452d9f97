import {
  type Agent,
  type AgentInput,
  agentNamed,
  DIALECTS,
  type Dialect,
  resolveOneCrawler,
  TRAINING_PREFERENCE_TOKEN,
  tokensFor,
} from '../crawlers/index.ts';
import {
  type AgentOptions,
  compileRule,
  matchesPattern,
  normalisePath,
  type Pattern,
  type Policy,
  type Robots,
  requestPath,
} from '../engine/index.ts';
import { checkOptions, OptionError, oneOf } from '../options/index.ts';
import type { PreferenceLine } from './preference-line.ts';
import { licensesIn, maySpeakOfUse, type Section, sectionsFor } from './sections.ts';
import {
  byUse,
  type Evidence,
  type Stated,
  USES,
  type Use,
  type UseAnswer,
  type UseVerdict,
  weigh,
} from './vocabulary.ts';

/** It never falls back to `*`: without a group of its own there is no preference. */
export const TRAINING_AGENT: Agent = Object.freeze({
  name: TRAINING_PREFERENCE_TOKEN,
  tokens: Object.freeze([TRAINING_PREFERENCE_TOKEN]),
  dialect: 'rfc9309',
});

const NONE: readonly Evidence[] = [];
let trainers: Agent[] | undefined;

const NAMES_TRAINING_AGENT = new RegExp(TRAINING_PREFERENCE_TOKEN, 'i');

/**
 * Whose lines speak to an agent. The training token stands for training by anyone, so it reads those
 * for `*`, and then the refusals that are addressed to a training crawler by name.
 */
export function preferenceReaders(
  robots: Robots,
  agent: Agent,
  dialect: Dialect,
): [Agent, ...Agent[]] {
  if (agent.name !== TRAINING_PREFERENCE_TOKEN) return [agent];
  const anyone: Agent = { name: '*', tokens: ['*'], dialect };
  if (!maySpeakOfUse(robots)) return [anyone];
  trainers ??= tokensFor('ai-training').map((token) => agentNamed(token));
  const readers = new Map<string, Agent>();
  for (const each of [anyone, ...trainers]) {
    const own = sectionsFor(robots, each, dialect).slice(1);
    const key = own.map(({ line }) => line).join();
    const refuses = own.some(({ preferences }) =>
      preferences.some(({ stated }) => stated['ai-train'] === 'no'),
    );
    const isOther = each.name !== agent.name && refuses && !readers.has(key);
    if (each === anyone || isOther) readers.set(key, each);
  }
  return [...readers.values()] as [Agent, ...Agent[]];
}

interface CompiledLine extends PreferenceLine {
  patterns: Pattern[];
  /** What precedence compares: 0 without a path. */
  length: number;
}

/** A misspelt use would be `unstated` everywhere, and so keep what a site has refused. */
function requireUse(use: Use): void {
  if (!USES.includes(use)) throw new OptionError('use', `one of ${USES.join(', ')}`);
}

function longest(lines: readonly CompiledLine[]): CompiledLine[] {
  const most = lines.reduce((length, each) => Math.max(length, each.length), 0);
  return lines.filter(({ length }) => length === most);
}

/** What one robots.txt tells one crawler about the use of each URL. */
export class Preferences {
  /** The RSL licences that the file lists for this crawler. */
  readonly licenses: Section['licenses'];
  /** Whether every verdict is `unstated` because the file has no preference for this crawler. */
  readonly isSilent: boolean;
  readonly #robots: Robots;
  readonly #dialect: Dialect;
  readonly #lines: CompiledLine[];
  /** The crawler's rules, where a Content-Usage line makes them matter. */
  readonly #policy: Policy | undefined;
  readonly #training: Policy | undefined;
  /** For the training token: what is said to training crawlers by name. */
  readonly #named: Preferences[];
  readonly #hasPaths: boolean;
  /** Where no line has a path, only being blocked can change an answer. */
  readonly #whenAllowed: Partial<Record<Use, UseVerdict>> = {};

  /** Use `preferencesFor`. */
  constructor(robots: Robots, asker: Agent, dialect: Dialect) {
    const [agent, ...named] = preferenceReaders(robots, asker, dialect);
    this.#named = named.map((each) => new Preferences(robots, each, dialect));
    const sections = sectionsFor(robots, agent, dialect);
    this.#robots = robots;
    this.#dialect = dialect;
    this.licenses = licensesIn(sections);
    this.#lines = sections
      .flatMap(({ preferences }) => preferences)
      .map((line) => {
        const patterns = compileRule('disallow', line.path ?? '', dialect);
        return { ...line, patterns, length: patterns[0]?.length ?? 0 };
      });
    this.#hasPaths = this.#lines.some(({ path }) => path !== null);
    if (this.#lines.some(({ source }) => source === 'content-usage'))
      this.#policy = robots.forAgent(agent, { dialect });
    if (NAMES_TRAINING_AGENT.test(robots.text)) {
      const training = robots.forAgent(TRAINING_AGENT, { dialect });
      if (training.token !== null) this.#training = training;
    }
    this.isSilent = this.#lines.length === 0 && !this.#training && named.length === 0;
  }

  /** The verdict alone, for callers with millions of URLs. */
  verdict(use: Use, url: string | URL): UseVerdict {
    requireUse(use);
    if (this.isSilent) return 'unstated';
    const training = use === 'ai-train' ? this.#training?.isAllowed(url) : undefined;
    if (training === false || this.#namedRefusals(use, url).length > 0) return 'no';
    const isUniform = !this.#hasPaths && this.#policy?.isAllowed(url) !== false;
    const verdict =
      (isUniform && this.#whenAllowed[use]) || weigh(this.#lineEvidence(use, url)).verdict;
    if (isUniform) this.#whenAllowed[use] = verdict;
    return training && verdict === 'unstated' ? 'yes' : verdict;
  }

  /** The verdict, with the lines that give it. */
  decide(use: Use, url: string | URL): UseAnswer {
    requireUse(use);
    const training = use === 'ai-train' ? this.#trainingEvidence(url) : [];
    return weigh([...this.#lineEvidence(use, url), ...training, ...this.#namedRefusals(use, url)]);
  }

  /** The answer for each use. */
  explain(url: string | URL): Record<Use, UseAnswer> {
    return byUse((use) => this.decide(use, url));
  }

  /**
   * The lines that decide a key for a URL. Content-Signal takes the longest path that mentions the
   * key. Content-Usage takes the longest path, whatever it mentions, and leaves out blocked URLs.
   */
  linesFor(key: keyof Stated, url: string | URL): PreferenceLine[] {
    const path = normalisePath(requestPath(url, this.#robots.origin), this.#dialect);
    const matching = this.#lines.filter(
      ({ length, patterns }) => length === 0 || patterns.some((each) => matchesPattern(each, path)),
    );
    const signals = matching.filter((each) => each.source === 'content-signal' && each.stated[key]);
    const usages = this.#policy?.isAllowed(url)
      ? matching.filter(({ source }) => source === 'content-usage')
      : [];
    return [...longest(signals), ...longest(usages).filter(({ stated }) => stated[key])];
  }

  #lineEvidence(use: Use, url: string | URL): Evidence[] {
    return this.linesFor(use, url).map(({ source, stated, text, line }) => ({
      source,
      verdict: stated[use] as Evidence['verdict'],
      text,
      line,
    }));
  }

  #namedRefusals(use: Use, url: string | URL): readonly Evidence[] {
    if (use !== 'ai-train' || this.#named.length === 0) return NONE;
    return this.#named
      .flatMap((each) => each.#lineEvidence(use, url))
      .filter(({ verdict }) => verdict === 'no');
  }

  #trainingEvidence(url: string | URL): Evidence[] {
    if (!this.#training) return [];
    const { allowed, rule } = this.#training.decide(url);
    const group = `User-agent: ${TRAINING_PREFERENCE_TOKEN}`;
    return [
      {
        source: 'training-group',
        verdict: allowed ? 'yes' : 'no',
        text: rule ? `${allowed ? 'Allow' : 'Disallow'}: ${rule.pattern} (${group})` : group,
        line: rule?.line ?? (this.#training.group.lines[0] as number),
      },
    ];
  }
}

/** False only for a file whose preferences are silent for every crawler. */
export function mayStatePreferences(robots: Robots): boolean {
  return maySpeakOfUse(robots) || NAMES_TRAINING_AGENT.test(robots.text);
}

/** Reads a file's preferences for one crawler. Keep the result, and ask it about each URL. */
export function preferencesFor(
  robots: Robots,
  agent: AgentInput,
  options?: AgentOptions,
): Preferences {
  if (options !== undefined) checkOptions(options, { dialect: oneOf(DIALECTS) });
  const crawler = resolveOneCrawler(agent);
  return new Preferences(robots, crawler, options?.dialect ?? crawler.dialect);
}

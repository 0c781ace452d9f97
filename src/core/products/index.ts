// Which products may show a site or a page, fetch it for a user, and train on it.

import { getOrMake, oncePerObject } from '../collections/index.ts';
import {
  type Agent,
  type Crawler,
  type Dialect,
  findCrawler,
  PRODUCTS,
  type Product,
  type ProductControls,
  type ProductDirective,
  type ProductRole,
  resolveOneCrawler,
} from '../crawlers/index.ts';
import { Policy, type Robots } from '../engine/index.ts';
import { judge, preferencesOf } from '../judge/index.ts';
import { ruleText } from '../phrases/index.ts';
import {
  type AccessLevel,
  access,
  Budget,
  type Condition,
  type RuleSet,
  ruleSetOf,
  urlSearch,
} from '../sets/index.ts';
import { type Evidence, mayStatePreferences, type Use, type UseAnswer } from '../usage/index.ts';

/** What a page's own headers and tags say to a crawler. */
export interface PageSignals {
  directives(agent: Agent): ReadonlySet<string>;
  uses(agent: Agent): Record<Use, UseAnswer>;
}

/** Without `url`, it is about the whole site. */
export interface ProductQuestion {
  url?: string | undefined;
  page?: PageSignals | undefined;
  dialect?: Dialect | undefined;
  now?: Date | undefined;
}

export interface RoleAccess {
  /** `partial`: some of the site's pages. `limited`: a tag allows a link, but not the page's text. */
  status: 'allowed' | 'partial' | 'limited' | 'blocked' | 'unknown' | 'undecided';
  /** With `partial`: its URLs beside those of a crawler that the file does not name, where that is proved. */
  versusOthers?: 'same' | 'less' | 'more' | 'different' | undefined;
  /** The crawler that decided; the role's first where none is stopped. */
  crawler: string;
  obeysRobots: Crawler['obeysRobots'];
  /** The rule, or the page's directive, that blocks or limits. Only a rule has a line. */
  cause: { line: number | null; text: string } | null;
  /** A refusal that the operator is not known to obey, such as Content-Signal. For a site, the home page's. */
  preference: Evidence | null;
}

/** A role is null where the product has no known crawler for it. */
export interface ProductAccess extends Record<ProductRole, RoleAccess | null> {
  product: string;
  search: RoleAccess;
  /** The token that refuses training also keeps pages out of the product's answers. */
  trainingCostsAnswers: boolean;
}

type Decision = Pick<RoleAccess, 'status' | 'versusOthers' | 'crawler' | 'cause'>;

function urlDecision(policies: readonly Policy[], url: string): Decision | undefined {
  for (const policy of policies) {
    const { allowed, rule } = judge(policy, url);
    if (allowed) continue;
    const cause = rule && { line: rule.line, text: ruleText(rule) };
    return { status: 'blocked', crawler: policy.agent.name, cause };
  }
  return undefined;
}

/** Most products obey the same group, and one proof serves them all. */
const knownOf = oncePerObject((robots: Robots) => ({
  levels: new Map<string, AccessLevel>(),
  comparisons: new Map<string, RoleAccess['versusOthers']>(),
  hasPreferences: mayStatePreferences(robots),
}));

function levelOf(policy: Policy): AccessLevel {
  const { levels } = knownOf(Policy.robotsOf(policy));
  return getOrMake(levels, `${policy.dialect} ${policy.token}`, () => access(policy).level);
}

const allowedBy = (rules: RuleSet): Condition => ({ rules, verdict: 'allow' });

/** A role gets the URLs that all of its crawlers may fetch. */
function compareWithOthers(policies: readonly Policy[]): RoleAccess['versusOthers'] {
  const first = policies[0] as Policy;
  const { dialect } = first;
  const others = Policy.robotsOf(first).forAgent(resolveOneCrawler('*', dialect));
  const theirs = ruleSetOf(others.groups, dialect);
  const own = policies.map(({ groups }) => ruleSetOf(groups, dialect));
  if (own.every((rules) => rules === theirs)) return 'same';
  const search = urlSearch(dialect, new Budget());
  const lost = own.map((rules) => search({ rules, verdict: 'disallow' }, allowedBy(theirs)).status);
  const gained = search(...own.map(allowedBy), { rules: theirs, verdict: 'disallow' }).status;
  if (gained === 'undecided' || lost.includes('undecided')) return undefined;
  if (lost.includes('found')) return gained === 'found' ? 'different' : 'less';
  return gained === 'found' ? 'more' : 'same';
}

function partialDecision(crawler: string, policies: readonly Policy[]): Decision {
  const { comparisons } = knownOf(Policy.robotsOf(policies[0] as Policy));
  const key = policies.map(({ dialect, token }) => `${dialect} ${token}`).join();
  const versusOthers = getOrMake(comparisons, key, () => compareWithOthers(policies));
  return { status: 'partial', versusOthers, crawler, cause: null };
}

function siteDecision(policies: readonly Policy[]): Decision | undefined {
  const levels = policies.map(levelOf);
  const narrowed = policies.filter((_, at) => levels[at] !== 'open');
  const deciding = policies[levels.indexOf('closed')] ?? narrowed[0];
  if (!deciding) return undefined;
  const crawler = deciding.agent.name;
  if (levels.includes('closed'))
    return { status: 'blocked', crawler, cause: urlDecision([deciding], '/')?.cause ?? null };
  if (levels.includes('undecided')) return { status: 'undecided', crawler, cause: null };
  if (narrowed.length === 1 || !urlDecision(narrowed, '/'))
    return partialDecision(crawler, narrowed);
  // Two crawlers that each get a part of the site may have no page in common.
  const { dialect } = deciding;
  const conditions = narrowed.map(({ groups }) => allowedBy(ruleSetOf(groups, dialect)));
  const shared = urlSearch(dialect, new Budget())(...conditions);
  if (shared.status === 'found') return partialDecision(crawler, narrowed);
  return { status: shared.status === 'none' ? 'blocked' : 'undecided', crawler, cause: null };
}

function tagDecision(
  { directives }: ProductControls,
  agent: Agent,
  { page, now = new Date() }: ProductQuestion,
): Decision | undefined {
  if (!page || directives.length === 0) return undefined;
  const found = page.directives(agent);
  const today = now.toISOString().slice(0, 10);
  const holds = ({ name, from = today, until = today }: ProductDirective): boolean =>
    found.has(name) && from <= today && today <= until;
  const first = directives.find(holds);
  return (
    first && { status: first.effect, crawler: agent.name, cause: { line: null, text: first.name } }
  );
}

/** The uses that a site can refuse to a role in words. Bing's and Google's own results are no AI answers. */
function usesOf(product: Product, role: ProductRole): Use[] {
  if (role !== 'search') return [role === 'user' ? 'ai-input' : 'ai-train'];
  return product.user || product.training ? ['ai-input', 'search'] : ['search'];
}

function roleAccess(
  robots: Robots | null,
  product: Product,
  role: ProductRole,
  options: ProductQuestion,
): RoleAccess | null {
  const controls = product[role];
  if (!controls) return null;
  const { url } = options;
  const agents = controls.crawlers.map((token) => resolveOneCrawler(token, options.dialect));
  const first = agents[0] as Agent;
  const policies = robots ? agents.map((agent) => robots.forAgent(agent)) : [];
  // Tags address the crawler that fetches, not a token that only controls use.
  const fetcher = agents.find(({ name }) => !findCrawler(name)?.controlOnly) ?? first;
  const decision: Decision = (url === undefined
    ? siteDecision(policies)
    : urlDecision(policies, url)) ??
    tagDecision(controls, fetcher, options) ?? {
      status: robots ? 'allowed' : 'unknown',
      crawler: first.name,
      cause: null,
    };
  const isStopped = decision.status === 'blocked' || decision.status === 'limited';
  const page = isStopped ? undefined : options.page?.uses(first);
  const stated = (use: Use): Evidence[] =>
    (page?.[use] ?? (policies[0] && preferencesOf(policies[0]).decide(use, url ?? '/')))
      ?.evidence ?? [];
  const isSilent = isStopped || !(page || (robots && knownOf(robots).hasPreferences));
  const refusals = isSilent ? [] : usesOf(product, role).flatMap(stated);
  return Object.assign(decision, {
    obeysRobots: findCrawler(decision.crawler)?.obeysRobots ?? 'unknown',
    preference: refusals.find(({ verdict }) => verdict === 'no') ?? null,
  });
}

/** One row of `productAccess`. */
export function accessOfProduct(
  robots: Robots | null,
  product: Product,
  options: ProductQuestion,
): ProductAccess {
  const [refusesTraining] = product.training?.crawlers ?? [];
  return {
    product: product.name,
    search: roleAccess(robots, product, 'search', options) as RoleAccess,
    user: roleAccess(robots, product, 'user', options),
    training: roleAccess(robots, product, 'training', options),
    trainingCostsAnswers: product.search.crawlers.some((token) => token === refusesTraining),
  };
}

/** What each product may do with a whole site. */
export function siteProducts(robots: Robots | null, dialect?: Dialect): ProductAccess[] {
  return PRODUCTS.map((product) => accessOfProduct(robots, product, { dialect }));
}

import { audienceFor, partition } from '../analysis/crawler-classes.ts';
import { delayFor } from '../analysis/diff.ts';
import { findUrl, type UrlQuery } from '../analysis/find-url.ts';
import type { Agent } from '../crawlers/index.ts';
import type { Policy, Robots } from '../engine/index.ts';
import { agentText, ruleText } from '../wording/verdicts.ts';
import type { Entry, Treatment } from './treatment.ts';
import { PolicyError } from './validation.ts';

/** Queries that any URL which breaks a treatment would answer. They know nothing of rule lengths. */
function* breaches({ entries, meetings }: Treatment, policy: Policy): Generator<UrlQuery> {
  const yieldsTo = new Map<Entry, string[]>(entries.map((entry) => [entry, []]));
  for (const { exception, closed, lifts } of meetings) {
    if (lifts) yieldsTo.get(closed)?.push(exception.pattern);
    else yieldsTo.get(exception)?.push(closed.pattern);
  }
  for (const [{ type, pattern }, except] of yieldsTo) {
    yield { under: pattern, except, [type === 'allow' ? 'blockedBy' : 'allowedBy']: policy };
  }
  const closed = entries.filter(({ type }) => type === 'disallow').map(({ pattern }) => pattern);
  yield { except: closed, blockedBy: policy };
}

/** Why a rule gives a URL a verdict that it was not written to give. */
export function unwantedVerdict(policy: Policy, path: string): string {
  const { allowed, rule } = policy.decide(path);
  const outcome = `${path} would be ${allowed ? 'open' : 'blocked'} for ${agentText(policy.agent.name)}`;
  if (!rule) return `${outcome}.`;
  return allowed && path.endsWith('/') && /\/index\.htm[^/]*$/.test(rule.pattern)
    ? `${outcome}, because Google takes ${ruleText(rule)} to allow its folder's own URL too. Allow ${path}$ as well.`
    : `${outcome}, because ${ruleText(rule)} wins.`;
}

/** Throws unless a file treats each crawler as meant, on every URL and in the crawler's dialect. */
export function proveTreatments(robots: Robots, meant: ReadonlyMap<Agent, Treatment>): void {
  for (const [agent, { crawlDelay }] of meant) {
    const obeysAGroup = audienceFor(robots, agent).token !== null;
    if (obeysAGroup && delayFor(robots, agent) !== crawlDelay) {
      throw new PolicyError(
        `No file gives ${agentText(agent.name)} the Crawl-delay that the policy does.`,
      );
    }
  }
  const classes = partition(meant.keys(), (agent) => meant.get(agent)).flatMap((alike) =>
    partition(alike, (agent) => agent.dialect + audienceFor(robots, agent).key),
  );
  for (const [agent] of classes as [Agent][]) {
    const policy = robots.forAgent(agent);
    for (const query of breaches(meant.get(agent) as Treatment, policy)) {
      const witness = findUrl(query);
      if (witness.status === 'undecided') {
        throw new PolicyError(
          `The pattern ${query.under ?? 'list'} is too intricate to prove a file right. Use fewer wildcards.`,
        );
      }
      if (witness.status === 'found') {
        throw new PolicyError(
          `The policy cannot be written as it stands: ${unwantedVerdict(policy, witness.example)}`,
        );
      }
    }
  }
}

import { type NonEmpty, oncePerObject, partition } from '../collections/index.ts';
import {
  type Agent,
  type AgentInput,
  agentNamed,
  type Dialect,
  findCrawler,
  readAgentName,
  resolveAgents,
  tokensFor,
} from '../crawlers/index.ts';
import { type AgentLine, type Group, namesOnLine, type Robots } from '../engine/index.ts';
import { standsForTraining } from '../judge/index.ts';
import { checkOptions } from '../options/index.ts';
import { maySpeakOfUse } from '../usage/index.ts';
import { CRAWLER_OPTIONS, requireFile } from './arguments.ts';

// The line `User-agent: Offline Explorer` also names a crawler "Offline", which nobody meant.

/** Leaves out the unregistered names whose every line gives one of the longer names too. */
function withoutPartialNames(files: readonly Robots[], agents: readonly Agent[]): Agent[] {
  let tokens: Set<string | undefined> | undefined;
  return agents.filter((agent) => {
    const [own] = agent.tokens;
    if (own === '*' || IS_REGISTERED.has(agent) || findCrawler(agent.name)) return true;
    const lines = files.flatMap((robots) => {
      const { token, agentLines } = audienceFor(robots, agent);
      return token === own ? agentLines : [];
    });
    return (
      lines.length === 0 ||
      !lines.every(({ name }) => {
        const [, whole = own] = namesOnLine(name, 'rfc9309');
        if (whole === own) return false;
        tokens ??= new Set(agents.map((each) => each.tokens[0]));
        return tokens.has(whole);
      })
    );
  });
}

/** The crawlers that the options name; by default, all but the files' partial names. */
export function meantCrawlers(files: readonly Robots[], options: CrawlerOptions = {}): Agent[] {
  const chosen = chosenCrawlers(files, options);
  return options.agents ? chosen : withoutPartialNames(files, chosen);
}

/**
 * Takes partial names out of a result's lists of names, in place. One that some list has without a
 * longer name is a finding of its own, and stays in all.
 */
export function dropPartialNames(
  files: readonly Robots[],
  agents: readonly Agent[],
  lists: readonly string[][],
): void {
  const meant = withoutPartialNames(files, agents);
  if (meant.length === agents.length) return;
  const dropped = new Set(agents.map(({ name }) => name));
  for (const { name } of meant) dropped.delete(name);
  const distinct = new Set(lists);
  for (const names of distinct) {
    const starts = new Set(names.flatMap((name) => namesOnLine(name, 'rfc9309').slice(0, -1)));
    for (const name of names) if (!starts.has(name.toLowerCase())) dropped.delete(name);
  }
  for (const names of distinct) {
    let size = 0;
    for (const name of names) if (!dropped.has(name)) names[size++] = name;
    names.length = size;
  }
}

/** What a file addresses to one token. */
interface Audience {
  /** The lower-case token; null for a crawler that obeys no group. */
  token: string | null;
  groups: Group[];
  agentLines: AgentLine[];
  /** Equal for audiences that have the same groups. */
  key: string;
  /** The same, and only within one dialect. */
  classKey: string;
}

/** Crawlers that obey the same groups of a file, in the same dialect. */
export interface CrawlerClass {
  agents: Agent[];
  dialect: Dialect;
  groups: Group[];
}

export interface CrawlerOptions {
  /** By default every crawler that a file names, the registry's, and `*` for all others. */
  agents?: readonly AgentInput[] | undefined;
  /** By default each crawler's own. */
  dialect?: Dialect | undefined;
}

function emptyAudience(token: string | null, dialect: Dialect): Audience {
  return { token, groups: [], agentLines: [], key: '', classKey: dialect };
}

const NOBODY = { google: emptyAudience(null, 'google'), rfc9309: emptyAudience(null, 'rfc9309') };
const knownOf = oncePerObject<Robots, Partial<Record<Dialect, Map<string, Audience>>>>(() => ({}));

function readAudiences(robots: Robots, dialect: Dialect): Map<string, Audience> {
  const audiences = new Map<string, Audience>();
  robots.groups.forEach((group, index) => {
    for (const agentLine of group.agents) {
      for (const token of namesOnLine(agentLine.name, dialect)) {
        const audience = audiences.get(token) ?? emptyAudience(token, dialect);
        audiences.set(token, audience);
        audience.agentLines.push(agentLine);
        if (audience.groups.at(-1) === group) continue;
        audience.groups.push(group);
        audience.key += `${index},`;
        audience.classKey = dialect + audience.key;
      }
    }
  });
  return audiences;
}

/** Every token that a file names. One pass serves all crawlers, where `forAgent` makes one each. */
export function audiencesOf(robots: Robots, dialect: Dialect): ReadonlyMap<string, Audience> {
  const known = knownOf(robots);
  known[dialect] ??= readAudiences(robots, dialect);
  return known[dialect];
}

/** The audience that a crawler belongs to. */
export function audienceFor(robots: Robots, agent: Agent, dialect = agent.dialect): Audience {
  const audiences = audiencesOf(robots, dialect);
  for (const token of agent.tokens) {
    const audience = audiences.get(token);
    if (audience) return audience;
  }
  return NOBODY[dialect];
}

export const REGISTERED: readonly Agent[] = tokensFor('all').map((token) => agentNamed(token));

const IS_REGISTERED = new Set(REGISTERED);

/** `*`, then the crawlers that the files name, then the rest of the registry's. */
export function everyCrawler(files: readonly Robots[], dialect: Dialect = 'rfc9309'): Agent[] {
  const agents = new Map([['*', agentNamed('*')]]);
  for (const robots of files) {
    for (const [token, { agentLines }] of audiencesOf(robots, dialect)) {
      const name = (agentLines[0] as AgentLine).name.slice(0, token.length);
      // No crawler goes by a name such as "Kestrel 2.0": it would be read as Kestrel.
      if (!agents.has(token) && readAgentName(name)?.toLowerCase() === token) {
        agents.set(token, agentNamed(name));
      }
    }
  }
  for (const agent of REGISTERED) agents.set(agent.tokens[0] as string, agent);
  return [...agents.values()];
}

export function chosenCrawlers(files: readonly Robots[], options: CrawlerOptions): Agent[] {
  files.forEach(requireFile);
  checkOptions(options, CRAWLER_OPTIONS);
  return options.agents ? resolveAgents(options.agents) : everyCrawler(files, options.dialect);
}

/** The classes of crawlers that a file treats alike. Any member can answer for its class. */
export function crawlerClasses(robots: Robots, options: CrawlerOptions = {}): CrawlerClass[] {
  return classesAmong(robots, chosenCrawlers([robots], options), options.dialect);
}

export function classesAmong(
  robots: Robots,
  crawlers: readonly Agent[],
  chosen: Dialect | undefined,
): CrawlerClass[] {
  const dialectOf = (agent: Agent): Dialect => chosen ?? agent.dialect;
  const audienceOf = (agent: Agent): Audience => audienceFor(robots, agent, dialectOf(agent));
  return partition(crawlers, (agent) => {
    const { classKey } = audienceOf(agent);
    return standsForTraining(agent) && maySpeakOfUse(robots) ? `training ${classKey}` : classKey;
  }).map((agents) => {
    const [first] = agents;
    return { agents, dialect: dialectOf(first), groups: audienceOf(first).groups };
  });
}

/** Splits crawlers into those that obey the same groups of one file, and of another. */
export function classesAcross(
  before: Robots,
  after: Robots,
  agents: readonly Agent[],
  dialect?: Dialect,
): NonEmpty<Agent>[] {
  const keyIn = (robots: Robots, agent: Agent): string =>
    audienceFor(robots, agent, dialect).classKey;
  return partition(agents, (agent) => `${keyIn(before, agent)} ${keyIn(after, agent)}`);
}

export type { Agent, AgentInput, Dialect } from './agent.ts';
export { AgentError, agentNamed, DIALECTS, readAgentName, resolveAgent } from './agent.ts';
export type { Crawler, Purpose, PurposeSet } from './registry.ts';
export {
  crawlers,
  crawlersFor,
  findCrawler,
  PURPOSE_SETS,
  REGISTRY_DATE,
  TRAINING_PREFERENCE_TOKEN,
} from './registry.ts';

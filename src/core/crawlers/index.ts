export {
  type Agent,
  AgentError,
  type AgentInput,
  checkedDialect,
  DIALECTS,
  type Dialect,
  resolveEngineAgent,
} from './agent.ts';
export { crawlers } from './list.ts';
export {
  crawlersOf,
  findProduct,
  PRODUCT_ROLES,
  PRODUCTS,
  type Product,
  type ProductControls,
  type ProductDirective,
  type ProductRole,
} from './products.ts';
export {
  allCrawlers,
  type Crawler,
  crawlersFor,
  findCrawler,
  isCurated,
  type ListedCrawler,
  PURPOSE_SETS,
  type Purpose,
  type PurposeSet,
  REGISTRY_DATE,
  TRAINING_PREFERENCE_TOKEN,
  tokensFor,
} from './registry.ts';
export {
  type AgentOrProduct,
  agentNamed,
  readAgentName,
  resolveAgent,
  resolveAgents,
  resolveAgentsOrProducts,
  resolveOneCrawler,
  splitAgents,
} from './resolve.ts';
export { type CrawlerQuery, searchCrawlers } from './search.ts';

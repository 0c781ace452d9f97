// The registry adds to what the engine reads in a name: its spelling, and an answer where the engine
// finds none. It never names another crawler than the engine does.

import { OptionError } from '../options/index.ts';
import {
  type Agent,
  AgentError,
  type AgentInput,
  agentResolver,
  type Dialect,
  engineAgentNamed,
  isName,
  noCrawlerIn,
} from './agent.ts';
import { engineToken, readName, tokenInHeader } from './names.ts';
import { findProduct, type Product } from './products.ts';
import { findCrawler } from './registry.ts';

function spelling(name: string): string {
  return engineToken(name) ?? findCrawler(name)?.token ?? name;
}

function isSureToken(word: string): boolean {
  return findCrawler(word)?.alsoInBrowsers === false;
}

/** The crawler's name in a token, a name or a User-Agent header; undefined if it holds none. */
export function readAgentName(text: string): string | undefined {
  const name = readName(text) ?? tokenInHeader(text, isSureToken);
  return name && spelling(name);
}

/** Known tokens are told apart whatever stands between them, as in `CCBot;GPTBot`. */
function tokensIn(part: string): string[] {
  const words = part.trim().split(/[\s;|+/]+/);
  if (words.length > 1 && words.every(findCrawler) && !findCrawler(part.trim())) return words;
  // With versions and spaces between them, they are one User-Agent header.
  const products = part.split(/[;|]/);
  const isKnown = (each: string): unknown => findCrawler(each.trim().replace(/\/[\d.]+$/, ''));
  return products.every(isKnown) ? products : [part];
}

/** The parts of a list. A comma or a line break separates names, except inside a User-Agent header's brackets. */
export function splitAgents(text: string): string[] {
  const parts: string[] = [];
  let [depth, start] = [0, 0];
  for (const { 0: mark, index } of text.matchAll(/[(),\r\n]/g)) {
    if (mark === '(' || mark === ')') depth = Math.max(0, depth + (mark === '(' ? 1 : -1));
    else if (depth === 0) {
      parts.push(text.slice(start, index));
      start = index + 1;
    }
  }
  const names = [...parts, text.slice(start)]
    .filter((part) => part.trim() !== '')
    .flatMap(tokensIn);
  return names.length > 0 ? names : [text];
}

/** Where there is room for one crawler, the others of a list must not be lost in silence. */
function readOnlyName(text: string): string | undefined {
  const name = readAgentName(text);
  const namesAnother = (part: string): boolean => {
    const other = readAgentName(part);
    if (other === undefined || other === name) return false;
    return findCrawler(other) !== undefined || /^[\w*-]+(?:\/[\d.]+)?$/.test(part.trim());
  };
  if (splitAgents(text).slice(1).some(namesAnother))
    throw new AgentError(text, `${JSON.stringify(text)} names several crawlers. Give one here.`);
  return name;
}

/** Reads the agent argument. Throws an AgentError where it names no crawler, or several. */
export const resolveAgent: (input: AgentInput) => Agent = agentResolver(readOnlyName);

/** A crawler, or a product under its own name, which reads a file as the first crawler of its search does. */
export interface AgentOrProduct extends Agent {
  readonly product?: Product;
}

function resolveOne(input: AgentInput, dialect: Dialect | undefined): AgentOrProduct {
  const product =
    typeof input === 'string' ? findProduct(input) : (input as AgentOrProduct)?.product;
  const own = resolveAgent(
    product && typeof input === 'string' ? (product.search.crawlers[0] as string) : input,
  );
  const agent = dialect ? resolveAgent({ ...own, dialect }) : own;
  return product ? Object.freeze({ ...agent, name: product.name, product }) : agent;
}

/** Reads a list of crawlers and products, in which any text may name several. `dialect` replaces their own. */
export function resolveAgentsOrProducts(
  inputs: readonly AgentInput[],
  dialect?: Dialect,
): AgentOrProduct[] {
  return inputs
    .flatMap((input): AgentInput[] => (typeof input === 'string' ? splitAgents(input) : [input]))
    .map((input) => resolveOne(input, dialect));
}

/** The same list, with each product replaced by the crawlers that it needs in order to show a page. */
export function resolveAgents(inputs: readonly AgentInput[], dialect?: Dialect): Agent[] {
  const all = resolveAgentsOrProducts(inputs, dialect);
  const named = new Set(all.map(({ name }) => name));
  return all.flatMap((each) => {
    if (!each.product) return each;
    const missing = each.product.search.crawlers.filter((token) => !named.has(token));
    for (const token of missing) named.add(token);
    return missing.map((token) => resolveOne(token, each.dialect));
  });
}

/** For a question about one crawler's groups. A product gives the first crawler of its search. */
export function resolveOneCrawler(input: AgentInput, dialect?: Dialect): Agent {
  const own = resolveOne(input, dialect);
  return own.product ? resolveOne(own.product.search.crawlers[0] as string, own.dialect) : own;
}

/** An agent with this very name. It gets its documented fallbacks unless others are given. */
export function agentNamed(name: string, fallbacks?: readonly string[]): Agent {
  if (!isName(name)) throw noCrawlerIn(name);
  if (fallbacks !== undefined && !(Array.isArray(fallbacks) && fallbacks.every(isName)))
    throw new OptionError('fallbacks', 'a list of tokens');
  return engineAgentNamed(spelling(name), fallbacks);
}

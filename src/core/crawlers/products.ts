// What people ask about: a product, and the crawlers and tags that decide what it does with a page.

import type { Token } from './tokens.ts';

/** Showing a page in results or answers, fetching it because a user asks, and training on it. */
export const PRODUCT_ROLES = Object.freeze(['search', 'user', 'training'] as const);
export type ProductRole = (typeof PRODUCT_ROLES)[number];

/** A directive of a robots meta tag or of X-Robots-Tag that an operator says it obeys. */
export interface ProductDirective {
  name: string;
  /** `limited`: the page may be listed or linked, but its full text is not used. */
  effect: 'blocked' | 'limited';
  /** The days between which it has this effect, where the operator has named one. */
  from?: string;
  until?: string;
  source: string;
}

export interface ProductControls {
  /** Every one of them must be allowed. */
  crawlers: readonly Token[];
  /** The first that a page has decides. */
  directives: readonly ProductDirective[];
  /** Where it was read that these crawlers serve this role: an address, or "secondary accounts". */
  source: string;
}

/** A role is null where no crawler is known for it. */
export interface Product extends Record<ProductRole, ProductControls | null> {
  name: string;
  search: ProductControls;
}

const SECONDARY = 'secondary accounts';
const GOOGLE = 'https://developers.google.com/crawling/docs/crawlers-fetchers/google-';
const GOOGLE_TAGS = 'https://developers.google.com/search/docs/crawling-indexing/robots-meta-tag';
const BING_TAGS =
  'https://blogs.bing.com/webmaster/september-2023/Announcing-new-options-for-webmasters-to-control-usage-of-their-content-in-Bing-Chat';
const OPENAI = 'https://developers.openai.com/api/docs/bots';
const ANTHROPIC = 'https://support.claude.com/en/articles/8896518';
const APPLE = 'https://support.apple.com/en-us/119829';
const META = 'https://developers.facebook.com/docs/sharing/webmasters/web-crawlers/';
const AMAZON = 'https://developer.amazon.com/amazonbot';

const noindex = (source: string): ProductDirective => ({
  name: 'noindex',
  effect: 'blocked',
  source,
});

const GOOGLE_DIRECTIVES: ProductDirective[] = [
  noindex(GOOGLE_TAGS),
  { name: 'nosnippet', effect: 'limited', source: GOOGLE_TAGS },
  { name: 'max-snippet:0', effect: 'limited', source: GOOGLE_TAGS },
];

/** Microsoft reads a page with both `nocache` and `noarchive` as `nocache`. */
const copilotDirectives = (name: string): ProductDirective[] => [
  noindex(SECONDARY),
  { name, effect: 'blocked', from: '2027-02-01', source: SECONDARY },
  { name: 'nocache', effect: 'limited', until: '2027-03-01', source: BING_TAGS },
  { name: 'noarchive', effect: 'blocked', until: '2027-03-01', source: BING_TAGS },
];

function by(source: string, crawlers: Token[], ...directives: ProductDirective[]): ProductControls {
  return { crawlers, directives, source };
}

export const PRODUCTS: readonly Product[] = [
  {
    name: 'Google Search',
    search: by(`${GOOGLE}common-crawlers`, ['Googlebot'], ...GOOGLE_DIRECTIVES),
    user: null,
    training: null,
  },
  {
    name: 'Bing',
    search: by(SECONDARY, ['bingbot'], noindex(SECONDARY)),
    user: null,
    training: null,
  },
  {
    name: 'ChatGPT',
    search: by(OPENAI, ['OAI-SearchBot']),
    user: by(OPENAI, ['ChatGPT-User']),
    training: by(OPENAI, ['GPTBot']),
  },
  {
    name: 'Claude',
    search: by(ANTHROPIC, ['Claude-SearchBot']),
    user: by(ANTHROPIC, ['Claude-User']),
    training: by(ANTHROPIC, ['ClaudeBot']),
  },
  {
    name: 'Perplexity',
    search: by(SECONDARY, ['PerplexityBot']),
    user: by(SECONDARY, ['Perplexity-User']),
    training: null,
  },
  {
    name: 'Gemini',
    search: by(`${GOOGLE}common-crawlers`, ['Google-Extended', 'Googlebot'], noindex(SECONDARY)),
    user: by(`${GOOGLE}user-triggered-fetchers`, ['Google-GeminiNotebook']),
    // Only this token is documented to refuse training.
    training: by(`${GOOGLE}common-crawlers`, ['Google-Extended']),
  },
  {
    name: 'Copilot',
    search: by(BING_TAGS, ['bingbot'], ...copilotDirectives('ai-grounding:disallow')),
    user: null,
    training: by(BING_TAGS, ['bingbot'], ...copilotDirectives('ai-training:disallow')),
  },
  {
    name: 'Apple',
    search: by(APPLE, ['Applebot'], noindex(APPLE), {
      name: 'nosnippet',
      effect: 'limited',
      source: APPLE,
    }),
    user: null,
    training: by(APPLE, ['Applebot-Extended', 'Applebot']),
  },
  {
    name: 'Meta',
    search: by(META, ['meta-webindexer']),
    user: by(META, ['meta-externalfetcher']),
    training: by(META, ['meta-externalagent']),
  },
  {
    name: 'Amazon',
    search: by(AMAZON, ['Amzn-SearchBot']),
    user: by(AMAZON, ['Amzn-User']),
    training: by(AMAZON, ['Amazonbot'], { name: 'noarchive', effect: 'blocked', source: AMAZON }),
  },
];

const BY_NAME = new Map(PRODUCTS.map((product) => [product.name.toLowerCase(), product]));

/** Looks a product up by its name, in any letter case. */
export function findProduct(name: string): Product | undefined {
  return BY_NAME.get(name.trim().toLowerCase());
}

/** The tokens of all of a product's roles, each once. */
export function crawlersOf(product: Product): string[] {
  return [...new Set(PRODUCT_ROLES.flatMap((role) => product[role]?.crawlers ?? []))];
}

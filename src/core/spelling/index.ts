// What a mistyped word or crawler's name was meant to be.

import { closest, distance } from 'fastest-levenshtein';
import { partition } from '../collections/index.ts';
import {
  allCrawlers,
  findCrawler,
  findProduct,
  isCurated,
  type Product,
  readAgentName,
} from '../crawlers/index.ts';
import { list } from '../phrases/index.ts';

/** The known word that a typed one was probably meant to be. */
export function nearestWord(typed: string, known: readonly string[]): string | undefined {
  if (known.length === 0 || typed.length > 100) return undefined;
  const nearest = closest(typed, known);
  return distance(typed, nearest) <= Math.max(2, typed.length / 3) ? nearest : undefined;
}

/** A sentence to add to a message, with the space before it; empty where no word is near. */
export function didYouMean(typed: string, known: readonly string[]): string {
  const folded = known.map((word) => word.toLowerCase());
  const meant = known[folded.indexOf(nearestWord(typed.toLowerCase(), folded) as string)];
  return meant ? ` Did you mean ${meant}?` : '';
}

/** Names of companies and products that people write in place of a token. */
const BRANDS = new Map([
  ['google', 'Googlebot'],
  ['mediapartners', 'Mediapartners-Google'],
  ['bing', 'bingbot'],
  ['baidu', 'Baiduspider'],
  ['yahoo', 'Slurp'],
  ['duckduckgo', 'DuckDuckBot'],
  ['ahrefs', 'AhrefsBot'],
  ['semrush', 'SemrushBot'],
]);

/** A name that could mean search, user fetches or training, so that no one token may be suggested. */
const AI_BRANDS = new Map([
  ['openai', 'ChatGPT'],
  ['chatgpt', 'ChatGPT'],
  ['anthropic', 'Claude'],
  ['claude', 'Claude'],
  ['perplexity', 'Perplexity'],
]);

/** The product whose name, or whose maker's, stands in place of a token. */
export function productMeant(name: string): Product | undefined {
  return findProduct(AI_BRANDS.get(lettersOf(name)) ?? name);
}

/** Whether that product has a crawler of its own for each role. */
export function isAiBrand(name: string): boolean {
  return AI_BRANDS.has(lettersOf(name));
}

/** Says which token does what, as the end of a message. */
export function productTokens({ name, search, user, training }: Product): string {
  const roles = [
    `${search.crawlers[0]} for search and answers`,
    user && `${user.crawlers[0]} for user fetches`,
    training && `${training.crawlers[0]} for training`,
  ];
  return `${name} obeys ${list(roles.filter((role) => role !== null))}.`;
}

/** Shorter tokens are one letter away from other real crawlers: rogerbot and Roverbot. */
const SHORTEST_GUESSED = 9;

export const lettersOf = (name: string): string => name.toLowerCase().replace(/[^a-z\d]/g, '');
const sorted = (letters: string): string => [...letters].sort().join('');
const undoubled = (letters: string): string => letters.replace(/(.)\1/g, '$1');
let byLetters: Map<string, string> | undefined;
let byInitial: string[][] | undefined;

function isSlip(typed: string, letters: string): boolean {
  if (Math.abs(typed.length - letters.length) > 1) return false;
  const edits = distance(typed, letters);
  if (edits === 1 && letters.length >= SHORTEST_GUESSED) return true;
  // Two letters swapped, or one doubled or left single.
  if (typed.length === letters.length) return edits <= 2 && sorted(typed) === sorted(letters);
  return edits === 1 && undoubled(typed) === undoubled(letters);
}

/** The registered token that a name which is not one was probably meant to be. */
export function tokenMeant(name: string): string | undefined {
  const typed = lettersOf(name.split(/[/(]/, 1)[0] as string);
  byLetters ??= new Map(allCrawlers().map(({ token }) => [lettersOf(token), token]));
  const exact = byLetters.get(typed) ?? BRANDS.get(typed);
  if (exact) return exact;
  for (const word of name.replace(/\blike\s.*/, '').match(/[\w.-]+/g) ?? []) {
    const crawler = findCrawler(word);
    if (crawler) return crawler.token;
  }
  if (typed.length < 5) return undefined;
  byInitial ??= partition(byLetters.keys(), (letters) => letters[0]);
  const alike = byInitial.find(([first]) => first?.[0] === typed[0]);
  return byLetters.get(alike?.find((letters) => isSlip(typed, letters)) as string);
}

/** A long token is still known with a few letters more or fewer, as in Googlebot-Extended. */
function longTokenNear(name: string): string | undefined {
  const typed = lettersOf(name);
  return allCrawlers().find(({ token }) => {
    const letters = lettersOf(token);
    const gap = Math.abs(letters.length - typed.length);
    return isCurated(token) && letters.length >= 14 && gap <= 3 && distance(typed, letters) === gap;
  })?.token;
}

/** The token that a typed name is so likely a slip for that a job should stop. */
export function curatedTokenMeant(typed: string): string | undefined {
  // A header or a version was copied from a real crawler, whatever its name is like.
  const name = !/[(/]/.test(typed) && readAgentName(typed);
  if (!name || findCrawler(name)) return undefined;
  const meant = tokenMeant(name) ?? longTokenNear(name);
  // The public lists grow, and a name beside one of theirs is often another crawler's own.
  return meant && isCurated(meant) ? meant : undefined;
}

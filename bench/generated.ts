// Seeded, shop-like inputs of any size, for runs without the real files and for scaling runs.
import type { Site } from '../scripts/data.ts';

const WORDS =
  'account api archive assets basket blog brand cart catalog checkout compare docs feed filter garden gift help home images kids list login media men news offer order outlet page print product promo review sale search shoes sort store tag user video wish women'.split(
    ' ',
  );
const AGENTS = ['AhrefsBot', 'GPTBot', 'bingbot', 'SemrushBot', 'CCBot', 'Yandex'];

export type Random = (below: number) => number;

export function seededRandom(seed: number): Random {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return (below) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) | 0;
    return Math.floor(((state >>> 0) / 2 ** 32) * below);
  };
}

function word(random: Random): string {
  return WORDS[random(WORDS.length)] as string;
}

export function generatePath(random: Random): string {
  const folders = Array.from({ length: 1 + random(3) }, () => word(random)).join('/');
  const endings = [
    '/',
    `/${word(random)}-${random(9999)}`,
    `/${random(99_999)}.html`,
    `?${word(random)}=${random(99)}`,
  ];
  return `/${folders}${endings[random(endings.length)]}`;
}

function generateRule(random: Random, spread: number): string {
  const folder = `/${word(random)}/${word(random)}${random(spread) || ''}`;
  const kind = random(100);
  if (kind < 8) return `Allow: ${folder}/${word(random)}`;
  if (kind < 14) return `Disallow: /*?${word(random)}${random(spread) || ''}=`;
  if (kind < 18) return `Disallow: ${folder}/*.html$`;
  return `Disallow: ${folder}/`;
}

/** A file with this many rules for `*`, and a few named groups. */
export function generateRobots(rules: number, seed = 1): string {
  const random = seededRandom(seed);
  const lines = [
    'User-agent: *',
    ...Array.from({ length: rules }, () => generateRule(random, Math.ceil(rules / 100))),
  ];
  for (const agent of AGENTS.slice(random(AGENTS.length)))
    lines.push('', `User-agent: ${agent}`, 'Disallow: /');
  return `${[...lines, '', 'Sitemap: https://shop.example/sitemap.xml'].join('\n')}\n`;
}

export function generateUrls(count: number, seed = 1, origin = 'https://shop.example'): string[] {
  const random = seededRandom(seed);
  return Array.from({ length: count }, () => origin + generatePath(random));
}

/** Mostly small files, a few with thousands of rules, and paths for one site in five. */
export function generateSites(count: number): Site[] {
  return Array.from({ length: count }, (_, index) => {
    const random = seededRandom(index);
    const rules = index % 250 === 1 ? 1000 + random(4000) : Math.floor(2 ** (random(800) / 100));
    return {
      id: `generated/site-${index}.example`,
      bytes: new TextEncoder().encode(generateRobots(rules, index)),
      paths: index % 5 === 0 ? generateUrls(90, index, '') : [],
    };
  });
}

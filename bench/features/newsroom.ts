// A publisher's site in many languages. It is unlike the generated shops and the real
// files: shared stems, wildcards in mid-path, escapes, anchors and several full groups.
import { type Random, seededRandom } from '../generated.ts';

const LOCALES = ['en', 'de', 'fr', 'es', 'pt-br', 'ja', 'nl', 'pl'];
const DESKS = ['world', 'sport', 'culture', 'money', 'caf%C3%A9', 'live', 'science', 'travel'];
const VIEWS = ['amp', 'print', 'embed', 'share', 'draft', 'comments'];

function pick(random: Random, items: readonly string[]): string {
  return items[random(items.length)] as string;
}

function topic(random: Random, topics: number): string {
  return `/${pick(random, LOCALES)}/${pick(random, DESKS)}/t${random(topics).toString(36)}`;
}

function rule(random: Random, topics: number): string {
  const kind = random(100);
  const place = topic(random, topics);
  if (kind < 12) return `Allow: ${place}/${pick(random, VIEWS)}/`;
  if (kind < 15) return `Allow: ${place}/*.jpg$`;
  if (kind < 35) return `Disallow: ${place}/*/${pick(random, VIEWS)}`;
  if (kind < 40) return `Disallow: /*?${pick(random, VIEWS)}_${random(topics).toString(36)}=`;
  return `Disallow: ${place}${kind < 50 ? '$' : '/'}`;
}

/** Four in five of the rules are for `*`. With `redone`, one in ten is another. */
export function newsroomRobots(rules: number, redone = false): string {
  const lines = Array.from({ length: rules }, (_, index) => {
    const random = seededRandom(redone && index % 10 === 3 ? rules + index : index);
    random(1);
    return rule(random, Math.ceil(rules / 50));
  });
  const tenth = Math.ceil(rules / 10);
  return [
    ...['User-agent: Googlebot-News', ...lines.slice(0, tenth), ''],
    ...['User-agent: bingbot', 'User-agent: Applebot', ...lines.slice(tenth, 2 * tenth), ''],
    ...['User-agent: *', ...lines.slice(2 * tenth), ''],
  ].join('\n');
}

export function newsroomPaths(count: number): string[] {
  const random = seededRandom(11);
  return Array.from({ length: count }, () => {
    const endings = [
      '',
      `/${pick(random, VIEWS)}`,
      '.jpg',
      `?${pick(random, VIEWS)}_${random(9)}=1`,
    ];
    return `${topic(random, 60)}/2026-${random(1e7)}-a-headline${pick(random, endings)}`;
  });
}

/** Paths to close, and the exceptions within them. */
export function newsroomPolicy(paths: number): { block: string[]; allow: string[] } {
  const block = Array.from(
    { length: paths },
    (_, index) => `/${LOCALES[index % 8]}/t${index.toString(36)}/`,
  );
  return {
    block,
    allow: block.filter((_, index) => index % 10 === 0).map((path) => `${path}amp/`),
  };
}

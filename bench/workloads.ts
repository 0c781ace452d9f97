import { parse } from 'robotwise';
import type { Site } from '../scripts/data.ts';
import { generatePath, seededRandom } from './generated.ts';

export const AGENT = 'Googlebot';

/** What every peer is handed for one site. */
export interface Visit {
  robotsUrl: string;
  text: string;
  bytes: Uint8Array;
  urls: string[];
}

export type Workload = 'first-visit' | 'crawl' | 'large';

export function countRules(file: string | Uint8Array): number {
  return parse(file).groups.reduce((sum, { rules }) => sum + rules.length, 0);
}

/** Joined, so that no peer pays for flattening a concatenated string. */
function absolute(origin: string, path: string): string {
  return [origin, path].join('');
}

function visit({ bytes }: Site, index: number, paths: string[]): Visit {
  const origin = `https://www.site-${index}.example`;
  return {
    robotsUrl: absolute(origin, '/robots.txt'),
    text: Buffer.from(bytes).toString(),
    bytes,
    urls: paths.map((path) => absolute(origin, path)),
  };
}

export function buildWorkloads(sites: Site[]): Record<Workload, Visit[]> {
  const random = seededRandom(7);
  const realPaths = sites.flatMap(({ paths }) => paths);
  const ordinary = (): string => realPaths[random(realPaths.length)] ?? generatePath(random);
  const largest = sites
    .map((site) => ({
      site,
      patterns: parse(site.bytes)
        .forAgent(AGENT)
        .rules.map(({ pattern }) => pattern),
    }))
    .sort((a, b) => b.patterns.length - a.patterns.length)
    .slice(0, 20);
  const fromRule = (patterns: string[]): string => {
    const path = (patterns[random(patterns.length)] as string)
      .replace(/\$$/, '')
      .replaceAll('*', 'item');
    return path.startsWith('/') ? path : `/${path}`;
  };
  return {
    'first-visit': sites.map((site, index) => visit(site, index, [site.paths[0] ?? ordinary()])),
    crawl: sites
      .filter(({ paths }) => paths.length > 0)
      .map((site, index) => visit(site, index, site.paths)),
    large: largest.map(({ site, patterns }, index) =>
      visit(
        site,
        index,
        Array.from({ length: 500 }, () => (random(10) < 3 ? fromRule(patterns) : ordinary())),
      ),
    ),
  };
}

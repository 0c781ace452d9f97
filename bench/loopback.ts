import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { gzipSync } from 'node:zlib';

const URLS_A_SITEMAP = 50_000;

export interface LoopbackSite {
  origin: string;
  requests: number;
}

/** A site that lasts as long as the benchmark. */
export async function loopbackSite(
  bodyFor: (path: string) => string | Uint8Array,
): Promise<LoopbackSite> {
  const site = { origin: '', requests: 0 };
  const server = createServer((request, response) => {
    site.requests++;
    response.end(bodyFor(request.url as string));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  site.origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return site;
}

function sitemap(root: string, item: string, urls: string[]): string {
  const items = urls.map((url) => `<${item}><loc>${url.replaceAll('&', '&amp;')}</loc></${item}>`);
  return `<${root}>${items.join('\n')}</${root}>`;
}

/** By path: gzipped sitemaps of these URLs, and their index at /index.xml. */
export function sitemapBodies(origin: string, urls: string[]): Map<string, string | Uint8Array> {
  const bodies = new Map<string, string | Uint8Array>();
  for (let first = 0; first < urls.length; first += URLS_A_SITEMAP) {
    const pages = urls.slice(first, first + URLS_A_SITEMAP);
    bodies.set(`/${first}.xml.gz`, gzipSync(sitemap('urlset', 'url', pages)));
  }
  const parts = [...bodies.keys()].map((path) => origin + path);
  return bodies.set('/index.xml', sitemap('sitemapindex', 'sitemap', parts));
}

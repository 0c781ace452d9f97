import { parseSitemap, SitemapError } from '../../src/site/sitemap-parser.ts';
import { count } from '../../src/wording/text.ts';

/** The pages of a saved sitemap, one a line, and why some or all of them are missing. */
export async function sitemapAsList(xml: string): Promise<{ list: string; fault?: string }> {
  let pages: string[] = [];
  let fault: string | undefined;
  try {
    for await (const { format, entries } of parseSitemap([xml])) {
      if (format === 'index') {
        const listed = count(entries.length, 'sitemap');
        return { list: '', fault: `it is an index of ${listed}, so upload one of those` };
      }
      pages = pages.concat(entries);
    }
    if (pages.length === 0) fault = 'it lists no URL';
  } catch (error) {
    if (!(error instanceof SitemapError)) throw error;
    fault = error.message;
  }
  return { list: pages.join('\n'), fault };
}

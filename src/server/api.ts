/** What `POST /api/<name>?address=…` answers. A refusal is plain text with an error status. */
export interface Api {
  robots: {
    name: string;
    /** Exact, as `robots.text` is. */
    text: string;
    /** The sites that the file governs. */
    origins: string[];
    /** Sentences on status, redirects and size. */
    fetched: string[];
  };
  sitemaps: {
    name: string;
    urls: string[];
    /** For each file that was read, a sentence on its status, redirects and size. */
    fetched: string[];
    /** Sentences on what was not read. */
    notes: string[];
  };
}

/** The most URLs that the page takes: browsers cannot scroll a much taller grid. */
export const MOST_URLS = 500_000;

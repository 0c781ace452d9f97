// An index files each record under a key. A site's robots.txt has the key of its origin, or of its
// bare host where no scheme is known. Its tdmrep.json has the same after a mark. Any other URL is
// there only as the target of a redirect.

import { hash } from 'node:crypto';

/** Sorts after every origin and host. */
export const TARGET_MARK = '~';

export const TDMREP_MARK = `${TARGET_MARK}.`;
export const TDMREP_PATH = '/.well-known/tdmrep.json';

const PLAIN_ROBOTS_URL = /^https?:\/\/[a-z\d.-]{0,250}[a-z](?=\/robots\.txt$)/;
const LONGEST_HOST = 260;

/** The key for the answer to a URL; undefined if it is no web address. */
export function keyOfUrl(text: string): string | undefined {
  const plain = PLAIN_ROBOTS_URL.exec(text);
  if (plain) return plain[0];
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol) || url.host.length > LONGEST_HOST) return undefined;
  const path = (url.pathname + url.search).replace(/%[\da-f]{2}/gi, (hex) => hex.toUpperCase());
  // A trailing dot names the same host.
  const origin = url.origin.replace(/\.(?=(?::\d+)?$)/, '');
  if (path === '/robots.txt') return origin;
  return path === TDMREP_PATH
    ? TDMREP_MARK + origin
    : TARGET_MARK + hash('sha256', origin + path, 'base64');
}

/** The key for what a table or a file's name calls a site: a host, an origin or a URL. */
export function keyOfSite(name: string): string | undefined {
  const url = /^(?:https?:\/\/)?[^/?#]+\/?$/i.test(name)
    ? `${name.replace(/\/$/, '')}/robots.txt`
    : name;
  if (/^https?:\/\//i.test(url)) return keyOfUrl(url);
  const key = keyOfUrl(`https://${url}`);
  return key && bareKeyOf(key);
}

/** The key of the same file where no scheme is known; undefined for the target of a redirect. */
export function bareKeyOf(key: string): string | undefined {
  const at = key.indexOf('://');
  if (at < 0) return undefined;
  return (key.startsWith(TDMREP_MARK) ? TDMREP_MARK : '') + key.slice(at + '://'.length);
}

export function isBareKey(key: string): boolean {
  return !key.includes('://') && (!key.startsWith(TARGET_MARK) || key.startsWith(TDMREP_MARK));
}

/** The same host under the other scheme, and its `www` twin under both. */
export function twinsOf(origin: string): string[] {
  const [scheme, host = ''] = origin.split('://');
  const other = scheme === 'https' ? 'http' : 'https';
  const twin = host.startsWith('www.') ? host.slice('www.'.length) : `www.${host}`;
  return [`${other}://${host}`, `${scheme}://${twin}`, `${other}://${twin}`];
}

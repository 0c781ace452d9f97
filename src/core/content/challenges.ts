// The marks of a firewall that answers in a site's place. A mark that a vendor also puts on the
// site's own answers (`server: cloudflare`, a tracking script) is not among them.

interface Marks {
  vendor: string;
  header?: [name: string, value: RegExp];
  /** The header is a mark only on a refusal. */
  statuses?: number[];
  page?: RegExp;
  /** Where its redirect leads. */
  address?: RegExp;
}

const REFUSALS = [401, 403, 405, 428, 429, 503];

/** A header that is named here must be among those that `storableHeader` keeps. */
const VENDORS: Marks[] = [
  {
    vendor: 'Cloudflare',
    header: ['cf-mitigated', /challenge/i],
    page: /_cf_chl_opt|cf-browser-verification|<title>Attention Required! \| Cloudflare/,
  },
  {
    vendor: 'AWS WAF',
    header: ['x-amzn-waf-action', /challenge|captcha/i],
    page: /window\.gokuProps/,
  },
  {
    vendor: 'Vercel',
    header: ['x-vercel-mitigated', /challenge|deny/i],
    page: /<title>Vercel Security Checkpoint/,
  },
  { vendor: 'DataDome', header: ['x-dd-b', /^[1-9]/], page: /\b(?:ct|geo)\.captcha-delivery\.com/ },
  { vendor: 'DataDome', header: ['x-datadome', /./], statuses: [401, 403] },
  {
    vendor: 'SiteGround',
    header: ['sg-captcha', /challenge/i],
    page: /\/\.well-known\/sgcaptcha\//,
  },
  { vendor: 'Kasada', header: ['x-kpsdk-ct', /./], statuses: REFUSALS },
  { vendor: 'Sucuri', header: ['x-sucuri-block', /./], page: /sucuri_cloudproxy_js/ },
  {
    vendor: 'Imperva',
    page: /Incapsula incident ID|_Incapsula_Resource\?[CS]WUDNSAI|_Incapsula_Resource\?[^>]{0,200}>\s*<\/script>\s*(?:<\/head>\s*)?<body>\s*<\/body>/,
  },
  { vendor: 'Akamai', page: /\/_sec\/cp_challenge\/|errors(?:\.|&#46;)edgesuite(?:\.|&#46;)net/ },
  { vendor: 'HUMAN', page: /id=["']px-captcha["']|captcha\.px-cdn\.net/ },
  { vendor: 'Fastly', page: /<title>Client Challenge<\/title>/ },
  { vendor: 'Azure WAF', page: /\/\.azwaf\/(?:jsc|captcha)/ },
  { vendor: 'F5', page: /window\["bobcmn"\]|The requested URL was rejected\. Please consult/ },
  { vendor: 'DDoS-Guard', page: /\/\.well-known\/ddos-guard\/js-challenge/ },
  { vendor: 'Radware', address: /^https?:\/\/validate\.perfdrive\.com\// },
  { vendor: 'Anubis', page: /id="anubis_challenge"/, address: /\/\.within\.website\// },
];

/** As much of a page as is searched for a mark. */
export const CHALLENGE_BYTES = 65_536;

/** Whether the body of such an answer may be a challenge. "Not found" is the site's own word. */
export function mayHoldChallenge(status: number): boolean {
  return status !== 404 && status !== 410 && status !== 304;
}

/** A challenge says little. A longer page is the site's, and only quotes a mark or loads a script. */
const MOST_VISIBLE_CHARACTERS = 3000;

function saysLittle(page: string): boolean {
  const visible = page.replace(/<(script|style)\b[\s\S]*?(?:<\/\1>|$)|<[^>]*|\s+/gi, '');
  return visible.length <= MOST_VISIBLE_CHARACTERS;
}

export interface SuspectAnswer {
  url: string;
  status: number;
  headers: Readonly<Record<string, string[] | undefined>>;
  body?: Uint8Array;
}

/** The vendor whose page this text is, if it is markup with no rules in it. */
export function vendorOfPage(text: string, status = 200): string | undefined {
  const page = text.slice(0, CHALLENGE_BYTES);
  if (!/^[^!-~]*</.test(page) || /^[ \t]*user-agent[ \t]*:/im.test(page)) return undefined;
  const vendor = VENDORS.find((marks) => marks.page?.test(page))?.vendor;
  return vendor && (status !== 200 || saysLittle(page)) ? vendor : undefined;
}

/** The vendor whose bot challenge or block page this answer is, if it is one. */
export function challengeVendor({ url, status, headers, body }: SuspectAnswer): string | undefined {
  const marked = VENDORS.find(
    ({ header, statuses, address }) =>
      (header &&
        (statuses?.includes(status) ?? true) &&
        headers[header[0]]?.some((value) => header[1].test(value))) ||
      address?.test(url),
  );
  const isMarkup = body?.find((byte) => byte > 0x20 && byte < 0x80) === 0x3c;
  if (marked || !isMarkup || !mayHoldChallenge(status)) return marked?.vendor;
  return vendorOfPage(new TextDecoder().decode(body.subarray(0, CHALLENGE_BYTES)), status);
}

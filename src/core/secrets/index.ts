export { COOKIE_MARK, storableHeader } from './headers.ts';

// The one policy on what may be shown or stored of a URL, a header, or text that holds them.

/** These lines hold an address even with no scheme. On others, `a:b@c` may be a mailto: link. */
const LOGIN_ON_LINE = /^([ \t]*(?:host|site-?maps?)[ \t]*:[ \t]*(?:\/\/)?)[^\s#/:]+:[^\s#/]*@/gim;

/** Text without the name and password of any URL in it. They are no part of a verdict. */
export function withoutPassword(text: string): string {
  if (!text.includes('@')) return text;
  return text.replace(/(:[/\\]{2}|^\/\/)[^/\\?#\s]*@/g, '$1').replace(LOGIN_ON_LINE, '$1');
}

/** The same for text that is meant as an address, and may lack its scheme. */
export function addressWithoutPassword(address: string): string {
  return withoutPassword(address).replace(/^[^\s#/:]+:[^\s#/]*@/, '');
}

const SECRET_NAME =
  /token|secret|passw|pwd|session|sessid|cookie|credential|signature|jwt|nonce|bypass|auth(?!or(?!i))|(?:api|access|private|preview)key|(?:^|[_.-])(?:key|sig|sid|pass|code|otp|ticket|hmac|e?mail)$/i;

const ASSET = /\.(?:[cm]?js|css|map|wasm|woff2?|[ot]tf|eot|png|jpe?g|gif|webp|avif|svg|ico)$/i;
const PICTURE = /\.(?:png|jpe?g|gif|webp|avif)\b/i;
/** What follows one of these in a path lets its holder in. */
const KEY_FOLDER =
  /(?:^|[_-])(?:invit(?:e|ation)|reset|token|verif(?:y|ication)|confirm(?:ation)?|activat(?:e|ion)|unsubscribe|magic|password|secret|session|share|download)s?(?:[_-](?:link|e?mail|account))?$/i;
const PRIVATE_FOLDER =
  /\/[_.]?(?:(?:wp-)?admin(?:istrator)?|(?:my-?)?accounts?|auth|oauth|(?:wp-)?log-?(?:in|out)|sign-?(?:in|out|up)|register|(?:reset-|forgot-)?password(?:-reset)?|reset|invit(?:e|ation)s?|unsubscribe|verify|confirm|activate|tokens?|sessions?|me|users?|members?|customers?|profile|settings|dashboard|carts?|basket|checkouts?|orders?|invoices?|billing|payments?|private|secret|internal|intranet|staging|backups?)(?:[/?.;*$]|$)/i;

/** Whether a path names a file that pages load, so that a hash in it is a version. */
export function isAsset(path: string): boolean {
  const query = path.indexOf('?');
  return ASSET.test(query < 0 ? path : path.slice(0, query));
}

/** Whether a path or a pattern names an area that sites close on purpose, such as /account/. */
export function looksPrivate(path: string): boolean {
  return PRIVATE_FOLDER.test(path.split('?', 1)[0] as string);
}

/** Text such as `iphone15promax256gb`. */
function isWords(run: string): boolean {
  return !/^[\da-f]+$|[^aeiouy\d]{4}|\d{5}|(?:\d\D+){2}\d/i.test(run) && !/[A-Z]{3}/.test(run);
}

/** A JSON Web Token, a UUID, or a run that may be random. An escape is none of them. */
const KEY = /%(?:25)*[\da-f]{2}|eyJ[\w.-]{16,}|[\w-]{16,}/gi;
const KEY_IN_SLUG = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[a-z\d]{16,}/gi;
const SWITCH = /[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[a-zA-Z])/g;

/** Keeps the first `kept` characters of each key, so that URLs can be told apart. */
function withoutKeys(text: string, kept: number): string {
  const hide = (key: string): string => `${key.slice(0, kept)}…`;
  const isBase64 = (run: string): boolean =>
    /[a-z][A-Z]/.test(run) && (run.match(SWITCH)?.length ?? 0) * 4 >= Math.min(run.length, 32);
  return text.replace(KEY, (run) =>
    run.startsWith('eyJ') || isBase64(run)
      ? hide(run)
      : run.replace(KEY_IN_SLUG, (part) =>
          /\d/.test(part) && /[a-z-]/i.test(part) && !isWords(part) ? hide(part) : part,
        ),
  );
}

/** Words and small numbers, such as `top-10-tips.html`, or a pattern of them. */
const SLUG = /^(?:(?:[A-Z]?[a-z]{1,15}|\d{1,4}|%[\dA-F]{2})?(?:[-_.*$,):]|$|(?=%)))+$/;

function pathWithoutKeys(path: string): string {
  const isFile = ASSET.test(path.replace(/[$.,:)]{1,3}$/, ''));
  let isAfterKeyFolder = false;
  const hide = (part: string, at: number, parts: string[]): string => {
    // A picture that is shared by a link is as secret as a page. A hash in code is a version.
    const isVersioned = isFile && !(isAfterKeyFolder && PICTURE.test(part));
    if (at % 2 === 1 || (isVersioned && at === parts.length - 1)) return part;
    const isKey = isAfterKeyFolder && part.length >= 6 && !SLUG.test(part.slice(0, 64));
    isAfterKeyFolder ||= KEY_FOLDER.test(part);
    if (isKey) return `…${/(?:\.[a-z]{2,4})?[$.,:)]*$/.exec(part.slice(-7))?.[0]}`;
    return isFile ? part : withoutKeys(part, 4);
  };
  return path
    .split(/(\/|%(?:25)?2F)/i)
    .map(hide)
    .join('');
}

/** Also one inside another's value, and one with no name. */
const PARAMETER = /([?&;#]|%3F|%26)(?:([\w.[\]-]{1,64})(=|%3D))?((?:(?!%26|%3F)[^&;?#])+)/gi;
const VERSION_NAME = /^(?:v|ver|version|rev|hash|h|id|t|ts|dpl|)$/i;

function urlWithoutKeys(_: string, origin = '', path = '', values = ''): string {
  const hide = (whole: string, start: string, name = '', equals = '', value = ''): string => {
    if (/^[*$.,]+$/.test(value) || (VERSION_NAME.test(name) && ASSET.test(path))) return whole;
    const shown = /\/|%2F/i.test(value) ? pathWithoutKeys(value) : withoutKeys(value, 0);
    const end = /[.,:)]*$/.exec(value.slice(-3))?.[0];
    return start + name + equals + (SECRET_NAME.test(name) ? `…${end}` : shown);
  };
  return origin + pathWithoutKeys(path) + values.replace(PARAMETER, hide);
}

const URL_PARTS = /(?=[/?&;])((?<=^|:)\/\/[^/?#\s"<>]*)?((?:(?!%3F)[^?&;#\s"<>])*)([^\s"<>]*)/gi;
const EMAIL = /(?:[\w.+-]|%2B){1,64}(?:@|%(?:25){0,2}40)(?:[\w-]+\.)+[a-z]{2,}/gi;

/** Stands for an email address, and in a log for a visitor's address. */
export const HIDDEN_ADDRESS = '[address]';

/** Text with no email address, and no password, token or secret value in its URLs and paths. */
export function withoutSecrets(text: string): string {
  // `logo@2x.png` is a file.
  const unnamed = withoutPassword(text).replace(EMAIL, (found) =>
    ASSET.test(found) ? found : HIDDEN_ADDRESS,
  );
  return unnamed.replace(URL_PARTS, urlWithoutKeys);
}

/** A copy of plain data with no secret in any string. Pictures stay as they are. */
export function dataWithoutSecrets<Data>(data: Data): Data {
  if (typeof data === 'string')
    return (/^data:image\/\w+;base64,[\w+/=]*$/.test(data) ? data : withoutSecrets(data)) as Data;
  if (Array.isArray(data)) return data.map(dataWithoutSecrets) as Data;
  if (typeof data !== 'object' || data === null) return data;
  return Object.fromEntries(
    Object.entries(data).map(([key, value]) => [key, dataWithoutSecrets(value)]),
  ) as Data;
}

const STORED_MARK = /hidden~[\da-f]{8}/g;

/** A redirect's URL as a report has it. It is the same for the URL and for its stored form. */
export function shownRedirect(url: string): string {
  const unmarked = url.replace(STORED_MARK, '…');
  return unmarked === url ? withoutSecrets(url).replaceAll(HIDDEN_ADDRESS, '…') : unmarked;
}

/** A mark takes each secret's place. It has the URL's digest, so that a redirect still finds its own target. */
export function storableUrl(url: string, hexDigest: string): string {
  return shownRedirect(url).replaceAll('…', `hidden~${hexDigest.slice(0, 8)}`);
}

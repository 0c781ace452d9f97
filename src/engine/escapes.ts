import type { Dialect } from '../crawlers/agent.ts';
import { encodeText } from './bytes.ts';

/** Escapes that mean something other than their character, so RFC 9309 never decodes them. */
const KEPT_ESCAPED = '/?#&=+;%*$';

function percentEncode(text: string): string {
  let escaped = '';
  for (const byte of encodeText(text)) escaped += (byte < 16 ? '%0' : '%') + byte.toString(16);
  return escaped.toUpperCase();
}

function escapeOrUpperCase(match: string): string {
  return match.startsWith('%') ? match.toUpperCase() : percentEncode(match);
}

function toRfcForm(match: string): string {
  if (match.length === 1) return `%${match.charCodeAt(0).toString(16).toUpperCase()}`;
  const character = String.fromCharCode(Number.parseInt(match.slice(1), 16));
  return character > ' ' && character <= '~' && !KEPT_ESCAPED.includes(character)
    ? character
    : match;
}

/** A path as a crawler sends it: printable ASCII as typed, the rest escaped, hex in upper case. */
export function escapePath(path: string): string {
  return path.replace(/%(?:[a-f][\da-fA-F]|[\dA-F][a-f])|[^!-~]+/g, escapeOrUpperCase);
}

/** The form in which a dialect compares an escaped path. */
export function normalisePath(path: string, dialect: Dialect): string {
  return dialect === 'google' ? path : path.replace(/%[2-7][\dA-F]|[*$]/g, toRfcForm);
}

/** The form in which a dialect compares and measures a pattern. */
export function normalisePattern(pattern: string, dialect: Dialect): string {
  if (!/[^!-#&-~]/.test(pattern)) return pattern;
  const escaped = pattern.replace(/%[\da-f]{2}|[^\0-\x7f]+/gi, escapeOrUpperCase);
  return dialect === 'google' ? escaped : escaped.replace(/%[2-7][\dA-F]| |\$(?!$)/g, toRfcForm);
}

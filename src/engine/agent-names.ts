import type { Dialect } from '../crawlers/agent.ts';

const WILDCARD = /^\*(?:[ \t\v\f]|$)/;
const GOOGLE_NAME = /^[a-z_-]*/;
const RFC_NAME = /^(?:[\w-]+(?:\.+[\w-]+)*)?/;

/** The lower-case tokens that the value of a User-agent line names: none, one or two. */
export function namesOnLine(value: string, dialect: Dialect): string[] {
  if (WILDCARD.test(value)) return ['*'];
  const lower = value.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
  const cut = (dialect === 'google' ? GOOGLE_NAME : RFC_NAME).exec(lower)?.[0] ?? '';
  const whole =
    dialect === 'google' ? cut : (lower.split('/', 1)[0] as string).trim().toLowerCase();
  return (whole === cut || whole === '*' ? [cut] : [cut, whole]).filter(Boolean);
}

/** Whether the value of a User-agent line names a lower-case token. */
export function lineNames(value: string, token: string, dialect: Dialect): boolean {
  // Nearly every line is settled by one of these two, without a regular expression.
  if (value === '*') return token === '*';
  if (!mayName(value, 0, token)) return false;
  return value.toLowerCase() === token && /^[a-z_-]+$/i.test(value)
    ? true
    : namesOnLine(value, dialect).includes(token);
}

/** False where the value at an offset of a text cannot name the token: a name starts with it. */
export function mayName(text: string, offset: number, token: string): boolean {
  if (offset + token.length > text.length) return false;
  for (let index = 0; index < token.length; index++) {
    const code = text.charCodeAt(offset + index);
    if (code > 0x7f) return true;
    if ((code | 0x20) !== (token.charCodeAt(index) | 0x20)) return false;
  }
  return true;
}

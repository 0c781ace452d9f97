// Files just under the size limit, each made to be as slow as it can in one way.
import { SIZE_LIMIT } from 'robotwise';
import { seededRandom } from './generated.ts';

/** 2 KiB that nearly match every rule below, and have every character that those need. */
export const HOSTILE_PATH = `/${'a'.repeat(2036)}b?c/%20%2F`;

const random = seededRandom(3);
const noise = (alphabet: string, length: number): string =>
  Array.from({ length }, () => alphabet[random(alphabet.length)]).join('');

/** Each gives one line, in which a character is a byte. */
const LINES: Record<string, () => string> = {
  'short wildcards': () => 'allow:*aac',
  'long wildcards': () => `allow:/*${'a'.repeat(1 + random(200))}c`,
  'many stars': () => `allow:/${'*a'.repeat(500)}*ca`,
  'runs of stars': () => `allow:/${'*'.repeat(4000)}ca`,
  'wildcards that all match': () => `allow:/*${'a'.repeat(random(9))}b`,
  'unlike wildcards': () => `allow:/*a${noise('abc', 8)}`,
  'a shared prefix': () => `allow:/${'a'.repeat(2000)}${noise('bc', 8)}`,
  'queries in two spellings': () => 'allow:/*?/%2F',
  'non-ASCII': () => `allow:/*${'a\xC3\xA9'.repeat(100)}`,
  'bytes that are not UTF-8': () => `allow:/*${'a\xE9'.repeat(100)}`,
  'spaces and escapes': () => `allow:/*${'a $%7e'.repeat(100)}`,
  'near keys': () => 'di',
  'no colons': () => 'allow /',
  'User-agent lines': () => 'user-agent:*',
};

function fill(head: string, line: () => string): Uint8Array {
  let text = head;
  while (text.length < SIZE_LIMIT) text += `${line()}\n`;
  return Buffer.from(text.slice(0, SIZE_LIMIT), 'latin1');
}

export function hostileFiles(): [name: string, bytes: Uint8Array][] {
  return [
    ...Object.entries(LINES).map(([name, line]): [string, Uint8Array] => [
      name,
      // Allow rules are tried only once a Disallow matches.
      fill('User-agent: *\ndisallow:/\n', line),
    ]),
    ['no group, but nearly', fill('', () => 'user\xFF')],
  ];
}

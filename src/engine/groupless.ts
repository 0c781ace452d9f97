// One site in twenty-five answers with a web page, and those pages hold most of the bytes that a
// crawler parses. These searches show, faster than a scan, that such a file has no group.

import { decodeBytes } from './bytes.ts';
import { SIZE_LIMIT } from './limits.ts';
import { LOWER_CASE, wordOf } from './scanner.ts';

const AGENT_KEY = /user.?agent/gi;
/** Anything but visible ASCII, which errs on the side of a line start. */
const AT_LINE_START = /(?:^|[^ -~\t])[ \t]*user.?agent$/i;
const LOOK_BACK = 24;

/** False only where no line of the text can be a User-agent line. */
export function textMayHaveGroup(text: string): boolean {
  const head = text.slice(0, SIZE_LIMIT);
  AGENT_KEY.lastIndex = 0;
  while (AGENT_KEY.test(head)) {
    const end = AGENT_KEY.lastIndex;
    if (AT_LINE_START.test(head.slice(Math.max(0, end - LOOK_BACK), end))) return true;
  }
  return false;
}

/** `useragent` has six runs of four letters, so looking at every sixth offset meets one. */
const STRIDE = 6;
const RUNS = 'user sera erag rage agen gent ser- er-a r-ag -age'
  .split(' ')
  .concat('ser ', 'er a', 'r ag', ' age');

const GENT = wordOf('gent');

/** No two of the runs share a slot. */
function slotOf(word: number): number {
  return Math.imul(word, 0x9e3779b1) >>> 22;
}

const RUN_IN_SLOT = new Int32Array(1024);
for (const word of RUNS.map(wordOf)) RUN_IN_SLOT[slotOf(word)] = word;

/** The same for bytes, so that a page need not be decoded. */
export function bytesMayHaveGroup(bytes: Uint8Array): boolean {
  const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const last = Math.min(bytes.length, SIZE_LIMIT) - 4;
  for (let at = 0; at <= last; at += STRIDE) {
    const word = words.getInt32(at, true) | LOWER_CASE;
    if (RUN_IN_SLOT[slotOf(word)] !== word) continue;
    for (let end = at + 4; end <= Math.min(at + STRIDE, last) + 4; end++) {
      if ((words.getInt32(end - 4, true) | LOWER_CASE) !== GENT) continue;
      if (AT_LINE_START.test(decodeBytes(bytes.subarray(Math.max(0, end - LOOK_BACK), end))))
        return true;
    }
  }
  return false;
}

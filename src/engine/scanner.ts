import { cutToBytes } from './bytes.ts';

/** Google's parser keeps this many bytes of a line, and uses the stump. */
export const LINE_LIMIT = 16_663;

/** What a line means for grouping and matching. Everything else, junk included, is `other`. */
export type CoreKind = 'user-agent' | 'allow' | 'disallow' | 'other';

/** A line split into key and value. */
export interface Fields {
  key: string;
  value: string;
  valueStart: number;
  hasColon: boolean;
}

const LF = 0x0a;
const CR = 0x0d;
const HASH = 0x23;
const COLON = 0x3a;
const LOWER_CASE = 0x20;

// Keys match by prefix, and in the misspellings that Google accepts.
const AGENT_KEY = /user[- ]?agent/gi;
const CORE_KEY = /^(?:user[- ]?agent|allow|diss?all?ow|disallaw|diasllow)/i;

function isBlank(code: number): boolean {
  return code === 0x20 || code === 0x09 || code === 0x0b || code === 0x0c;
}

function skipBlanks(text: string, from: number, end: number): number {
  let at = from;
  while (at < end && isBlank(text.charCodeAt(at))) at++;
  return at;
}

/** The text from an offset to the line's end, a comment or a NUL, less its trailing blanks. */
export function valueAt(text: string, start: number): string {
  let end = start;
  for (let at = start; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code > HASH) end = at + 1;
    else if (code === LF || code === CR || code === HASH || code === 0) break;
    else if (!isBlank(code)) end = at + 1;
  }
  return text.slice(start, end);
}

/** Whether a lower-case key and its colon stand at an offset, in any letter case. */
function hasKey(text: string, at: number, key: string): boolean {
  if (text.charCodeAt(at + key.length) !== COLON) return false;
  for (let index = 1; index < key.length; index++) {
    const code = text.charCodeAt(at + index);
    const wanted = key.charCodeAt(index);
    if (code !== wanted && (code < 0x41 || (code | LOWER_CASE) !== wanted)) return false;
  }
  return true;
}

/** Where the first line starts: after a byte order mark, or the first bytes of one. */
function firstOffset(text: string): number {
  const first = text.length ? text.charCodeAt(0) : 0;
  if (first === 0xfeff) return 1;
  if (first !== 0xdcef) return 0;
  return text.charCodeAt(1) === 0xdcbb ? 2 : 1;
}

/**
 * A cursor over a file's lines, which reads them as Google's parser does. It allocates nothing
 * for a line that is written in the usual way, `Key: value`, until the value is asked for.
 */
export class Scanner {
  readonly text: string;
  /** The current line's offsets, without its line ending. */
  start = 0;
  end = 0;
  kind: CoreKind = 'other';
  /** Where the value starts, if `valueAt` may be trusted to read it later; else -1. */
  valueStart = -1;
  private nextStart: number;
  private nextLf = -1;
  private nextCr = -1;

  constructor(text: string) {
    this.text = text;
    this.nextStart = firstOffset(text);
  }

  /** Moves to the next line; false at the end of the text. */
  next(): boolean {
    const start = this.nextStart;
    if (start >= this.text.length) return false;
    if (this.nextLf < start) this.nextLf = this.find('\n', start);
    if (this.nextCr < start) this.nextCr = this.find('\r', start);
    const end = Math.min(this.nextLf, this.nextCr);
    this.start = start;
    this.end = end;
    this.nextStart = this.nextLf === end + 1 ? end + 2 : end + 1;
    this.kind = this.classify();
    return true;
  }

  /** Passes over the lines that cannot be User-agent lines; false if that leaves none. */
  skipToAgentLine(): boolean {
    const { text } = this;
    AGENT_KEY.lastIndex = this.nextStart;
    while (AGENT_KEY.test(text)) {
      let start = AGENT_KEY.lastIndex - 'useragent'.length;
      if ((text.charCodeAt(start) | LOWER_CASE) !== 0x75) start--;
      while (start > this.nextStart && isBlank(text.charCodeAt(start - 1))) start--;
      const before = start > this.nextStart ? text.charCodeAt(start - 1) : LF;
      if (before === LF || before === CR) {
        this.nextStart = start;
        return true;
      }
    }
    this.nextStart = text.length;
    return false;
  }

  /** The value of the current line. */
  value(): string {
    return this.valueStart >= 0
      ? valueAt(this.text, this.valueStart)
      : (this.fields()?.value ?? '');
  }

  /** The current line's key and value, however it is written; undefined if it has none. */
  fields(): Fields | undefined {
    const line = cutToBytes(this.text.slice(this.start, this.end), LINE_LIMIT);
    const keyStart = skipBlanks(line, 0, line.length);
    const content = valueAt(line, keyStart);
    const colon = content.indexOf(':');
    // Without a colon, exactly two words are a key and a value.
    const separator =
      colon >= 0 ? colon : (/^[^ \t]+(?=[ \t]+[^ \t]+$)/.exec(content)?.[0].length ?? 0);
    if (separator === 0) return undefined;
    const valueOffset = skipBlanks(content, separator + 1, content.length);
    return {
      key: valueAt(content.slice(0, separator), 0),
      value: content.slice(valueOffset),
      valueStart: this.start + keyStart + valueOffset,
      hasColon: colon >= 0,
    };
  }

  /** The offset of the next such character, or the length of the text. */
  find(character: string, from: number): number {
    const at = this.text.indexOf(character, from);
    return at < 0 ? this.text.length : at;
  }

  private classify(): CoreKind {
    const { text, end } = this;
    this.valueStart = -1;
    const at = skipBlanks(text, this.start, end);
    if (at === end) return 'other';
    const initial = text.charCodeAt(at) | LOWER_CASE;
    let usual: CoreKind;
    if (initial === 0x64) usual = 'disallow';
    else if (initial === 0x75) usual = 'user-agent';
    else if (initial === 0x61) usual = 'allow';
    else return 'other';

    const afterColon = at + usual.length + 1;
    if (afterColon <= end && (end - this.start) * 3 <= LINE_LIMIT && hasKey(text, at, usual)) {
      this.valueStart = skipBlanks(text, afterColon, end);
      return usual;
    }
    return CORE_KEY.test(this.fields()?.key ?? '') ? usual : 'other';
  }
}

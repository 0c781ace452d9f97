import { cutToBytes } from './bytes.ts';
import { LINE_LIMIT, SIZE_LIMIT } from './limits.ts';
import { codeAt, sliceOf } from './strings.ts';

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
/** A line of this many characters is within the limit, whatever they are. */
const SHORT_LINE = Math.floor(LINE_LIMIT / 3);

/** Keys match by prefix, and in the misspellings that Google accepts. */
const CORE_KEY = /^(?:user[- ]?agent|allow|diss?all?ow|disallaw|diasllow)/i;

// Reading a string takes a call for each character, while bytes can be read four at a time. So the
// text is copied here first, one byte for each character, which more than pays for itself.
const codes = new Uint8Array(SIZE_LIMIT + 16);
const words = new DataView(codes.buffer);
const encoder = new TextEncoder();

function load(text: string, size: number): void {
  // The test is instant on a string that V8 stores narrow, and spares a slow encoding of the rest.
  const encoded = /[^\0-\xff]/.test(text) ? undefined : encoder.encodeInto(text, codes);
  if (encoded?.read !== size || encoded.written !== size) {
    for (let at = 0; at < size; at++) codes[at] = Math.min(codeAt(text, at), 0x80);
  }
  codes[size] = LF;
}

/** Four ASCII characters as `lowerWordAt` reads them. */
export function wordOf(text: string): number {
  return new DataView(encoder.encode(text).buffer).getInt32(0, true);
}

/** Setting this bit in each byte of a word turns its letters into lower case. */
export const LOWER_CASE = 0x20202020;
const [DISA, LLOW, ALLO, USER, AGEN] = ['disa', 'llow', 'allo', 'user', 'agen'].map(wordOf);

function lowerWordAt(at: number): number {
  return words.getInt32(at, true) | LOWER_CASE;
}

/** The offset of the next CR or LF. */
function lineEnd(from: number): number {
  for (let at = from; ; ) {
    const word = words.getInt32(at, true);
    // The lowest bit that is set lies in the first byte below 0x0E.
    const controls = (word - 0x0e0e0e0e) & ~word & 0x80808080;
    if (controls === 0) {
      at += 4;
      continue;
    }
    at += (31 - Math.clz32(controls & -controls)) >> 3;
    if (codes[at] === LF || codes[at] === CR) return at;
    at++;
  }
}

function isBlank(code: number): boolean {
  return code === 0x20 || code === 0x09 || code === 0x0b || code === 0x0c;
}

function skipBlanks(from: number): number {
  let at = from;
  while (isBlank(codes[at] as number)) at++;
  return at;
}

/** The text from an offset to the line's end, a comment or a NUL, less its trailing blanks. */
export function valueAt(text: string, start: number): string {
  let end = start;
  for (let at = start, size = text.length; at < size; at++) {
    const code = codeAt(text, at);
    if (code > HASH) end = at + 1;
    else if (code === LF || code === CR || code === HASH || code === 0) break;
    else if (!isBlank(code)) end = at + 1;
  }
  return sliceOf(text, start, end);
}

/** Where the first line starts: after a byte order mark, or the first bytes of one. */
function firstOffset(text: string): number {
  return codes[0] === 0x80 ? (/^(?:\ufeff|\udcef\udcbb?)/.exec(text)?.[0].length ?? 0) : 0;
}

/**
 * A cursor over a file's lines, which reads them as Google's parser does. It allocates nothing
 * for a line that is written in the usual way, `Key: value`, until the value is asked for.
 * All scanners share one buffer: finish with one before making the next.
 */
export class Scanner {
  readonly text: string;
  /** The current line's offsets, without its line ending. */
  start = 0;
  end = 0;
  kind: CoreKind = 'other';
  /** Where the value starts, if `valueAt` may be trusted to read it later; else -1. */
  valueStart = -1;
  private readonly size: number;
  private nextStart: number;

  /** The text must be within the size limit. */
  constructor(text: string) {
    this.text = text;
    this.size = text.length;
    load(text, this.size);
    this.nextStart = firstOffset(text);
  }

  /** Moves to the next line; false at the end of the text. */
  next(): boolean {
    const start = this.nextStart;
    if (start >= this.size) return false;
    const end = lineEnd(start);
    this.start = start;
    this.end = end;
    this.nextStart = codes[end] === CR && codes[end + 1] === LF ? end + 2 : end + 1;
    this.kind = this.classify(skipBlanks(start));
    return true;
  }

  /** The character at an offset from `valueStart`; 0x80 stands for all that are not ASCII. */
  valueCode(index: number): number {
    return codes[this.valueStart + index] as number;
  }

  /** The value of the current line. */
  value(): string {
    return this.valueStart >= 0
      ? valueAt(this.text, this.valueStart)
      : (this.fields()?.value ?? '');
  }

  /** The current line's key and value, however it is written; undefined if it has none. */
  fields(): Fields | undefined {
    const line = cutToBytes(sliceOf(this.text, this.start, this.end), LINE_LIMIT);
    const keyStart = skipBlanks(this.start);
    const content = valueAt(line, keyStart - this.start);
    const colon = content.indexOf(':');
    // Without a colon, exactly two words are a key and a value.
    const separator =
      colon >= 0 ? colon : (/^[^ \t]+(?=[ \t]+[^ \t]+$)/.exec(content)?.[0].length ?? 0);
    if (separator === 0) return undefined;
    const valueStart = Math.min(skipBlanks(keyStart + separator + 1), keyStart + content.length);
    return {
      key: valueAt(content.slice(0, separator), 0),
      value: content.slice(valueStart - keyStart),
      valueStart,
      hasColon: colon >= 0,
    };
  }

  private classify(at: number): CoreKind {
    this.valueStart = -1;
    const first = lowerWordAt(at);
    let kind: CoreKind;
    let colon = -1;
    if ((first & 0xff) === 0x64) {
      kind = 'disallow';
      if (first === DISA && lowerWordAt(at + 4) === LLOW) colon = at + 8;
    } else if (first === ALLO) {
      kind = 'allow';
      if ((lowerWordAt(at + 4) & 0xff) === 0x77) colon = at + 5;
    } else if (first === USER) {
      kind = 'user-agent';
      if (
        codes[at + 4] === 0x2d &&
        lowerWordAt(at + 5) === AGEN &&
        (lowerWordAt(at + 9) & 0xff) === 0x74
      )
        colon = at + 10;
    } else {
      return 'other';
    }
    if (colon < 0 || codes[colon] !== COLON || this.end - this.start > SHORT_LINE) {
      return CORE_KEY.test(this.fields()?.key ?? '') ? kind : 'other';
    }
    this.valueStart = skipBlanks(colon + 1);
    return kind;
  }
}

// Crawlers match a file's bytes, valid UTF-8 or not: `/\xE9` blocks `/%E9`. So a byte that is not
// UTF-8 is carried in the text as the lone surrogate U+DC00 + byte, and no byte is ever lost.

const RAW_BYTE_BASE = 0xdc00;
const RAW_BYTE = /([\udc80-\udcff])/u;
const REPLACEMENT = '\ufffd';

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
const encoder = new TextEncoder();

/** The text of a file's bytes. `encodeText` gives the same bytes back. */
export function decodeBytes(bytes: Uint8Array): string {
  const text = decoder.decode(bytes);
  if (!text.includes(REPLACEMENT)) return text;

  let restored = '';
  let runStart = 0;
  for (let at = 0; at < bytes.length; ) {
    const width = sequenceWidth(bytes, at);
    if (width === 0) {
      if (at > runStart) restored += decoder.decode(bytes.subarray(runStart, at));
      restored += String.fromCharCode(RAW_BYTE_BASE + (bytes[at] as number));
      runStart = at + 1;
    }
    at += width || 1;
  }
  return restored + decoder.decode(bytes.subarray(runStart));
}

/** The length of the UTF-8 sequence at an offset, or 0 if none starts there (RFC 3629 §4). */
function sequenceWidth(bytes: Uint8Array, at: number): number {
  const lead = bytes[at] as number;
  if (lead < 0x80) return 1;
  if (lead < 0xc2 || lead > 0xf4) return 0;
  const width = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  const second = bytes[at + 1] ?? 0;
  if (second < (lead === 0xe0 ? 0xa0 : lead === 0xf0 ? 0x90 : 0x80)) return 0;
  if (second > (lead === 0xed ? 0x9f : lead === 0xf4 ? 0x8f : 0xbf)) return 0;
  for (let next = 2; next < width; next++) if ((bytes[at + next] ?? 0) >> 6 !== 2) return 0;
  return width;
}

/** The bytes of a text, such as an edited `robots.text`. */
export function encodeText(text: string): Uint8Array {
  if (!RAW_BYTE.test(text)) return encoder.encode(text);
  const bytes = new Uint8Array(text.length * 3);
  let size = 0;
  text.split(RAW_BYTE).forEach((part, index) => {
    if (index % 2) bytes[size++] = part.charCodeAt(0) - RAW_BYTE_BASE;
    else if (part) size += encoder.encodeInto(part, bytes.subarray(size)).written;
  });
  return bytes.slice(0, size);
}

/** The longest start of a text that fits in `limit` bytes. */
export function cutToBytes(text: string, limit: number): string {
  if (text.length * 3 <= limit) return text;
  const head = text.slice(0, limit + 1);
  const bytes = encodeText(head);
  if (bytes.length <= limit) return text;
  return bytes.length === head.length
    ? head.slice(0, limit)
    : decodeBytes(bytes.subarray(0, limit));
}

// The characters that the engine looks for by their code.

export const LF = 0x0a;
export const CR = 0x0d;
export const HASH = 0x23;
export const DOLLAR = 0x24;
export const STAR = 0x2a;
export const SLASH = 0x2f;
export const COLON = 0x3a;
/** The first code past ASCII. It stands for the character after the end of a literal prefix. */
export const END = 0x80;
/** A byte that is not UTF-8 is carried in text as this plus its value: see bytes.ts. */
export const RAW_BYTE_BASE = 0xdc00;

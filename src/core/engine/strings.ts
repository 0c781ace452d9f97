// V8 has a dozen kinds of string. Where `text.charCodeAt` has met more than four of them, as it does
// on real files and URLs, it is looked up on every call, and a loop over characters gets eight times
// slower. Calling the method directly avoids that. Hot loops read `length` once for the same reason.
//
// Here and elsewhere in the engine, what runs for each character is a `const`. A declared function
// could be assigned to, so V8 checks before every call that it has not been.

/** `text.charCodeAt(at)`. Stay in range: one call outside it slows every later one. */
export const codeAt = (text: string, at: number): number =>
  String.prototype.charCodeAt.call(text, at);

/** `text.indexOf(piece, from)`. */
export const offsetOf = (text: string, piece: string, from: number): number =>
  String.prototype.indexOf.call(text, piece, from);

/** `text.slice(start, end)`. */
export const sliceOf = (text: string, start: number, end: number): string =>
  String.prototype.slice.call(text, start, end);

// A cell of the grid is one number, so that a million of them cross from the worker at once: the
// line that decides, negative where it blocks, or 0 where no rule matches.

/** The cell of a URL that the file does not govern. */
export const NO_VERDICT = 2 ** 31 - 1;

// The numbers behind the shortcuts: mostly, where one method gives way to another.
// Kept apart, they are also built in as plain numbers, which makes the entry smaller.

/** Below this size, scanning a file is cheaper than first asking whether it has a group. */
export const PAGE_SIZED = 4096;
/** A group with this many rules of a type has one index for all the crawlers that obey it. */
export const LARGE_GROUP = 64;
/** A list of this many candidates or fewer is quicker to walk than to sort. */
export const SHORT_LIST = 8;
/** Sorting a list costs about as much as this many walks over it. */
export const WALKS_BEFORE_SORTING = 2;
/** Past this length, one walk more than was needed costs more than one sort too many. */
export const LONG_LIST = 64;
/** With more wildcards than this after one prefix, an index beats trying each. */
export const MANY_WILDCARDS = 48;
/** Characters searched for wildcards after which it is cheaper to index the URL. */
export const PLAIN_SEARCH_BUDGET = 100_000;
/** How many bytes are decoded at a time, in a file that is not all UTF-8. */
export const BYTES_IN_BATCH = 256;
/** Above the size of the registry in both dialects; bounds memory where names come from strangers. */
export const MAX_POLICIES = 512;

// For the search of bytes in groupless.ts.

/** `useragent` has six runs of four letters, so looking at every sixth offset meets one. No more. */
export const STRIDE = 6;
/** Around a run, enough is decoded to hold any key that has a run in the next SETTLED bytes. */
export const SETTLED = 120;
/** Longer than any spelling of the key, and no longer than four strides. */
export const MARGIN = 12;

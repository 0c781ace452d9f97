import type { Failure, StoredMessage } from '../http/index.ts';

/** A record or a row may be this large. A larger one counts as damaged. */
export const RECORD_LIMIT = 64 * 1024 * 1024;

/** The time of an answer that has none: it is in force from the start. */
export const UNDATED = Number.NEGATIVE_INFINITY;

/** The `length` of a capture that is a whole saved robots.txt. */
export const WHOLE_FILE = -1;

/** Where one stored answer lies. An index holds these. */
export interface Capture {
  time: number;
  /** The number of its file. */
  file: number;
  /** In that file; or, if negative, `-1 - offset` in the store of unpacked copies. */
  offset: number;
  length: number;
  /** Equal for rows of a table that give the same answer, which then need one read; else zeros. */
  digest: Digest;
  /** Only in an index on disk. */
  brief?: Brief;
}

/** The usual answer, by the name of its text and any digest that its record states; or a record as JSON. */
export type Brief = [status: number, text: string, digest?: string] | string;

/** 96 bits of SHA-256. */
export type Digest = readonly [number, number];

export const NO_DIGEST: Digest = [0, 0];

/** The numbers that stand for a capture while it is indexed: time, offset, length and digest. */
export const PLACE_WIDTH = 5;

/** What an index knows of one file. */
export interface IndexedFile {
  /** A file that changes gets a new number, which retires its old captures. */
  number: number;
  path: string;
  size: number;
  modified: number;
  changed: number;
  /** Of its bytes. Only an index on disk works it out. */
  digest?: string;
  /** See `contextOf`. */
  context: string;
  /** The offset up to which it is indexed: -1 before it is begun, and its size once it is done. */
  reached: number;
  records: number;
  /** Those of them that have no time. */
  undated: number;
  damaged: number;
  /** Whether some answer is for a host with no scheme. */
  hasBareKeys: boolean;
}

export interface CaptureIndex {
  get(key: string): Capture[];
  /** Each key once, sorted, from just after this one. */
  keysAfter(key: string, most: number): string[];
  /** Where captures have briefs: the text that one names, lent until the next call. */
  textNamed?(name: string): Uint8Array;
  close(): Promise<void>;
}

/** What was found in a file, or in a stretch of one. */
export interface Findings {
  keys: string[];
  /** `PLACE_WIDTH` numbers for each key. */
  places: number[];
  /** If they were asked for: a brief for each key, and the texts that they name. */
  briefs?: Brief[];
  texts?: Map<string, Uint8Array>;
  damaged: number;
  /** The gzip failed a check after its records were read, so none of the file's can be trusted. */
  isCorrupt?: boolean;
}

/** Takes what a reader finds in one file. */
export interface Sink {
  /** Without an offset the record cannot be read again in place, so it is copied. */
  add(
    key: string,
    time: number,
    record: Buffer,
    offset: number | undefined,
    known?: { digest?: Digest; unpacked?: Buffer },
  ): void;
  damaged(): void;
}

/** Takes captures while an index is built. */
export interface IndexWriter {
  /** Stores them together with the file's new state, or neither. */
  add(file: IndexedFile, found: Findings): Promise<void> | void;
  newFileNumber(): number;
}

export interface StoredResponse extends StoredMessage {
  /** Its writer kept only the start of the body. */
  cut: boolean;
  /** Only a text was stored, as the site's file, and nothing of the response that it came in. */
  isBare?: boolean | undefined;
  /** In a brief, which has no body: the name of its text. */
  textName?: string | undefined;
  /** Why, where we wrote the record. */
  fault?: Failure | undefined;
  digest?: string | undefined;
}

/** A record that points to an earlier one: by URL and digest, or else to the one before it. */
export interface StoredRepeat {
  sameAs: { url?: string | undefined; digest?: string | undefined };
  /** Where it has a status and headers of its own. */
  own?: Pick<StoredResponse, 'status' | 'headers'> | undefined;
}

/** What one record of any format says about one request. */
export type StoredRecord = StoredResponse | StoredRepeat | { failure: Failure };

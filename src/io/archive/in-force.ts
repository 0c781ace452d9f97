// Which of a site's files binds at a time. An opt-out ends only when the site says so: with another
// file, or with a 404 or 410. After any other answer the last good file stays in force.

import { outcomeText } from '../robots-fetch/index.ts';
import { answerOf, type CaptureStore, withholdsFile } from './answers.ts';
import { nameOfText } from './briefs.ts';
import { type Capture, UNDATED } from './captures.ts';

export interface StoredFile {
  /** Files with the same name give the same verdicts. */
  name: string;
  /** `use` has the bytes only until it returns. */
  read<Result>(use: (bytes: Uint8Array) => Result): Result | Promise<Result>;
}

export interface FilesInForce {
  /** Newest first. None where the site has given no answer. */
  files: StoredFile[];
  /** Why the last request that failed did so. */
  failure: string | null;
  /** The same holds for every time from this one to the one that was asked for. */
  since: number;
}

/** What one request came to. With neither a file nor a failure, the site withheld its file. */
interface RequestOutcome {
  file?: StoredFile;
  failure?: string;
  time: number;
}

const NO_FILE: StoredFile = { name: '', read: (use) => use(new Uint8Array()) };
const MOST_REMEMBERED = 200_000;

export class FileHistory {
  readonly #store: CaptureStore;
  /** The digests of rows that have proved to hold a file, and so need not be read again. */
  readonly #fileDigests = new Set<string>();

  readonly #textNamed: ((name: string) => Uint8Array) | undefined;

  /** `textNamed` is given where captures have briefs. */
  constructor(store: CaptureStore, textNamed: ((name: string) => Uint8Array) | undefined) {
    this.#textNamed = textNamed;
    this.#store = store;
  }

  /** With `isEver`, every file that has been in force up to the time. `own` are the address's captures. */
  async inForce(
    address: string,
    own: Capture[],
    until: number,
    isEver: boolean,
  ): Promise<FilesInForce> {
    const found: FilesInForce = { files: [], failure: null, since: UNDATED };
    let isWithheld: boolean | undefined;
    let at = own.length - 1;
    while (at >= 0 && (own[at] as Capture).time > until) at--;
    for (let time = until; at >= 0; ) {
      const capture = own[at] as Capture;
      const outcome =
        this.#known(address, own, capture) ?? (await this.#read(address, own, capture, time));
      const { file, failure } = outcome;
      found.since = Math.max(found.since, outcome.time);
      found.failure ??= failure ?? null;
      isWithheld ??= !file && !failure;
      if (file && !found.files.some(({ name }) => name === file.name)) found.files.push(file);
      if (file && !isEver) break;
      // The target of a redirect may have changed by itself.
      if (outcome.time === capture.time) at--;
      time = Math.max(outcome.time - 1, own[at]?.time ?? UNDATED);
    }
    // With no earlier file, a 401 or 403 means what it does to crawlers.
    if (isWithheld && found.files.length === 0) found.files.push(NO_FILE);
    return found;
  }

  #named(name: string): StoredFile {
    return { name, read: (use) => use(this.#textNamed?.(name) as Uint8Array) };
  }

  /** The outcome, where it costs no read. */
  #known(address: string, own: Capture[], capture: Capture): RequestOutcome | undefined {
    const { time, digest, brief } = capture;
    if (typeof brief === 'object' && brief[0] === 200) return { file: this.#named(brief[1]), time };
    if (typeof brief === 'object' && brief[0] === 404) return { file: NO_FILE, time };
    const name = digest[0] ? digest.join() : '';
    if (!this.#fileDigests.has(name)) return undefined;
    const read: StoredFile['read'] = async (use) =>
      use((await answerOf(this.#store, address, own, capture, time)).bytes);
    return { file: { name, read }, time };
  }

  async #read(
    address: string,
    own: Capture[],
    capture: Capture,
    until: number,
  ): Promise<RequestOutcome> {
    const { report, bytes, time, textName } = await answerOf(
      this.#store,
      address,
      own,
      capture,
      until,
    );
    if (report.state === 'missing')
      return report.status === 404 || report.status === 410 ? { file: NO_FILE, time } : { time };
    if (report.state !== 'found') return { failure: outcomeText(report), time };
    if (textName !== undefined) return { file: this.#named(textName), time };
    if (withholdsFile(report.status, bytes)) return { time };
    const shared = capture.digest[0] ? capture.digest.join() : undefined;
    if (this.#fileDigests.size >= MOST_REMEMBERED) this.#fileDigests.clear();
    if (shared) this.#fileDigests.add(shared);
    return { file: { name: shared ?? nameOfText(bytes), read: (use) => use(bytes) }, time };
  }
}

import { createHash } from 'node:crypto';
import { closeSync } from 'node:fs';
import { OptionError } from '../../core/options/index.ts';
import { type ArchivedAnswer, answerAt, type CaptureStore, versionsOf } from './answers.ts';
import { recordOfBrief } from './briefs.ts';
import type { Brief, Capture, CaptureIndex, IndexedFile } from './captures.ts';
import { digestOfFile } from './files.ts';
import { FileHistory, type FilesInForce } from './in-force.ts';
import { bareKeyOf, keyOfUrl, TARGET_MARK, TDMREP_MARK } from './keys.ts';
import type { MemoryTable } from './memory-index.ts';
import { CaptureReader } from './records.ts';

/** What another thread needs to read an open archive. It is cheap to send with every task. */
export interface SharedArchive {
  index: MemoryTable | string;
  copies: number | undefined;
  files: SharedArrayBuffer;
}

const KEYS_AT_A_TIME = 4096;

export function shareFiles(files: readonly IndexedFile[]): SharedArrayBuffer {
  const json = JSON.stringify(files);
  const shared = new SharedArrayBuffer(Buffer.byteLength(json));
  Buffer.from(shared).write(json);
  return shared;
}

/** Only the key drops a host's trailing dot, so that the file governs the URLs that were asked about. */
function originAndKey(site: string | URL): [origin: string, key: string] {
  const text = String(site).trim();
  const [, scheme = 'https://', host] = /^(https?:\/\/)?([^/\\?#]*)/i.exec(text) ?? [];
  const key = host && !host.endsWith(':') && keyOfUrl(`${scheme}${host}/robots.txt`);
  if (!key) throw new OptionError('site', 'a host, or an http or https URL');
  return [URL.parse(scheme + host)?.origin ?? key, key];
}

/** Stored robots.txt answers, by origin and time. Use `openArchive`. */
export class Archive {
  /** Give it to `attachArchive` in another thread. */
  readonly shared: SharedArchive;
  /** How many answers are stored, those of redirects' targets too. */
  readonly records: number = 0;
  /** How many of them have no time, and so count at every time. */
  readonly undated: number = 0;
  /** How many records could not be read, and were skipped. */
  readonly damaged: number = 0;
  /** The files in which no answer was found, and data that was not read because its name starts with `_`. */
  readonly skipped: string[] = [];
  /** By number, with each one's place in the archive's order. */
  readonly #files = new Map<number, IndexedFile & { rank: number }>();
  readonly #index: CaptureIndex;
  readonly #reader: CaptureReader;
  readonly #store: CaptureStore;
  readonly #history: FileHistory;
  readonly #hasBareKeys: boolean = false;
  #closesCopies: boolean;

  /** @internal */
  constructor(shared: SharedArchive, index: CaptureIndex, isOwner: boolean) {
    this.shared = shared;
    this.#index = index;
    this.#reader = new CaptureReader(shared.copies);
    this.#closesCopies = isOwner;
    for (const file of JSON.parse(Buffer.from(shared.files).toString()) as IndexedFile[]) {
      this.#files.set(file.number, { ...file, rank: this.#files.size });
      this.records += file.records;
      this.undated += file.undated;
      this.damaged += file.damaged;
      this.#hasBareKeys ||= file.hasBareKeys;
      if (file.records === 0) this.skipped.push(file.path);
    }
    this.#store = {
      captures: (key) => this.#captures(key),
      read: (capture) => this.#reader.read(capture, this.#files.get(capture.file) as IndexedFile),
    };
    const textNamed = index.textNamed?.bind(index);
    const read: CaptureStore['read'] = textNamed
      ? ({ brief }) => recordOfBrief(brief as Brief)
      : this.#store.read;
    this.#history = new FileHistory({ ...this.#store, read }, textNamed);
  }

  /**
   * What a site answered at a time, by default the latest. Undefined where the archive has nothing
   * from then or before, which does not mean that the site allows anything. A bare host means https.
   */
  async at(site: string | URL, time?: Date): Promise<ArchivedAnswer | undefined> {
    if (time !== undefined && Number.isNaN(time.getTime?.() ?? Number.NaN))
      throw new OptionError('time', 'a valid Date');
    const [origin, key] = originAndKey(site);
    return answerAt(this.#store, origin, this.#captures(key), time?.getTime() ?? Infinity);
  }

  /** @internal The robots.txt or tdmrep.json that binds at a time, or every one up to then. */
  inForce(origin: string, path: string, time: number, isEver: boolean): Promise<FilesInForce> {
    const address = origin + path;
    const key = keyOfUrl(address);
    return this.#history.inForce(address, key ? this.#captures(key) : [], time, isEver);
  }

  /** @internal A hash of all that the answers depend on, wherever the archive is kept. */
  async digest(): Promise<string> {
    const digest = createHash('sha256');
    for (const file of this.#files.values())
      if (file.records > 0)
        digest.update((file.digest ?? (await digestOfFile(file))) + file.context);
    return digest.digest('hex');
  }

  /** @internal Most archives hold none, and then no site needs to be asked for one. */
  hasTdmrep(): boolean {
    return this.#index.keysAfter(TDMREP_MARK, 1)[0]?.startsWith(TDMREP_MARK) === true;
  }

  /** Each answer of a site that differs from the one before it, oldest first. */
  async versions(site: string | URL): Promise<ArchivedAnswer[]> {
    const versions: ArchivedAnswer[] = [];
    for await (const version of this.eachVersion(site)) versions.push(version);
    return versions;
  }

  /** @internal The same, with only one in memory at a time. */
  eachVersion(site: string | URL): AsyncGenerator<ArchivedAnswer> {
    const [origin, key] = originAndKey(site);
    return versionsOf(this.#store, origin, this.#captures(key));
  }

  /** Every origin that has an answer, each once, in an order that depends only on the archive. */
  *origins(): Generator<string> {
    for (let after = ''; ; ) {
      const keys = this.#index.keysAfter(after, KEYS_AT_A_TIME);
      for (const key of keys) {
        if (key.startsWith(TARGET_MARK)) return;
        if (this.#current(key).length === 0) continue;
        if (key.includes('//')) yield key;
        else if (this.#current(`https://${key}`).length === 0) yield `https://${key}`;
      }
      if (keys.length < KEYS_AT_A_TIME) return;
      after = keys.at(-1) as string;
    }
  }

  async close(): Promise<void> {
    this.#reader.close();
    if (this.#closesCopies && this.shared.copies !== undefined) closeSync(this.shared.copies);
    this.#closesCopies = false;
    await this.#index.close();
  }

  /** An index on disk also holds the captures of files that have changed or gone. */
  #current(key: string): Capture[] {
    return this.#index.get(key).filter(({ file }) => this.#files.has(file));
  }

  /** Oldest first. Of two with the same time, the later in the archive counts as the newer. */
  #captures(key: string): Capture[] {
    const captures = this.#current(key);
    const bare = this.#hasBareKeys && bareKeyOf(key);
    if (bare) captures.push(...this.#current(bare));
    if (captures.length < 2) return captures;
    const rank = ({ file }: Capture): number => this.#files.get(file)?.rank ?? 0;
    return captures.sort(
      (a, b) => a.time - b.time || rank(a) - rank(b) || Math.abs(a.offset) - Math.abs(b.offset),
    );
  }
}

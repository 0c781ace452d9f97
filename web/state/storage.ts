import * as v from 'valibot';
import { Snapshot } from './schema.ts';

// A list of URLs is stored apart from the rest, which is written again at every keystroke.
const STORES = ['workspaces', 'lists'];
const MOST_KEPT = 20;

export interface SavedEntry {
  key: string;
  name: string;
  isEdited: boolean;
  savedAt: number;
}

function result<Result>(request: IDBRequest<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** Saved workspaces, in the browser's own database. */
export class Storage {
  readonly #database: IDBDatabase;
  #savedList: { key: string; list: Snapshot['urlFile'] } | undefined;

  private constructor(database: IDBDatabase) {
    this.#database = database;
  }

  static async open(): Promise<Storage> {
    const request = indexedDB.open('robotwise', 1);
    request.onupgradeneeded = () => {
      request.result.createObjectStore('workspaces').createIndex('savedAt', 'savedAt');
      request.result.createObjectStore('lists');
    };
    return new Storage(await result(request));
  }

  #stores(): { transaction: IDBTransaction; workspaces: IDBObjectStore; lists: IDBObjectStore } {
    const transaction = this.#database.transaction(STORES, 'readwrite');
    const workspaces = transaction.objectStore('workspaces');
    return { transaction, workspaces, lists: transaction.objectStore('lists') };
  }

  /** The newest first. Old ones are deleted on the way, but never the only copy of an edit. */
  async list(): Promise<SavedEntry[]> {
    const byAge = this.#stores().workspaces.index('savedAt');
    const [keys, saved] = await Promise.all([result(byAge.getAllKeys()), result(byAge.getAll())]);
    const kept: SavedEntry[] = [];
    const drafts = new Set<string>();
    for (const { loaded, draft, savedAt } of saved.reverse()) {
      const key = keys.pop() as string;
      const isEdited = draft !== loaded.text;
      if (kept.length < MOST_KEPT || (isEdited && !drafts.has(draft)))
        kept.push({ key, name: loaded.name, isEdited, savedAt });
      else await this.delete(key);
      drafts.add(draft);
    }
    return kept;
  }

  async delete(key: string): Promise<void> {
    const { workspaces, lists } = this.#stores();
    await Promise.all([workspaces.delete(key), lists.delete(key)].map(result));
  }

  async read(key: string): Promise<Snapshot | undefined> {
    const { workspaces, lists } = this.#stores();
    const [saved, urlFile] = await Promise.all([workspaces.get(key), lists.get(key)].map(result));
    const parsed = v.safeParse(Snapshot, { ...saved, urlFile: urlFile ?? null });
    return parsed.success ? parsed.output : undefined;
  }

  write(key: string, { urlFile, ...rest }: Snapshot): Promise<void> {
    const { transaction, workspaces, lists } = this.#stores();
    workspaces.put({ ...rest, savedAt: Date.now() }, key);
    if (this.#savedList?.key !== key || this.#savedList.list !== urlFile) lists.put(urlFile, key);
    this.#savedList = { key, list: urlFile };
    // Without this, a reload straight after a keystroke would abort the write.
    transaction.commit();
    return new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve();
      transaction.onabort = () => {
        this.#savedList = undefined;
        reject(transaction.error);
      };
    });
  }
}

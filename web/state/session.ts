import { effect, signal } from '@preact/signals';
import { tell, tellFailure } from './messages.ts';
import type { Snapshot } from './schema.ts';
import { fromFragment, SHARE_PREFIX } from './share-link.ts';
import { type SavedEntry, Storage } from './storage.ts';
import { snapshot, update } from './workspace.ts';

const TAB_KEY = 'robotwise.workspace';

/** False where the browser refuses to store the work, so that a reload would lose it. */
export const isSaving = signal(true);

let storage: Storage | undefined;
/** The entry that this tab writes to. No other tab does, so none overwrites another's work. */
let key = '';
const owned = new Set<string>();
/** While a shared workspace is unchanged, its link keeps it and nothing is saved. */
let sharedContent: string | undefined;

/** Takes an entry until the tab closes, unless another tab has it. */
function claim(wanted: string): Promise<boolean> {
  // Only pages on loopback or https have locks.
  if (owned.has(wanted) || !navigator.locks) return Promise.resolve(owned.has(wanted));
  return new Promise((resolve) => {
    navigator.locks
      .request(wanted, { ifAvailable: true }, (lock) => {
        if (lock) owned.add(wanted);
        resolve(lock !== null);
        return lock && new Promise(() => {});
      })
      .catch(() => resolve(false));
  });
}

/** Leaves the work so far among the recent files, and saves what follows apart from it. */
export function startNewEntry(): void {
  key = crypto.getRandomValues(new Uint32Array(2)).join('-');
  claim(key);
}

export async function otherEntries(): Promise<SavedEntry[]> {
  return (await storage?.list())?.filter((entry) => entry.key !== key) ?? [];
}

export async function deleteEntry(unwanted: string): Promise<void> {
  await storage?.delete(unwanted);
}

export async function openEntry(wanted: string): Promise<void> {
  const saved = await storage?.read(wanted);
  if (!saved) throw new Error('That work is no longer saved.');
  if (await claim(wanted)) key = wanted;
  else startNewEntry();
  update(saved);
}

function contentOf(state: Snapshot): string {
  return JSON.stringify(state, (field, value) =>
    field === 'view' || field === 'selection' ? undefined : value,
  );
}

function dropFragment(): void {
  sharedContent = undefined;
  history.replaceState(null, '', location.pathname + location.search);
}

async function openShareLink(): Promise<void> {
  if (!location.hash.startsWith(SHARE_PREFIX)) return;
  try {
    const shared = { ...snapshot(), ...(await fromFragment(location.hash)) };
    sharedContent = contentOf(shared);
    startNewEntry();
    update(shared);
    tell('Opened a share link. Your own work is under Recent files.');
  } catch (error) {
    dropFragment();
    tellFailure(error);
  }
}

/** Opens this tab's own entry, or else the one that was saved last. */
async function restore(): Promise<void> {
  storage = await Storage.open();
  const entries = await storage.list();
  const wanted = entries.find((each) => each.key === sessionStorage.getItem(TAB_KEY)) ?? entries[0];
  if (wanted) await openEntry(wanted.key);
}

async function save(state: Snapshot): Promise<void> {
  try {
    sessionStorage.setItem(TAB_KEY, key);
    await storage?.write(key, state);
    isSaving.value = storage !== undefined;
  } catch {
    isSaving.value = false;
  }
}

/** Brings back the saved work or opens a share link, and from then on saves every change. */
export async function startSession(): Promise<void> {
  startNewEntry();
  // Without storage the page still works, and the first save says so.
  await restore().catch(() => {});
  await openShareLink();
  addEventListener('hashchange', openShareLink);
  effect(() => {
    const state = snapshot();
    if (sharedContent !== undefined) {
      if (sharedContent === contentOf(state)) return;
      dropFragment();
    }
    save(state);
  });
}

import { effect, signal } from '@preact/signals';
import { tell, tellFailure } from './messages.ts';
import { fromFragment, SHARE_PREFIX } from './share-link.ts';
import { Storage } from './storage.ts';
import { EXAMPLE, snapshot, update } from './workspace.ts';

const TAB_KEY = 'robotwise.workspace';

/** False where the browser refuses to store the work, so that a reload would lose it. */
export const isSaving = signal(true);

/** While a shared workspace is unchanged, its link keeps it and the user's own work stays saved. */
let sharedState: string | undefined;

function contentOf(): string {
  return JSON.stringify({ ...snapshot(), view: null, selection: null });
}

function dropFragment(): void {
  sharedState = undefined;
  history.replaceState(null, '', location.pathname + location.search);
}

async function openShareLink(): Promise<void> {
  if (!location.hash.startsWith(SHARE_PREFIX)) return;
  try {
    const shared = await fromFragment(location.hash);
    const own = snapshot();
    sharedState = JSON.stringify({ ...shared, view: null, selection: null });
    update(shared);
    const hasOwnWork = own.draft !== EXAMPLE.draft || own.urls !== EXAMPLE.urls || own.urlFile;
    const back = { label: 'Back to my own work', run: () => update(own) };
    tell('Opened a share link.', hasOwnWork ? back : undefined);
  } catch (error) {
    dropFragment();
    tellFailure(error);
  }
}

async function restore(): Promise<(() => Promise<void>) | undefined> {
  try {
    const storage = await Storage.open();
    const saved = await storage.read(sessionStorage.getItem(TAB_KEY));
    if (saved) update(saved);
    // A duplicated tab inherits the key, so only a reload may write under it again.
    const [visit] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
    const kept = visit?.type === 'reload' ? sessionStorage.getItem(TAB_KEY) : null;
    const key = kept ?? crypto.getRandomValues(new Uint32Array(2)).join('-');
    return async () => {
      sessionStorage.setItem(TAB_KEY, key);
      await storage.write(key, snapshot());
    };
  } catch {
    return undefined;
  }
}

/** Brings back the saved work or opens a share link, and from then on saves every change. */
export async function startSession(): Promise<void> {
  const save = await restore();
  isSaving.value = save !== undefined;
  await openShareLink();
  addEventListener('hashchange', openShareLink);
  effect(() => {
    if (sharedState !== undefined) {
      if (sharedState === contentOf()) return;
      dropFragment();
    }
    save?.()
      .then(
        () => true,
        () => false,
      )
      .then((saved) => {
        isSaving.value = saved;
      });
  });
}

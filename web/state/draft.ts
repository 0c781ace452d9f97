import { lanes } from '../worker/lane.ts';
import { tell, tellFailure } from './messages.ts';
import type { Loaded, Snapshot } from './schema.ts';
import { startNewEntry } from './session.ts';
import { snapshot, update, workspace } from './workspace.ts';

/** Makes changes, says so, and offers to take them back until that would overwrite later work. */
export function updateUndoably(said: string, changes: Partial<Snapshot>): void {
  const before = Object.entries(snapshot()).filter(([field]) => field in changes);
  update(changes);
  const { selection: _, ...made } = { loaded: workspace.loaded.value, ...changes };
  tell(said, {
    isSafe: () =>
      Object.entries(made).every(
        ([field, value]) => workspace[field as keyof Snapshot].value === value,
      ),
    run: () => update(Object.fromEntries(before)),
  });
}

/** Takes a text that was worked out from the draft, unless the draft has moved on since. */
export function editDraft(said: string, before: string, after: string): void {
  if (before !== workspace.draft.value)
    tellFailure('The draft has changed since that was proposed. Try again.');
  else updateUndoably(said, { draft: after });
}

/** URLs that the user did not choose give way to a list, or to a new file's. */
export function areUrlsSamples(): boolean {
  return workspace.urls.value === workspace.samples.value;
}

/** Makes a file the draft, and what the draft is compared with. */
export async function loadFile(loaded: Loaded): Promise<void> {
  const samples = (await lanes.decision.run('sampleUrls', loaded.text)).join('\n');
  const changes: Partial<Snapshot> = { loaded, draft: loaded.text };
  if (areUrlsSamples()) Object.assign(changes, { urls: samples, samples, selection: null });
  startNewEntry();
  updateUndoably(`Loaded ${loaded.name}.`, changes);
}

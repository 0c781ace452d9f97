import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { tellFailure } from '../state/messages.ts';
import { deleteEntry, openEntry, otherEntries } from '../state/session.ts';
import type { SavedEntry } from '../state/storage.ts';
import { Button, Dialog } from '../ui/controls.tsx';
import { shown } from '../ui/marks.tsx';

const WHEN = { dateStyle: 'medium', timeStyle: 'short' } as const;

export function RecentDialog({ onClose }: { onClose(): void }): JSX.Element {
  const [entries, setEntries] = useState<SavedEntry[]>();
  const refresh = (): Promise<void> => otherEntries().then(setEntries, tellFailure);
  useEffect(() => void refresh(), []);
  return (
    <Dialog title="Recent files" onClose={onClose}>
      <p class="muted">
        {entries?.length === 0
          ? 'When you load another file, the one before it is kept here, with its edits and URLs.'
          : 'Kept in this browser, each with its edits and URLs.'}
      </p>
      <ul class="recent">
        {entries?.map(({ key, name, isEdited, savedAt }) => (
          <li key={key} class="row">
            <Button icon="file" look="quiet" onClick={() => openEntry(key).finally(onClose)}>
              {shown(name)}
            </Button>
            {isEdited && <span class="tag">Edited</span>}
            <span class="grow" />
            <small>{new Date(savedAt).toLocaleString(undefined, WHEN)}</small>
            <Button
              icon="close"
              look="quiet"
              label={`Delete ${shown(name)}`}
              onClick={() => deleteEntry(key).then(refresh)}
            />
          </li>
        ))}
      </ul>
    </Dialog>
  );
}

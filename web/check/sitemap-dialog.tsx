import type { JSX } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { count, printable } from '../../src/wording/text.ts';
import { CannotFetch } from '../file/top-bar.tsx';
import { fileFacts, origins } from '../state/answers.ts';
import { askServer, canFetch } from '../state/server.ts';
import { Button, Dialog } from '../ui/controls.tsx';
import { LongList, Notice } from '../ui/marks.tsx';

interface Props {
  onList(name: string, text: string): void;
  onClose(): void;
}

function likelyAddress(): string {
  return origins.value.at(-1) ?? fileFacts.answer.value?.output?.sitemaps[0] ?? '';
}

function SitemapForm({ onList, onClose }: Props): JSX.Element {
  const [address, setAddress] = useState(likelyAddress);
  const [isFetching, setFetching] = useState(false);
  const [outcome, setOutcome] = useState<{ urls: number; notes: string[] }>();
  const closing = useMemo(() => new AbortController(), []);
  useEffect(() => () => closing.abort(), [closing]);

  async function submit(event: Event): Promise<void> {
    event.preventDefault();
    setFetching(true);
    const { name, urls, notes } = await askServer('sitemaps', address, closing.signal).catch(
      (error: Error) => ({ name: '', urls: [], notes: [error.message] }),
    );
    setFetching(false);
    setOutcome({ urls: urls.length, notes });
    if (urls.length > 0) onList(name, urls.join('\n'));
    if (urls.length > 0 && notes.length === 0) onClose();
  }

  return (
    <>
      <p class="muted">
        Give a site to read every sitemap that its live robots.txt names, or the address of one
        sitemap.
      </p>
      <form class="row" onSubmit={submit}>
        <input
          class="grow"
          aria-label="Site or sitemap"
          inputMode="url"
          required
          value={address}
          onInput={({ currentTarget }) => setAddress(currentTarget.value)}
        />
        <Button look="primary" disabled={isFetching}>
          {isFetching ? 'Reading…' : 'Read URLs'}
        </Button>
      </form>
      {outcome && (
        <Notice tone={outcome.urls > 0 ? 'warning' : 'error'}>
          <b role="alert">
            {outcome.urls > 0 ? `Added ${count(outcome.urls, 'URL')}.` : 'No URLs were found.'}
          </b>
          <LongList items={outcome.notes} first={8}>
            {(note) => <li key={note}>{printable(note)}</li>}
          </LongList>
        </Notice>
      )}
    </>
  );
}

export function SitemapDialog(props: Props): JSX.Element {
  return (
    <Dialog title="URLs from a sitemap" onClose={props.onClose}>
      {canFetch.value === false ? (
        <CannotFetch address="" what="sitemap" />
      ) : (
        <SitemapForm {...props} />
      )}
    </Dialog>
  );
}

import { signal } from '@preact/signals';
import type { JSX } from 'preact';

/** The line that the editor was last asked to show. */
export const lineWanted = signal<{ line: number; takeFocus: boolean } | null>(null);

export function LineLink({ line }: { line: number }): JSX.Element {
  return (
    <button
      type="button"
      class="line-link"
      onClick={() => {
        lineWanted.value = { line, takeFocus: true };
      }}
    >
      line {line}
    </button>
  );
}

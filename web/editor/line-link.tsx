import { signal } from '@preact/signals';
import type { JSX } from 'preact';

/** The line that the editor is to put its cursor on. */
export const lineWanted = signal<number | null>(null);

export function LineLink({ line }: { line: number }): JSX.Element {
  return (
    <button
      type="button"
      class="line-link"
      onClick={() => {
        lineWanted.value = line;
      }}
    >
      line {line}
    </button>
  );
}

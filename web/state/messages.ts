import { signal } from '@preact/signals';

export interface Message {
  text: string;
  isFailure?: boolean;
  undo?: { isSafe(): boolean; run(): void };
}

/** What the toast shows. */
export const message = signal<Message | null>(null);

export function tell(text: string, undo?: Message['undo']): void {
  message.value = { text, undo };
}

export function tellFailure(error: unknown): void {
  message.value = { text: error instanceof Error ? error.message : String(error), isFailure: true };
}

import { signal } from '@preact/signals';

export interface Message {
  text: string;
  isFailure?: boolean;
  action?: { label: string; run(): void };
}

/** What the toast shows. */
export const message = signal<Message | null>(null);

export function tell(text: string, action?: Message['action']): void {
  message.value = { text, action };
}

export function tellFailure(error: unknown): void {
  message.value = { text: error instanceof Error ? error.message : String(error), isFailure: true };
}

import { batch, computed, effect, type ReadonlySignal, signal } from '@preact/signals';

export type Answer<Input, Output> =
  | { input: Input; output: Output; error?: undefined }
  | { input: Input; output?: undefined; error: string };

export interface Live<Input, Output> {
  /** The latest answer. It stays while the next is worked out, so that nothing flickers. */
  answer: ReadonlySignal<Answer<Input, Output> | undefined>;
  isStale: ReadonlySignal<boolean>;
}

/**
 * Keeps an answer up to date with its question, while something shows it. One job runs at a time,
 * and questions that are overtaken meanwhile are never asked.
 */
export function live<Input, Output>(
  ask: () => Input,
  work: (input: Input) => Promise<Output>,
  pauseMs = 0,
): Live<Input, Output> {
  const question = computed(ask);
  const isWatched = signal(false);
  const isWorking = signal(false);
  const answer = signal<Answer<Input, Output> | undefined>(undefined, {
    watched: () => queueMicrotask(() => (isWatched.value = true)),
    unwatched: () => queueMicrotask(() => (isWatched.value = false)),
  });

  async function start(input: Input): Promise<void> {
    isWorking.value = true;
    const next = await work(input).then(
      (output) => ({ input, output }),
      (error: Error) => ({ input, error: error.message }),
    );
    batch(() => {
      answer.value = next;
      isWorking.value = false;
    });
  }

  effect(() => {
    if (!isWatched.value || isWorking.value) return;
    const input = question.value;
    const last = answer.peek();
    if (last?.input === input) return;
    if (pauseMs === 0 || !last) return void start(input);
    const timer = setTimeout(start, pauseMs, input);
    return () => clearTimeout(timer);
  });

  return { answer, isStale: computed(() => answer.value?.input !== question.value) };
}

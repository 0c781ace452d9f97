import { computed } from '@preact/signals';
import { lanes } from '../worker/lane.ts';
import { live } from '../worker/live.ts';
import { workspace } from './workspace.ts';

// The answers that both the editor and a view show.

/** Long enough to let a word be typed before it is found fault with. */
export const ANALYSIS_PAUSE_MS = 120;

export const origins = computed(() => workspace.loaded.value.origins);

export const decision = live(
  () => {
    const selection = workspace.selection.value;
    return selection && { ...selection, text: workspace.draft.value, origins: origins.value };
  },
  (question) => lanes.decision.run('decide', question),
);

export const fileFacts = live(
  () => workspace.draft.value,
  (text) => lanes.decision.run('describeFile', text),
  ANALYSIS_PAUSE_MS,
);

export const findings = live(
  () => workspace.draft.value,
  (text) => lanes.analysis.run('findFaults', text),
  ANALYSIS_PAUSE_MS,
);

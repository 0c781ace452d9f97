import { ANALYSIS_PAUSE_MS } from '../state/answers.ts';
import type { Recipe } from '../state/schema.ts';
import { workspace } from '../state/workspace.ts';
import { lanes } from '../worker/lane.ts';
import { live } from '../worker/live.ts';

export const proposal = live(
  () => ({ draft: workspace.draft.value, recipe: workspace.recipe.value }),
  (question) => lanes.analysis.run('propose', question),
  ANALYSIS_PAUSE_MS,
);

export function changeRecipe(changes: Partial<Recipe>): void {
  workspace.recipe.value = { ...workspace.recipe.value, ...changes };
}

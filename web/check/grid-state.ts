import { effect, signal } from '@preact/signals';
import { origins } from '../state/answers.ts';
import type { UrlFile } from '../state/schema.ts';
import { workspace } from '../state/workspace.ts';
import type { Filter, Grid, GridQuestion, Sort } from '../worker/grid.ts';
import { lanes } from '../worker/lane.ts';
import { live } from '../worker/live.ts';
import type { ListReport } from '../worker/url-sheet.ts';

export const search = signal('');
export const filter = signal<Filter>('all');
export const sort = signal<Sort | null>(null);

/** How the list reader, which speaks to users of the command, says to choose a column. */
export const COLUMN_OPTION = /with --column(?: 1)?/;

interface Attachment extends ListReport {
  file: UrlFile | null;
  error?: string;
}

export interface ShownGrid extends Grid {
  agents: string[];
  attached: Attachment;
}

const NO_URLS: ListReport = { urls: [], bad: [], badCount: 0 };
let attached: Attachment = { ...NO_URLS, file: null };

export function gridQuestion(): GridQuestion {
  return {
    text: workspace.draft.value,
    earlier: workspace.loaded.value.text,
    origins: origins.value,
    agents: workspace.agents.value,
    typed: workspace.urls.value,
    search: search.value,
    filter: filter.value,
    sort: sort.value,
  };
}

export const grid = live(
  () => ({ question: gridQuestion(), file: workspace.urlFile.value }),
  async ({ question, file }): Promise<ShownGrid> => {
    if (file !== attached.file) {
      attached = await lanes.grid.run('attach', file).then(
        (report) => ({ ...report, file }),
        ({ message }) => ({ ...NO_URLS, file, error: message }),
      );
    }
    return { ...(await lanes.grid.run('grid', question)), agents: question.agents, attached };
  },
);

/** The URL at a place in the grid's order. */
export function urlAt({ order, typed, attached }: ShownGrid, place: number): string {
  const row = order[place] as number;
  return (typed.urls[row] ?? attached.urls[row - typed.urls.length]) as string;
}

/** Draws the first row's decision where none is chosen, or a new filter hides the chosen one. */
export function keepOneSelected(): () => void {
  let lastFilters = `${filter.peek()} ${search.peek()}`;
  return effect(() => {
    const shown = grid.answer.value?.output;
    if (grid.isStale.value || !shown?.order.length) return;
    const selection = workspace.selection.value;
    const filters = `${filter.value} ${search.value}`;
    const isHidden =
      filters !== lastFilters && !shown.order.some((_, at) => urlAt(shown, at) === selection?.url);
    lastFilters = filters;
    const agent = selection?.agent ?? shown.agents[0];
    if (agent && (!selection || isHidden))
      workspace.selection.value = { url: urlAt(shown, 0), agent };
  });
}

import { batch, type Signal, signal } from '@preact/signals';
import exampleFile from '../../examples/robots.txt?raw';
import type { Selection, Snapshot } from './schema.ts';

const CARVE_OUT = '/includes/home/homeBodyContent';
const SAMPLES = `${CARVE_OUT}\n/includes/header.js\n/teapots?sort=price\n/journal/first-flush`;

const EXAMPLE: Snapshot = {
  draft: exampleFile,
  loaded: { name: 'Example shop', text: exampleFile, from: 'example', origins: [], fetched: [] },
  view: 'check',
  urls: SAMPLES,
  samples: SAMPLES,
  urlFile: null,
  agents: ['Googlebot', 'bingbot', 'GPTBot', 'ClaudeBot'],
  selection: { url: CARVE_OUT, agent: 'Googlebot' },
  compareWith: 'loaded',
  otherFile: { name: '', text: '' },
  recipe: {
    base: 'draft',
    preset: 'block-ai-training',
    purposes: {},
    agents: {},
    block: '',
    allow: '',
    sitemaps: '',
    crawlDelay: '',
    contentSignal: {},
  },
};

const FIELDS = Object.keys(EXAMPLE) as (keyof Snapshot)[];

/** A signal for each field, so that a change redoes only the work that depends on it. */
export const workspace = Object.fromEntries(
  FIELDS.map((field) => [field, signal(EXAMPLE[field])]),
) as { [Field in keyof Snapshot]: Signal<Snapshot[Field]> };

export function snapshot(): Snapshot {
  return Object.fromEntries(FIELDS.map((field) => [field, workspace[field].value])) as Snapshot;
}

export function update(changes: Partial<Snapshot>): void {
  batch(() => {
    for (const [field, value] of Object.entries(changes))
      (workspace[field as keyof Snapshot] as Signal<unknown>).value = value;
  });
}

/** Goes to the Check view, with this decision drawn. */
export function explain(selection: Selection): void {
  update({ view: 'check', selection });
}

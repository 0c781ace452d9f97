import { distinctBy, partition } from '../collections/index.ts';
import type { Agent, Dialect } from '../crawlers/index.ts';
import { standsForTraining } from '../judge/index.ts';
import { CONTENT_SIGNAL, preferenceReaders, type Section, sectionsFor } from '../usage/index.ts';
import type { Budget } from './budget.ts';
import { type Comparison, haveSameRules, type Transition, transitions } from './compare-rules.ts';
import {
  type PreferenceKey,
  type PreferenceSource,
  type PreferenceValue,
  type Region,
  regionsOf,
  trainingRules,
} from './preference-proof.ts';
import { contentIds, type FilePair, hasRecord } from './record-diff.ts';
import { EVERY_URL } from './shape.ts';
import { type Condition, findWitness } from './witness.ts';

/** On some URLs, what a file says of one use changes. */
export interface PreferenceEffect {
  /** `search`, `ai-input`, `ai-train`, or Content-Signal's `use`. */
  key: PreferenceKey;
  /** The kind of line that says it. A crawler may read only one kind, so each is compared alone. */
  source: PreferenceSource;
  before: PreferenceValue;
  after: PreferenceValue;
  example: string;
}

type Signal = Pick<PreferenceEffect, 'key' | 'source'>;

const LINE_SIGNALS = (Object.keys(CONTENT_SIGNAL) as PreferenceKey[]).flatMap((key): Signal[] => [
  { key, source: 'content-signal' },
  { key, source: 'content-usage' },
]);
const TRAINING_GROUP: Signal = { key: 'ai-train', source: 'training-group' };

type Way = [before: PreferenceValue, after: PreferenceValue, needs: Condition[]];

/** The ways in which a URL that lies in two regions can get two values. */
function waysToDiffer(old: Region, now: Region, rules: Transition): Way[] {
  const cases = (region: Region, side: 'before' | 'after'): [PreferenceValue, Condition[]][] =>
    region.whenAllowed === region.whenBlocked
      ? [[region.whenAllowed, []]]
      : [
          [region.whenAllowed, [{ rules: rules[side], verdict: 'allow' }]],
          [region.whenBlocked, [{ rules: rules[side], verdict: 'disallow' }]],
        ];
  // A URL that loses its Content-Usage only by becoming blocked is listed among the verdicts.
  if (old.whenAllowed === now.whenAllowed && old.whenBlocked === now.whenBlocked) return [];
  const inBoth = [...old.conditions, ...now.conditions];
  return cases(old, 'before').flatMap(([before, ofOld]) =>
    cases(now, 'after')
      .filter(([after]) => after !== before)
      .map(([after, ofNew]): Way => [before, after, [...inBoth, ...ofOld, ...ofNew]]),
  );
}

function compareSignal(
  files: FilePair,
  transition: Transition,
  { key, source }: Signal,
  budget: Budget,
): Comparison<PreferenceEffect> {
  const { agents, dialect } = transition;
  const [olds, nows] = files.map((robots) => {
    const sections = sectionsFor(robots, agents[0] as Agent, dialect);
    return regionsOf(robots, sections, key, dialect, budget, source);
  });
  if (!olds || !nows) return { effects: [], undecided: true };
  const effects: PreferenceEffect[] = [];
  let undecided = false;
  const ways = olds.flatMap((old) => nows.flatMap((now) => waysToDiffer(old, now, transition)));
  for (const [before, after, conditions] of ways) {
    if (effects.some((each) => each.before === before && each.after === after)) continue;
    const witness = findWitness([EVERY_URL], conditions, dialect, budget);
    if (witness.status === 'found')
      effects.push({ key, source, before, after, example: witness.example });
    undecided ||= witness.status === 'undecided';
  }
  return { effects, undecided };
}

function trainingDiffers(files: FilePair, dialect: Dialect, budget: Budget): boolean {
  const [old, now] = files.map((robots) => trainingRules(robots, dialect));
  return old && now ? !haveSameRules(old, now, budget) : old !== now;
}

/** Compares what two files say of each use of every URL. */
export function comparePreferences(
  files: FilePair,
  agents: readonly Agent[],
  chosen: Dialect | undefined,
  budget: Budget,
): (Comparison<PreferenceEffect> & { names: string[] })[] {
  const idsOf = contentIds(({ preferences }: Section) =>
    preferences.map(({ source, path, stated }) => [source, path, stated]),
  );
  return partition(agents, (agent) => chosen ?? agent.dialect).flatMap((readers) => {
    const dialect = chosen ?? readers[0].dialect;
    const hasOtherTraining = trainingDiffers(files, dialect, budget);
    if (!hasOtherTraining && !hasRecord(files, 'content-signal', 'content-usage')) return [];
    const told = (agent: Agent): string[] =>
      files.map((robots) => idsOf(sectionsFor(robots, agent, dialect)));
    return partition(readers, (agent) => told(agent).join(' ')).flatMap((alike) => {
      const [old, now] = told(alike[0]);
      const signals = [
        ...(old === now ? [] : LINE_SIGNALS),
        ...(hasOtherTraining ? [TRAINING_GROUP] : []),
      ];
      if (signals.length === 0) return [];
      return transitions(...files, alike, dialect).map((transition) => {
        const byKey = signals.map((signal) => compareSignal(files, transition, signal, budget));
        return {
          names: transition.agents.map(({ name }) => name),
          effects: byKey.flatMap(({ effects }) => effects),
          undecided: byKey.some(({ undecided }) => undecided),
        };
      });
    });
  });
}

/** The training token also obeys lines for others. These are the changes for those that are not compared themselves. */
export function compareTraining(
  files: FilePair,
  agents: readonly Agent[],
  chosen: Dialect | undefined,
  budget: Budget,
): ReturnType<typeof comparePreferences> {
  const token = agents.find(standsForTraining);
  if (!token || !hasRecord(files, 'content-signal', 'content-usage')) return [];
  const readers = distinctBy(
    files.flatMap((robots) => preferenceReaders(robots, token, chosen ?? token.dialect)),
    ({ name }) => name,
  ).filter(({ name }) => !agents.some((agent) => agent.name === name));
  const compared = comparePreferences(files, readers, chosen, budget);
  const effects = compared
    .flatMap((each) => each.effects)
    .filter(({ key, source }) => key === 'ai-train' && source !== 'training-group');
  const undecided = compared.some((each) => each.undecided);
  return effects.length > 0 || undecided ? [{ names: [token.name], effects, undecided }] : [];
}

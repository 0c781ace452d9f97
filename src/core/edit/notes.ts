import { type ManagedBlock, managedBlockSentence, managedBlocks } from '../content/index.ts';
import { type Agent, agentNamed, type PurposeSet, tokensFor } from '../crawlers/index.ts';
import type { Robots } from '../engine/index.ts';
import {
  type AgentNames,
  choiceForPurpose,
  consentNotes,
  costNotes,
  GENERATED_MARK,
  type Note,
  note,
  notesNaming,
  obedienceNotes,
  PRESETS,
  readsWildcard,
  type Said,
  sayingFrom,
  trainingLines,
  trimmed,
  unknownNameNotes,
} from '../generate/index.ts';
import { type Finding, gravestFirst, lintWarnings } from '../lint/index.ts';
import { count, crawlerSetText, lineList, list } from '../phrases/index.ts';
import type { Diff } from '../sets/index.ts';
import { byGroups, isNamed, isUnmet } from './crawlers.ts';
import { type EditRequest, type Plan, type Remedy, shutOutAmong, withPath } from './request.ts';
import type { EditStep } from './step.ts';

/** It ends in a query or a file's extension, so nobody takes it for a folder. `/.git` does not. */
const PLAINLY_ONE_URL = /\?|[^/]\.[a-z]\w*$/i;

/** How paths were read where they might have been meant another way, once for each way. */
function* readingNotes({ goals, normalised }: Plan): Iterable<Draft> {
  const urls = goals.flatMap(({ url }) => (url && !PLAINLY_ONE_URL.test(url) ? [url] : []));
  const areas = goals.filter(({ isPrefix }) => isPrefix);
  const [[url], [first]] = [urls, areas];
  if (url) {
    yield offering(
      say('taken-as-url', { paths: urls }),
      ['widen', `Change the folder ${url}/`, withPath(normalised, `${url}$`, `${url}/`)],
      ['widen', `Change all that starts with ${url}`, withPath(normalised, `${url}$`, `${url}*`)],
    );
  }
  if (!first) return;
  yield offering(say('taken-as-prefix', { paths: areas.map(({ area }) => area) }), [
    'narrow',
    `Change only the page ${first.area}`,
    withPath(normalised, first.spelling, `${first.area}$`),
  ]);
}

function sparedNotes(after: Robots, { normalised }: Plan, { goal, chosen }: EditStep): Draft[] {
  const { area } = goal;
  const groups = new Set(byGroups(after, chosen).flatMap((readers) => readers.groups));
  const paths = [...new Set(goal.sparedIn([...groups]).map(({ pattern }) => trimmed(pattern)))];
  if (paths.length === 0) return [];
  const wider = withPath(normalised, goal.spelling, `${area}*`);
  return [offering(say('left-closed', { area, paths }), ['widen', 'Open them too', wider])];
}

/** Those of some crawlers that a step leaves without its goal, and that are not shut out anyway. */
function unreached(after: Robots, { goal, chosen }: EditStep, agents: readonly Agent[]): Agent[] {
  const others = agents.filter((agent) => !chosen.has(agent));
  const shutOut = new Set(shutOutAmong(after, others));
  const admitted = others.filter((agent) => !shutOut.has(agent));
  return byGroups(after, admitted).flatMap((each) => (isUnmet(goal, each) ? each.agents : []));
}

/** A change for `*` does not reach a crawler that has a group of its own, which may be the one meant. */
function unreachedNotes(after: Robots, plan: Plan, step: EditStep): Draft[] {
  const { everyone, normalised } = plan;
  const { goal } = step;
  if (!normalised.agents?.includes('*')) return [];
  const agents = unreached(after, step, everyone.filter(readsWildcard)).map(({ name }) => name);
  if (agents.length === 0) return [];
  const data = { path: goal.url ?? goal.area, allowed: goal.type !== 'allow', agents };
  const forAll = { ...normalised, agents: undefined, purposes: undefined };
  return [offering(say('unreached', data), ['more-crawlers', 'Change it for them too', forAll])];
}

function leftAloneNotes(after: Robots, plan: Plan, steps: readonly EditStep[]): Draft[] {
  const { normalised, adCrawlers } = plan;
  if (normalised.agents ?? normalised.purposes) return [];
  const agents = new Set(steps.flatMap((step) => unreached(after, step, adCrawlers)));
  const said = notesNaming('ignores-wildcard', [...agents]);
  // Blocking them does harm unless it is meant, so that is never offered.
  if (normalised.block.length > 0) return said;
  const forAll: EditRequest = { ...normalised, purposes: ['all'] };
  return said.map((each) => offering(each, ['more-crawlers', 'Allow it for them too', forAll]));
}

function keptOutNotes({ normalised, keptOut }: Plan): Draft[] {
  if (keptOut.length === 0) return [];
  const said = say('kept-out', { agents: keptOut.map(({ name }) => name) });
  // That would block the paths for the ad crawlers too, which does harm.
  if (normalised.block.length > 0 || normalised.wholeGroup) return [said];
  return [
    offering(said, ['more-crawlers', 'Open it for them too', { ...normalised, purposes: ['all'] }]),
  ];
}

/** A finding is known by its line's text, since an edit moves and repeats lines. */
function newWarningNotes(before: Robots, after: Robots): Draft[] {
  const keyIn = ({ lines }: Robots, { code, line }: Finding): string =>
    `${code} ${lines[line - 1]?.kind} ${lines[line - 1]?.value}`;
  const now = lintWarnings(after);
  const known = new Set(
    now.length > 0 ? lintWarnings(before).map((each) => keyIn(before, each)) : [],
  );
  const findings = now.filter((each) => !known.has(keyIn(after, each))).sort(gravestFirst);
  return findings.length > 0 ? [say('new-warning', { findings })] : [];
}

function trainingNotes(after: Robots): Draft[] {
  const lines = trainingLines(after, 'no');
  return lines.length > 0 ? [say('still-refuses-training', { lines })] : [];
}

function managedNotes(before: Robots, { changes }: Diff): Draft[] {
  const opened = changes.flatMap((each) => (each.change === 'opened' && each.before?.line) || []);
  return managedBlocks(before).map((block) => {
    const overridden = [...new Set(opened)].filter(
      (line) => line > block.firstLine && line < block.lastLine,
    );
    return say('managed-block', { ...block, overridden });
  });
}

function presetGapNotes(after: Robots, { normalised, steps }: Plan): Draft[] {
  const { preset, choices } = normalised;
  const purposes = (preset ? PRESETS[preset].leavesIn : []).filter(
    (purpose) => choiceForPurpose({ ...choices, preset }, purpose) !== 'block',
  );
  const blocked = steps.flatMap(({ goal, chosen }) =>
    goal.shutsOut ? [...chosen].map(({ name }) => name) : [],
  );
  const names = new Set(purposes.flatMap(tokensFor));
  for (const name of blocked) names.delete(name);
  const promised = [...names].map((name) => agentNamed(name));
  const agents = shutOutAmong(after, promised).map(({ name }) => name);
  if (agents.length === 0) return [];
  const allowed = Object.fromEntries(
    purposes.map((each): [PurposeSet, 'allow'] => [each, 'allow']),
  );
  const request = {
    ...normalised,
    choices: { ...choices, purposes: { ...choices?.purposes, ...allowed } },
  };
  return [offering(say('stays-shut-out', { agents }), ['let-in', 'Let them in', request])];
}

/** What the author of an edit may not expect. The last lines of output are the most read. */
export function notesOn(
  before: Robots,
  after: Robots,
  plan: Plan,
  effect: Diff,
  followers: readonly Agent[],
): EditNote[] {
  const { request, steps, goals, named } = plan;
  const { preset, choices } = request;
  const isEdited = after !== before;
  const ofPaths = steps.filter(({ goal }) => goals.includes(goal));
  const shutOut = steps.find(({ goal }) => goal.shutsOut)?.chosen;
  const refusesTraining = choiceForPurpose({ ...choices, preset }, 'ai-training') === 'block';
  const blocks = effect.changes.some(({ change }) => change === 'blocked');
  const { cost, search } = costNotes(preset, after, before);
  const drafts: Draft[] = [
    ...(isEdited ? newWarningNotes(before, after) : []),
    ...cost,
    ...obedienceNotes([...(shutOut ?? [])]),
    ...ofPaths.flatMap((step) => sparedNotes(after, plan, step)),
    ...notesNaming('kept-apart', isEdited ? followers : []),
    ...unknownNameNotes(named.filter((agent) => !isNamed(before, agent))),
    ...(refusesTraining ? consentNotes(after) : []),
    ...(blocks ? [note('blocking-is-not-hiding', {})] : []),
    ...leftAloneNotes(after, plan, ofPaths),
    ...(request.exact ? [] : readingNotes(plan)),
    ...ofPaths.flatMap((step) => unreachedNotes(after, plan, step)),
    ...keptOutNotes(plan),
    ...(plan.allowsTraining ? trainingNotes(after) : []),
    ...managedNotes(before, effect),
    ...presetGapNotes(after, plan),
    ...(blocks ? search : []),
    ...(isEdited && before.text.includes(GENERATED_MARK) ? [say('generated-file', {})] : []),
  ];
  return drafts.map((each) => ({ ...each, remedies: each.remedies ?? [] }));
}

function asAreOthers({ length }: string[]): string {
  return length > 1 ? `, as ${length > 2 ? 'are' : 'is'} ${count(length - 1, 'more path')}` : '';
}

type Paths = { paths: string[] };

const WORDINGS = {
  'taken-as-url': ({ paths }: Paths) =>
    `${paths[0]} is taken as one URL${asAreOthers(paths)}. Give ${paths[0]}/ for a folder, or ${paths[0]}* for all that starts with it.`,
  'taken-as-prefix': ({ paths }: Paths) =>
    `${paths[0]} is taken as ${paths[0] === '/' ? 'the whole site' : 'all that starts with it'}${asAreOthers(paths)}. Give ${paths[0]}$ for one page.`,
  'left-closed': ({ area, paths }: Paths & { area: string }) =>
    `Left closed inside ${area}: ${list(paths, 6)}. Give ${area}* to open them too.`,
  unreached: ({ path, allowed, agents }: AgentNames & { path: string; allowed: boolean }) =>
    `${path} is still ${allowed ? 'allowed' : 'blocked'} for crawlers that read another group than *: ${crawlerSetText(agents)}.`,
  'kept-out': ({ agents }: AgentNames) =>
    `These crawlers are shut out of the whole site, and stay out: ${crawlerSetText(agents)}.`,
  'new-warning': ({ findings }: { findings: Finding[] }) => {
    const { line, code, message } = findings[0] as Finding;
    return `The edit brings ${count(findings.length, 'new lint warning')}. Line ${line} (${code}): ${message}`;
  },
  'still-refuses-training': ({ lines }: { lines: number[] }) =>
    `The file still refuses AI training, on ${lineList(lines)}. Remove that to allow it.`,
  'managed-block': (block: ManagedBlock & { overridden: number[] }) =>
    `${managedBlockSentence(block)} Do not copy them into your own file.${block.overridden.length > 0 ? ` This edit overrides ${lineList(block.overridden)}, but only for crawlers that merge groups, so change the setting too.` : ''}`,
  'stays-shut-out': ({ agents }: AgentNames) =>
    `The preset opens nothing, so the file still shuts out ${crawlerSetText(agents)}.`,
  'generated-file': (_: object) =>
    'This file is generated. Make the same change in its policy, or the two will differ.',
};
const say = sayingFrom(WORDINGS);

/** A note, with the other edits that its reader may want instead. */
export type EditNote = (Note | Said<typeof WORDINGS>) & { remedies: Remedy[] };

/** A note before it is given its list of remedies, which for most is empty. */
type Draft = (Note | Said<typeof WORDINGS>) & { remedies?: Remedy[] };

function offering(said: Draft, ...offers: [Remedy['code'], string, EditRequest][]): Draft {
  return { ...said, remedies: offers.map(([code, label, request]) => ({ code, label, request })) };
}

import { Budget } from '../../analysis/budget.ts';
import { audienceFor, partition } from '../../analysis/crawler-classes.ts';
import { type Diff, diff } from '../../analysis/diff.ts';
import { LintedFile } from '../../analysis/lint/linted-file.ts';
import { notRobotsTxt } from '../../analysis/lint/rules/not-robots-txt.ts';
import { ruleSetOf } from '../../analysis/rule-set.ts';
import type { Agent } from '../../crawlers/index.ts';
import type { Robots } from '../../engine/index.ts';
import { crawlerSetText } from '../../wording/diff.ts';
import { list } from '../../wording/text.ts';
import { BLOCKING_CAVEAT, problemSentence } from '../../wording/verdicts.ts';
import { fallbackNotes, obedienceNotes, presetNotes, unknownNameNotes } from '../notes.ts';
import { Refusal } from './goal.ts';
import { type LineChange, LineHistory } from './line-history.ts';
import { type Neighbour, neighbourOf } from './neighbour.ts';
import { type EditRequest, type Plan, readRequest } from './request.ts';
import { type Step, takeStep } from './step.ts';

export interface Edited {
  /** `unchanged`: the file already did what was asked. */
  status: 'edited' | 'unchanged';
  /** `encodeText` gives its bytes, those that are not UTF-8 included. */
  text: string;
  lines: LineChange[];
  diff: Diff;
  neighbours: Neighbour[];
  notes: string[];
}

export type EditResult = Edited | { status: 'refused'; reason: string };

function classesOf(robots: Robots, agents: Iterable<Agent>): [Agent, ...Agent[]][] {
  return partition(agents, (agent) => audienceFor(robots, agent).key) as [Agent, ...Agent[]][];
}

function stepNotes(
  before: Robots,
  after: Robots,
  { request }: Plan,
  { goal, chosen }: Step,
): string[] {
  const notes: string[] = [];
  const { url, area, type } = goal;
  if (goal.isWholeSite) return type === 'disallow' ? obedienceNotes([...chosen]) : [];
  if (url && !request.exact && !/\.\w+$|\?/.test(url)) {
    notes.push(
      `${url} is taken as one URL. Give ${url}/ for a folder, or ${url}* for all that starts with it.`,
    );
  }
  const spared = classesOf(after, chosen)
    .flatMap(([agent]) => audienceFor(after, agent).groups.flatMap(({ rules }) => rules))
    .filter((rule) => goal.isSpared(rule))
    .map(({ pattern }) => pattern.replace(/\*+$/, ''));
  if (spared.length > 0) {
    notes.push(
      `Left closed inside ${area}: ${list([...new Set(spared)], 6)}. Give ${area}* to open them too.`,
    );
  }
  if (type === 'allow' && !request.agents?.length && !request.purposes?.length) {
    const isShutOut = ([agent]: [Agent, ...Agent[]]): boolean =>
      ruleSetOf(audienceFor(before, agent).groups, agent.dialect).winner('/', new Budget())
        ?.type === 'disallow';
    const admitted = before.isAllowed('/', '*') ? classesOf(before, chosen).filter(isShutOut) : [];
    const names = admitted.flat().map(({ name }) => name);
    if (names.length > 0 && after !== before) {
      notes.push(
        `${url ?? area} is also open to crawlers that are otherwise shut out: ${crawlerSetText(names)}. Choose the crawler * to change only those with no group of their own.`,
      );
    }
  }
  return notes;
}

function carryOut(robots: Robots, plan: Plan): Edited {
  const { everyone, steps, request } = plan;
  const bystanders = new Set<Agent>();
  const history = new LineHistory(robots);
  let edited = robots;
  for (const step of steps) {
    const result = takeStep(edited, everyone, step);
    edited = result.robots;
    history.record(result.edits, edited);
    for (const agent of result.bystanders) bystanders.add(agent);
  }
  const effect = diff(robots, edited, { agents: everyone });
  // Steps can cancel out, as a second run of a preset with an exception does.
  if (effect.equivalent === true) edited = robots;
  const blocks = effect.changes.some(({ change }) => change === 'blocked');
  return {
    status: edited === robots ? 'unchanged' : 'edited',
    text: edited.text,
    lines: edited === robots ? [] : history.changes,
    diff: effect,
    neighbours:
      edited === robots ? [] : steps.flatMap((step) => neighbourOf(robots, edited, everyone, step)),
    notes: [
      ...presetNotes(request.preset),
      ...steps.flatMap((step) => stepNotes(robots, edited, plan, step)),
      ...fallbackNotes(edited === robots ? [] : [...bystanders]),
      ...unknownNameNotes(
        plan.named.filter((agent) => audienceFor(robots, agent).token !== agent.tokens[0]),
      ),
      ...(blocks ? [BLOCKING_CAVEAT] : []),
    ],
  };
}

/** Any edit moves the place where an over-long file is cut, and would spoil one that is not text. */
function obstacleIn(robots: Robots): string | undefined {
  const problem = robots.problems.find(({ kind }) => kind !== 'html');
  if (problem) return problemSentence(problem);
  const [finding] = notRobotsTxt.check(new LintedFile(robots, false));
  return finding?.message;
}

/**
 * Changes a file as asked, and proves that nothing else changes; or says why it cannot.
 * Throws a PolicyError where the request itself is at fault.
 */
export function edit(robots: Robots, request: EditRequest): EditResult {
  const plan = readRequest(robots, request);
  const reason = obstacleIn(robots);
  if (reason) return { status: 'refused', reason };
  try {
    return carryOut(robots, plan);
  } catch (error) {
    if (error instanceof Refusal) return { status: 'refused', reason: error.message };
    throw error;
  }
}

import { partition } from '../../core/collections/index.ts';
import type { Edited, EditNote, LineChange } from '../../core/edit/index.ts';
import type { Robots } from '../../core/engine/index.ts';
import {
  type AgentNames,
  type Generated,
  type Note,
  SEARCH_CODES,
} from '../../core/generate/index.ts';
import { count, ruleText } from '../../core/phrases/index.ts';
import type { ProductAccess } from '../../core/products/index.ts';
import { changeBlocks, neighbourSentence, otherDifferences } from '../diff/index.ts';
import { productBlocks, productsDiffer } from '../products/index.ts';
import { type Cell, heading, paragraph, type Report, table } from '../report/index.ts';
import { accessRows } from './access.ts';

const LONGEST_REPEATED = 30;
const MOST_LINES = 60;
const MOST_REPEATED = 5;
const MOST_CHANGES = 10;

const FEW_NAMES = 3;

/** Notes that nearly every run would have. A short list of names is about crawlers that the user chose. */
function isRoutine(note: Note | EditNote): boolean {
  const { code, data } = note;
  if ('remedies' in note && note.remedies.length > 0) return false;
  if (code === 'may-not-obey' || code === 'not-known-to-obey')
    return (data as AgentNames).agents.length > FEW_NAMES;
  return code === 'ignores-wildcard' || code === 'blocking-is-not-hiding';
}

/** Who can reach what under a generated file. With `all` it has the routine notes too. */
export function generateReport(
  { access, findings, notes, products = [] }: Generated & { products?: ProductAccess[] },
  { all = false } = {},
): Report {
  const rows = accessRows(access).map(({ purpose, crawlers, reach }, index, each) => [
    purpose,
    crawlers,
    reach.length > LONGEST_REPEATED && reach === each[index - 1]?.reach ? 'the same' : reach,
  ]);
  const warnings = findings.filter(({ severity }) => severity !== 'note');
  const loss = notes.find(({ code }) => SEARCH_CODES.some((each) => each === code));
  const shown = notes.filter((note) => note !== loss && (all || !isRoutine(note)));
  return {
    title: 'A generated robots.txt',
    conclusion: loss?.message ?? 'The file does what the policy says, for every URL and crawler.',
    tone: loss || warnings.length > 0 ? 'warning' : 'good',
    blocks: [
      table(['Purpose', 'Crawlers', 'May fetch'], rows),
      ...(productsDiffer(products) ? productBlocks(products) : []),
      paragraph(
        ...warnings.map(({ line, code, message }) => `Warning, line ${line} (${code}): ${message}`),
        ...shown.map(({ message }) => message),
      ),
    ],
  };
}

function lineRow({ change, line, text }: LineChange): Cell[] {
  return [line, `${change === 'added' ? '+' : '-'} ${text}`];
}

/** Repeated rules and long lists of names would bury the rule that is new. */
function textRows(lines: readonly LineChange[], old: Robots): Cell[][] {
  const oldRules = new Set(old.groups.flatMap(({ rules }) => rules.map(ruleText)));
  const kindOf = ({ change, text }: LineChange): string | undefined => {
    if (change === 'removed') return undefined;
    return oldRules.has(text) ? 'rule' : text.startsWith('User-agent:') ? 'name' : undefined;
  };
  let run = 0;
  let last: string | undefined;
  const runs = partition(lines, (line) => {
    const kind = kindOf(line);
    if (!kind || kind !== last) run++;
    last = kind;
    return run;
  });
  return runs.flatMap((alike): Cell[][] => {
    const first = alike[0] as LineChange;
    if (alike.length <= MOST_REPEATED) return alike.map(lineRow);
    return kindOf(first) === 'rule'
      ? [[first.line, `+ (${count(alike.length, 'rule')}, repeated from above)`]]
      : [lineRow(first), [first.line + 1, `+ (${count(alike.length - 1, 'more name')})`]];
  });
}

/**
 * What an edit did to the text and to the verdicts. `old` is the file as it was. With `all` it has
 * every changed line and every note.
 */
export function editReport(result: Edited, old: Robots, { all = false } = {}): Report {
  const { status, fulfilled, lines, diff, neighbours, notes } = result;
  const title = 'An edit of robots.txt';
  const leading = notes.filter(({ code }) => code === 'new-warning' || code === 'unreached');
  const warning = status === 'edited' ? leading[0] : undefined;
  const messages = notes
    .filter((note) => note !== warning && (all || !isRoutine(note)))
    .map(({ message }) => message);
  if (status === 'unchanged') {
    const but = notes.some(({ code }) => code === 'kept-out')
      ? ' for the crawlers that it lets in'
      : '';
    const conclusion = fulfilled
      ? `The file already does this${but}, so nothing changes.`
      : 'Nothing changes, but the file is stricter than you asked.';
    return { title, conclusion, tone: 'note', blocks: [paragraph(...messages)] };
  }
  const rows = all ? lines.map(lineRow) : textRows(lines, old);
  const more = all ? 0 : rows.length - MOST_LINES;
  const added = lines.filter(({ change }) => change === 'added').length;
  const removed = lines.length - added;
  const size = `The edit adds ${count(added, 'line')}${removed > 0 ? ` and removes ${removed}` : ''}.`;
  return {
    title,
    conclusion: warning ? `${warning.message} ${size}` : size,
    tone: warning || !fulfilled ? 'warning' : 'good',
    blocks: [
      heading('The text:'),
      table([], more > 0 ? [...rows.slice(0, MOST_LINES), ['', `and ${more} more`]] : rows),
      ...changeBlocks(diff, MOST_CHANGES),
      paragraph(
        ...otherDifferences(diff),
        ...(diff.undecided.length > 0 ? [] : ['Nothing else changes, for any crawler.']),
        ...new Set(neighbours.slice(0, all ? undefined : 1).map(neighbourSentence)),
        ...messages,
      ),
    ],
  };
}

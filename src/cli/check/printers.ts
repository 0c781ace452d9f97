import { type Agent, findCrawler } from '../../crawlers/index.ts';
import type { Decision, Policy } from '../../engine/index.ts';
import { crawlerCaveat, PURPOSE_NAMES } from '../../wording/crawlers.ts';
import { printable } from '../../wording/text.ts';
import { causeText, reportedReason, verdictWord } from '../../wording/verdicts.ts';
import { notice, paint, writeLines } from '../output.ts';
import { type DataFormat, openRows, type RowWriter } from '../report.ts';
import { type Cell, table } from '../table.ts';
import { explanationLines, VERDICT_STYLES } from './explanation.ts';

/** One crawler's verdict on one URL. */
export interface Answer {
  url: string;
  policy: Policy;
  decision: Decision;
}

export type Printer = RowWriter<Answer>;

const COLUMNS = ['url', 'agent', 'allowed', 'reason', 'line', 'pattern'] as const;

type Row = Record<(typeof COLUMNS)[number], unknown>;

function toRow({ url, policy, decision: { allowed, reason, rule } }: Answer): Row {
  const agent = policy.agent.name;
  return {
    url,
    agent,
    allowed,
    reason: reportedReason(agent, reason),
    line: rule?.line ?? null,
    pattern: rule?.pattern ?? null,
  };
}

function withExplanation(answer: Answer): Row {
  return Object.assign(toRow(answer), { explanation: answer.policy.explain(answer.url) });
}

/** For output that has no room for a note beside each crawler. */
function noticeCaveats(agents: readonly Agent[]): void {
  for (const { name } of agents) {
    const caveat = crawlerCaveat(name);
    if (caveat) notice(`${name}: ${caveat}.`);
  }
}

export async function dataPrinter(
  format: DataFormat,
  agents: readonly Agent[],
  explain: boolean,
): Promise<Printer> {
  const writer = await openRows<Row>(format, COLUMNS);
  return {
    add: (answers) => writer.add(answers.map(explain ? withExplanation : toRow)),
    end: () => writer.end().then(() => noticeCaveats(agents)),
  };
}

export function explanationPrinter(): Printer {
  let printed = 0;
  return {
    add: (answers) =>
      writeLines(
        answers.flatMap(({ url, policy }) => [
          ...(printed++ > 0 ? [''] : []),
          ...explanationLines(url, policy.explain(url)),
        ]),
      ),
    end: async () => {},
  };
}

/** One URL, and a row for each crawler. */
export function rosterPrinter(): Printer {
  const toCells = ({ policy, decision }: Answer): Cell[] => {
    const { name } = policy.agent;
    const verdict = verdictWord(name, decision);
    const { via, token } = policy.group;
    return [
      name,
      findCrawler(name)
        ?.purposes.map((purpose) => PURPOSE_NAMES[purpose])
        .join(', ') ?? '',
      { text: verdict, style: VERDICT_STYLES[verdict] },
      via === 'own' || token === null ? via : (findCrawler(token)?.token ?? token),
      causeText(name, decision),
      { text: crawlerCaveat(name), style: 'dim' },
    ];
  };
  return {
    async add(answers) {
      const [first] = answers;
      if (!first) return;
      const headings = ['Crawler', 'Purpose', 'Verdict', 'Group', 'Decided by', 'Note'];
      await writeLines([paint('bold', first.url), '', ...table(headings, answers.map(toCells))]);
    },
    end: async () => {},
  };
}

/** A line for each URL and crawler, printed as they come. */
export function linePrinter(agents: readonly Agent[]): Printer {
  const width = Math.max(...agents.map(({ name }) => name.length));
  const toLine = ({ url, policy, decision }: Answer): string => {
    const { name } = policy.agent;
    const verdict = verdictWord(name, decision);
    const cause = paint('dim', `(${causeText(name, decision)})`);
    return `${paint(VERDICT_STYLES[verdict], verdict.padEnd(8))} ${printable(name.padEnd(width))}  ${printable(url)}  ${cause}`;
  };
  return {
    add: (answers) => writeLines(answers.map(toLine)),
    end: async () => noticeCaveats(agents),
  };
}

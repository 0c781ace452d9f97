import { findCrawler } from '../../../crawlers/index.ts';
import type { AgentLine, Group, Line } from '../../../engine/index.ts';
import { ruleSetOf } from '../../rule-set.ts';
import { insertAfter } from '../../text-edits.ts';
import { crawlerOn, type LintedFile, type Reader } from '../linted-file.ts';
import { crawlersNamed, ruleLine } from '../phrases.ts';
import { type LintRule, type Report, suggestion } from '../rule.ts';

/** User-agent lines that look like a whole group, and the one that looks like the next. */
interface Section {
  agents: AgentLine[];
  /** The last record under the names; undefined where only a blank line follows them. */
  record: Line | undefined;
  next: AgentLine;
}

function isWelcome({ name }: AgentLine): boolean {
  return name === '*' || findCrawler(name)?.purposes[0] === 'search';
}

function sectionsOf(file: LintedFile, { agents, rules }: Group): Section[] {
  const between = (above: { line: number }, below: { line: number }): Line[] =>
    file.robots.lines.slice(above.line, below.line - 1);
  const hasBlank = (lines: Line[]): boolean => lines.some(({ kind }) => kind === 'blank');
  const sections: Section[] = [];
  let start = 0;
  for (let index = 1; index < agents.length; index++) {
    const next = agents[index] as AgentLine;
    const gap = between(agents[index - 1] as AgentLine, next);
    const record = gap.findLast(({ kind }) => kind === 'record');
    if (!record && !hasBlank(gap)) continue;
    sections.push({ agents: agents.slice(start, index), record, next });
    start = index;
  }
  // Blank lines also space out a long list of names, or every line of a file.
  const isList = sections.filter(({ record }) => !record).length > 1 || agents.length > 4;
  const isSpaced = hasBlank(between(agents.at(-1) as AgentLine, rules[0] as { line: number }));
  return sections.filter(
    (section) =>
      section.record ?? (section.agents.some(({ name }) => name === '*') || !(isList || isSpaced)),
  );
}

interface Consequence extends Pick<Report, 'severity' | 'example' | 'agent'> {
  /** The * group blocks the same, so the crawler was most likely meant to have these rules. */
  isWanted?: true;
}

/** How grave the join is, with a URL that it blocks. */
function consequence(
  file: LintedFile,
  group: Group,
  { agents, record, next }: Section,
  reader: Reader,
): Consequence {
  const { dialect } = reader;
  const anywhere = { line: next.line, pattern: '/' };
  const apart = ruleSetOf(
    reader.groups.filter((each) => each !== group),
    dialect,
  );
  const openApart = { rules: apart, verdict: 'allow' } as const;
  const blocked = file.example(anywhere, 'disallow', reader, openApart);
  if (!blocked) return { severity: 'note' };
  if (!record && !agents.some(isWelcome)) return { severity: 'warning', ...blocked };
  if (reader.agent.name === '*' || file.blockerOf('/', reader)) return blocked;
  const forAll = ruleSetOf(file.reader('*').groups, dialect);
  const beyond = file.example(anywhere, 'disallow', reader, openApart, {
    rules: forAll,
    verdict: 'allow',
  });
  return beyond ?? { severity: 'warning', ...blocked, isWanted: true };
}

export const joinedGroups: LintRule = {
  severity: 'error',
  summary: 'A Crawl-delay, Sitemap or blank line was meant to end a group, and does not.',
  *check(file) {
    for (const group of file.robots.groups) {
      if (group.agents.length < 2 || group.rules.length === 0) continue;
      for (const section of sectionsOf(file, group)) {
        const { agents, record, next } = section;
        const crawler = crawlerOn((agents.find(isWelcome) ?? (agents[0] as AgentLine)).name);
        if (!crawler) continue;
        const reader = file.reader(crawler);
        if (!file.mayRevisit(reader.rules)) {
          file.undecided.add(next.line);
          return;
        }
        const { isWanted, ...effect } = consequence(file, group, section, reader);
        if (!record && !effect.example) continue;
        const last = record ?? file.lineOf(agents.at(-1) as AgentLine);
        const upper = crawlersNamed(agents.map(({ name }) => name));
        const outcome = effect.example
          ? `also block ${upper}`
          : `also apply to ${upper}, though they block nothing more yet`;
        yield {
          line: next.line,
          message: `${record ? `A ${record.key}` : 'A blank'} line does not end a group; only a rule does. So the rules below, written for ${crawlersNamed([next.name])}, ${outcome}.${isWanted ? ' Parsers that do end the group there give it none of them.' : ''}`,
          ...effect,
          related: agents.map(({ line }) => line),
          fix: isWanted
            ? suggestion(
                'Give the group above its own copy of the rules',
                insertAfter(file.text, last, group.rules.map(ruleLine)),
              )
            : suggestion(
                'End the group above with an empty "Disallow:"',
                insertAfter(file.text, last, ['Disallow:']),
              ),
        };
      }
    }
  },
};

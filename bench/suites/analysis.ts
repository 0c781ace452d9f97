import { parse, type Robots } from 'robotwise';
import { deadRules, diff, overlaps, overlapsInFile, UndecidedError } from 'robotwise/analysis';
import { generateRobots } from '../generated.ts';
import {
  type Bench,
  bestTime,
  formatMs,
  printTable,
  scratchFile,
  timeCommand,
} from '../measure.ts';
import { AGENT } from '../workloads.ts';

function largestFile(sites: Bench['sites']): [name: string, text: string] {
  const { id, bytes, rules } = sites
    .map((site) => ({ ...site, rules: parse(site.bytes).forAgent(AGENT).rules.length }))
    .reduce((most, each) => (each.rules > most.rules ? each : most));
  return [`${id} (${rules} rules)`, parse(bytes).text];
}

function withOneMoreLine(text: string): string {
  return text.replace(/^disallow:/im, 'Disallow: /*?added=\n$&');
}

async function sizeRow(name: string, text: string): Promise<string[]> {
  const edited = withOneMoreLine(text);
  const other = generateRobots(parse(text).forAgent(AGENT).rules.length, 2);
  const paths = [scratchFile('before.txt', text), scratchFile('after.txt', edited)];
  const times = [
    await bestTime(() => overlaps(parse(text), AGENT), 3),
    await bestTime(() => diff(parse(text), parse(edited)), 3),
    await bestTime(() => diff(parse(text), parse(other)), 2),
    await bestTime(() => deadRules(parse(text)), 3),
    (await timeCommand(['overlaps', paths[0] as string])).ms,
    (await timeCommand(['diff', ...paths])).ms,
  ];
  return [name, ...times.map(formatMs)];
}

/** Each says whether it reached an answer. */
const QUESTIONS: Record<string, (robots: Robots, previous: Robots) => boolean> = {
  'overlaps, for Googlebot and across all groups'(robots) {
    try {
      overlaps(robots, AGENT);
      overlapsInFile(robots);
      return true;
    } catch (error) {
      if (error instanceof UndecidedError) return false;
      throw error;
    }
  },
  'dead rules': (robots) => deadRules(robots).undecided.length === 0,
  'diff with one line added': (robots) =>
    diff(robots, parse(withOneMoreLine(robots.text))).undecided.length === 0,
  'diff with the file of another site': (robots, previous) =>
    diff(previous, robots).undecided.length === 0,
};

export async function run({ sites }: Bench): Promise<void> {
  const rows = [];
  for (const rules of [10, 1000, 10_000])
    rows.push(await sizeRow(`${rules} rules`, generateRobots(rules)));
  rows.push(await sizeRow(...largestFile(sites)));
  printTable(
    'Analysis of one file, parsing included',
    [
      'File',
      'overlaps',
      'One-line diff',
      'Diff of unrelated files',
      'Dead rules',
      'overlaps command',
      'diff command',
    ],
    rows,
  );

  const totals = Object.entries(QUESTIONS).map(([name, isDecided]) => {
    let undecided = 0;
    let previous = parse('');
    const times = sites.map(({ bytes }) => {
      const start = performance.now();
      const robots = parse(bytes);
      if (!isDecided(robots, previous)) undecided++;
      previous = robots;
      return performance.now() - start;
    });
    times.sort((a, b) => a - b);
    const figures = [times[times.length >> 1], times.at(-1), times.reduce((a, b) => a + b)];
    return [name, ...(figures as number[]).map(formatMs), undecided];
  });
  printTable(
    `Analysis of all ${sites.length} files`,
    ['Question', 'Median', 'Slowest', 'Total', 'Undecided'],
    totals,
  );
}

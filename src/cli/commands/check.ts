import type { Command } from 'commander';
import type { Agent } from '../../crawlers/index.ts';
import { type Policy, UrlError } from '../../engine/index.ts';
import { count, formatNumber } from '../../wording/text.ts';
import {
  type Answer,
  dataPrinter,
  explanationPrinter,
  linePrinter,
  type Printer,
  rosterPrinter,
} from '../check/printers.ts';
import { ANSWER_IS_NO, exitWith } from '../exit.ts';
import { STDIN } from '../input.ts';
import { addCrawlerOptions, type CrawlerOptions, chooseAgents, formatOption } from '../options.ts';
import { notice, showProgress } from '../output.ts';
import type { Format } from '../report.ts';
import { readSource } from '../source.ts';
import { columnOption, type UrlBatch, urlsFromArguments, urlsFromList } from '../url-input.ts';

interface CheckOptions extends CrawlerOptions {
  robots: string;
  urls?: string;
  column?: string;
  explain?: boolean;
  format: Format;
}

async function* readUrls(
  given: readonly string[],
  list: string | undefined,
  column?: string,
): AsyncGenerator<UrlBatch> {
  if (given.length > 0) yield urlsFromArguments(given);
  if (list !== undefined) yield* urlsFromList(list, column);
}

async function choosePrinter(
  { format, explain = false }: CheckOptions,
  agents: readonly Agent[],
  isOneUrl: boolean,
): Promise<Printer> {
  if (format !== 'text') return dataPrinter(format, agents, explain);
  if (explain || (isOneUrl && agents.length === 1)) return explanationPrinter();
  return isOneUrl ? rosterPrinter() : linePrinter(agents);
}

function answer({ urls, reject }: UrlBatch, policies: readonly Policy[]): Answer[] {
  const answers: Answer[] = [];
  for (const entry of urls) {
    const { url } = entry;
    try {
      for (const policy of policies) answers.push({ url, policy, decision: policy.decide(url) });
    } catch (error) {
      if (!(error instanceof UrlError)) throw error;
      reject(entry, error.message);
    }
  }
  return answers;
}

async function check(texts: string[], options: CheckOptions): Promise<void> {
  const given = texts.filter((text) => text !== STDIN);
  const readsStdin = given.length < texts.length || (given.length === 0 && !process.stdin.isTTY);
  const list = options.urls ?? (readsStdin ? STDIN : undefined);
  if (given.length === 0 && list === undefined)
    throw new Error('Give a URL or a path, or a list with --urls.');

  const agents = chooseAgents(options);
  const { robots } = await readSource(options.robots);
  const policies = agents.map((agent) => robots.forAgent(agent));
  const isOneUrl = given.length === 1 && list === undefined;
  const printer = await choosePrinter(options, agents, isOneUrl);

  let checked = 0;
  let blocked = 0;
  const tally = (): string =>
    `${count(checked / agents.length, 'URL')} for ${count(agents.length, 'crawler')}: ${formatNumber(blocked)} of ${count(checked, 'verdict')} blocked.`;
  for await (const batch of readUrls(given, list, options.column)) {
    const answers = answer(batch, policies);
    checked += answers.length;
    for (const { decision } of answers) if (!decision.allowed) blocked++;
    if (blocked > 0) exitWith(ANSWER_IS_NO);
    await printer.add(answers);
    showProgress(tally);
  }
  await printer.end();
  if (!isOneUrl && options.format === 'text') notice(tally());
}

export function define(command: Command): void {
  command
    .description('say whether crawlers may fetch URLs, and why')
    .argument('[url...]', 'URLs or paths; with none, they are read from standard input')
    .requiredOption('--robots <source>', 'the robots.txt file, or - for standard input');
  addCrawlerOptions(command)
    .option('--urls <file>', 'a list of URLs: text, CSV or TSV, or - for standard input')
    .addOption(columnOption())
    .option('--explain', 'explain every verdict in full, as for a single URL')
    .addOption(formatOption())
    .action(check);
}

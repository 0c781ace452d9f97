import { Option } from 'commander';
import { encodeText } from '../../core/engine/index.ts';
import { count } from '../../core/phrases/index.ts';
import { replaceFile } from '../../io/files/index.ts';
import { type AuditResult, auditSite, EXTRA_METHODS } from '../../jobs/audit/index.ts';
import { auditReport } from '../../wording/audit/index.ts';
import { namedPages, readAddress, readDraft } from '../audit/inputs.ts';
import { COLUMNS, rowsOf, uncheckedHint } from '../audit/rows.ts';
import { loadConfig } from '../config.ts';
import { ANSWER_IS_NO, exitWith, hasFailed, NO_ANSWER, reportFailure } from '../exit.ts';
import { lintHint } from '../lint/printers.ts';
import { httpOptions } from '../network.ts';
import { chooseAgents, collect, collectChoices, wholeNumber } from '../options.ts';
import { notice, showProgress } from '../output.ts';
import { printResult, REPORT_FORMATS } from '../report.ts';
import type { SharedFlags } from '../shared-options.ts';
import type { Subcommand } from '../subcommand.ts';
import { clicksOption, readClicks } from '../url-input.ts';

interface AuditFlags extends SharedFlags {
  robots?: string;
  page?: string[];
  urls?: string;
  clicks?: string;
  logs?: string[];
  out?: string;
  sitemap?: string[];
  fetchBlocked?: boolean;
  probe?: boolean;
  pages?: number;
  maxRequests?: number;
  maxTime?: number;
  render?: boolean;
  allowMethod?: string[];
  browser?: string;
  sandbox: boolean;
  all?: boolean;
}

async function saveCorrected({ corrected }: AuditResult, path: string): Promise<void> {
  if (!corrected) return notice(`There is no safe edit, so ${path} was not written.`);
  if (corrected.text === null)
    return reportFailure(`The file holds what looks like a secret, so ${path} was not written.`);
  await replaceFile(path, encodeText(corrected.text)).catch(reportFailure);
}

async function audit(address: string, options: AuditFlags): Promise<void> {
  const { closed, dialect, fetchBlocked, maxRequests, maxTime, sitemap = [], all } = options;
  const { browser, sandbox } = options;
  const site = readAddress(address);
  const result = await auditSite(site, {
    pages: await namedPages(site, options),
    sitemaps: sitemap.map((text) => readAddress(text, site).href),
    clicks: options.clicks === undefined ? undefined : await readClicks(options.clicks),
    logs: options.logs,
    logFormat: options.logFormat,
    robots: await readDraft(site, { ...options, headerSources: [site.href] }),
    lint: { closed, rules: (await loadConfig(options.config))?.lint?.rules },
    agents: chooseAgents(options),
    dialect,
    fetchBlocked,
    probe: options.probe,
    sampleSize: options.pages,
    maxRequests,
    maxTime: maxTime && maxTime * 1000,
    render: options.render && { methods: options.allowMethod, browser, sandbox },
    http: httpOptions(options, [site.href]),
    onProgress: ({ stage, requests, sitemapUrls, url }) =>
      showProgress(
        () => `${stage}: ${count(requests, 'request')}, ${count(sitemapUrls, 'URL')}, ${url}`,
      ),
  });

  if (hasFailed()) result.complete = false;
  const rows = rowsOf(result);
  if (rows.some(({ severity }) => severity === 'error')) exitWith(ANSWER_IS_NO);
  if (!result.complete) exitWith(NO_ANSWER);
  if (options.out !== undefined) await saveCorrected(result, options.out);
  const wording = {
    all,
    allHint: 'Add --all to list them.',
    changesOnly: options.format === 'text',
    fileHint: options.out === undefined ? 'Add --out FILE to write the whole file.' : '',
    uncheckedHint,
    lintHint,
  };
  const report = () => auditReport(result, wording);
  await printResult(options.format, { rows, columns: COLUMNS, json: result, report });
}

export function define(command: Subcommand): void {
  command
    .argument('<url>', "the site's address")
    .option('--robots <source>', 'audit this draft, or an archived file, against the live site')
    .option('--page <url>', 'read this page too, even if it is blocked (repeatable)', collect)
    .option('--urls <file>', 'the same for a list or table of pages')
    .shared('column')
    .addOption(clicksOption('judge its pages, and rank findings by clicks'))
    .option('--logs <file...>', 'access logs: find crawlers that are refused, and traps')
    .shared('logFormat')
    .option('--out <file>', 'write the file with every safe edit there')
    .option('--sitemap <url>', 'read this sitemap too (repeatable)', collect)
    .option('--fetch-blocked', 'the site is yours: fetch what its file blocks, to look for noindex')
    .option(
      '--probe',
      "the site is yours: ask under crawlers' names, to find a firewall that refuses them",
    )
    .option('--pages <n>', 'the size of the sample of pages (default: 20)', wholeNumber(0, 10_000))
    .option('--max-requests <n>', 'the most requests of all kinds (default: 5000)', wholeNumber(1))
    .option(
      '--max-time <seconds>',
      'start no request after this long (default: 900)',
      wholeNumber(1, 86_400),
    )
    .option('--render', 'also open the pages in Chromium, as a visitor and as the crawler')
    .addOption(
      new Option('--allow-method <method>', 'let the browser send POST or the like (repeatable)')
        .argParser(collectChoices(EXTRA_METHODS))
        .implies({ render: true }),
    )
    .addOption(
      new Option('--browser <path>', 'the Chromium to use (default: the one on PATH)').implies({
        render: true,
      }),
    )
    .option('--no-sandbox', "render a public site even where Chromium's sandbox cannot start")
    .shared('closed')
    .option('--all', 'list every finding, with all the examples kept')
    .shared('config', 'agent', 'purpose', 'dialect')
    .takesSource()
    .formats(...REPORT_FORMATS)
    .examples(
      'robotwise audit shop.example --robots draft.txt',
      'robotwise audit shop.example --logs access.log --clicks export.zip --format html > audit.html',
    )
    .action(audit);
}

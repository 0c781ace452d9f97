import { partition } from '../../core/collections/index.ts';
import { type Finding, SEVERITIES } from '../../core/lint/index.ts';
import { count, formatNumber, list, shorten } from '../../core/phrases/index.ts';
import type {
  AuditExample,
  AuditFix,
  AuditResult,
  SiteFinding,
  Via,
} from '../../jobs/audit/index.ts';
import { findingBlock } from '../lint/index.ts';
import {
  type Block,
  code,
  paragraph,
  present,
  type Span,
  type Text,
  toned,
} from '../report/index.ts';

const EXAMPLES_SHOWN = 3;
const MOST_OF_A_KIND = 10;
const LONGEST_URL = 200;

export const IN_CORRECTED_FILE = 'The corrected robots.txt fixes this.';

const VIA_WORDS: Partial<Record<Via, string>> = {
  listed: 'lists',
  link: 'links to',
  redirect: 'redirects to',
  'css-import': '@import',
  'dynamic-import': 'import()',
  'import-scripts': 'importScripts()',
  api: 'fetches',
  request: 'fetches',
};

/** How much of an audit is shown. */
export interface AuditDisplay {
  site: string;
  all: boolean;
  /** Says how to see the rest. */
  allHint: string;
}

/** The site's own URLs are shown as paths. */
export function brief(url: string, site: string): Span {
  return code(shorten(url.startsWith(`${site}/`) ? url.slice(site.length) : url, LONGEST_URL));
}

/** The first few items, and a line for the rest of `total`. */
export function someOf(items: Text[], total: number, all: boolean, most = EXAMPLES_SHOWN): Text[] {
  const shown = all ? items : items.slice(0, most);
  const rest = shown.length > 0 ? total - shown.length : 0;
  return rest > 0 ? [...shown, toned('quiet', `and ${formatNumber(rest)} more`)] : shown;
}

function exampleText({ url, chain = [{ url }] }: AuditExample, site: string): Text {
  return chain.flatMap((step) => [
    ...(step.via ? [toned('quiet', ` → ${VIA_WORDS[step.via] ?? step.via} `)] : []),
    brief(step.url, site),
  ]);
}

/** What to know before following an edit. */
export function fixCaution({ exact, narrows, warnings }: AuditFix): string {
  const scope = narrows
    ? 'The rule also matches inside longer words. This edit keeps it for the word itself, and opens the rest:'
    : exact
      ? 'This edit is proved to open only what it names, to all who read that group:'
      : 'This edit also opens URLs like these, so that it lasts. Use it if all that it matches is public:';
  return [
    ...warnings.map(({ message }) => `The edit brings a new warning: ${message}`),
    scope,
  ].join(' ');
}

function fixLines(fix: AuditFix): Text[] {
  const { lines, exact, warnings, leftBlocked } = fix;
  const changes = lines
    .filter(({ text }) => text.trim())
    .map(
      ({ change, line, text }): Text => [
        change === 'added' ? toned('good', `+ line ${line}: `) : toned('bad', `- line ${line}: `),
        code(text),
      ],
    );
  return present([
    toned(exact && warnings.length === 0 ? 'strong' : 'warning', fixCaution(fix)),
    // Half of an edit would do harm.
    ...changes,
    leftBlocked > 0 &&
      `It leaves blocked ${count(leftBlocked, 'URL that looks', 'URLs that look')} private, or that no rule can single out.`,
  ]);
}

/** All that one line of a file causes, the gravest first. Any other finding stands alone. */
export interface FindingGroup {
  findings: SiteFinding[];
  lint: Finding[];
}

export function causesOf({ findings, lint, robots }: AuditResult): FindingGroup[] {
  const placeOf = (each: SiteFinding): unknown =>
    each.line ? `${each.source}:${each.line}` : each;
  return partition(findings, placeOf).map((alike) => {
    const { source, line, severity, isCorrected } = alike[0] as SiteFinding;
    // Where lint has the only edit, its finding keeps its own place.
    const isNoGraver = (each: Finding): boolean =>
      (isCorrected || !each.fix) &&
      SEVERITIES.indexOf(each.severity) >= SEVERITIES.indexOf(severity);
    return {
      findings: alike,
      lint: lint.filter((each) => source === robots && each.line === line && isNoGraver(each)),
    };
  });
}

function findingDetails(finding: SiteFinding, { site, all }: AuditDisplay): Text[] {
  const { source, fix, noFix, advice, clicks, isCorrected } = finding;
  const examples = finding.examples
    .filter(({ url, chain }) => chain || url !== source)
    .map((each) => exampleText(each, site));
  return [
    ...(clicks ? [toned('strong', `The affected pages have ${count(clicks, 'click')}.`)] : []),
    ...someOf(examples, finding.count, all),
    ...(fix ? fixLines(fix) : []),
    ...(isCorrected ? [toned('good', IN_CORRECTED_FILE)] : noFix ? [noFix.message] : []),
    ...(advice ? [advice] : []),
  ];
}

function causeBlock({ findings, lint }: FindingGroup, display: AuditDisplay): Block {
  const [first, ...others] = findings as [SiteFinding, ...SiteFinding[]];
  const { source, line } = first;
  const under = (text: Text): Text => ['  ', ...[text].flat()];
  const isTold = (each: SiteFinding): boolean =>
    each.isCorrected && first.isCorrected && !display.all;
  return {
    ...findingBlock(first),
    place: shorten(source, LONGEST_URL) + (line ? `:${line}` : ''),
    code: [...new Set([...findings, ...lint].map(({ code }) => code))].join(', '),
    details: [
      ...findingDetails(first, display),
      ...others.flatMap((each) => [
        `Also: ${each.message}`,
        ...(isTold(each) ? [] : findingDetails(each, display).map(under)),
      ]),
      ...lint.map((each) => `Also: ${each.message}`),
    ],
  };
}

export function causeBlocks(causes: readonly FindingGroup[], display: AuditDisplay): Block[] {
  const times = new Map<string, number>();
  const shown = causes.filter(({ findings }) => {
    const { code } = findings[0] as SiteFinding;
    times.set(code, (times.get(code) ?? 0) + 1);
    return display.all || (times.get(code) as number) <= MOST_OF_A_KIND;
  });
  const hidden = [...times]
    .filter(([, amount]) => !display.all && amount > MOST_OF_A_KIND)
    .map(([code, amount]) => count(amount - MOST_OF_A_KIND, `more ${code} finding`));
  return [
    ...shown.map((cause) => causeBlock(cause, display)),
    ...(hidden.length > 0 ? [paragraph(`${list(hidden)}. ${display.allHint}`.trim())] : []),
  ];
}

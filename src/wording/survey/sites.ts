import { findCrawler, TRAINING_PREFERENCE_TOKEN } from '../../core/crawlers/index.ts';
import { count, list } from '../../core/phrases/index.ts';
import {
  askedBy,
  hasRules,
  PURPOSES,
  type SurveyRow,
  type SurveySummary,
} from '../../core/survey/index.ts';
import { USES } from '../../core/usage/index.ts';
import { type Block, paragraph, section, type Text, table, toned } from '../report/index.ts';

function shutOutText(row: SurveyRow): string | false {
  const all = Object.values(row.blocked ?? {}).flat();
  const names = new Set(all);
  // It is no crawler, and the preferences tell of it.
  if (row.preferences?.['ai-train'] === 'no') names.delete(TRAINING_PREFERENCE_TOKEN);
  if (names.size === 0) return false;
  const isLetIn = (token: string): boolean =>
    !all.includes(token) && !findCrawler(token)?.ignoresWildcardGroup;
  if (!PURPOSES.some((purpose) => askedBy(row)[purpose].some(isLetIn)))
    return 'closed to all that obey *';
  const ai = new Set(
    PURPOSES.flatMap((purpose) =>
      purpose.startsWith('ai-') ? (row.blocked?.[purpose] ?? []) : [],
    ).filter((name) => names.has(name)),
  );
  if (names.size <= 3) return `shuts out ${list([...names])}`;
  const parts = [
    names.delete('Googlebot') && 'Googlebot',
    ai.size > 0 && count(ai.size, 'AI crawler'),
    names.size > ai.size && count(names.size - ai.size, 'other crawler'),
  ];
  return `shuts out ${list(parts.filter((part) => part !== false))}`;
}

function findings(row: SurveyRow, all: boolean): Text {
  const { status, http, note, group, preferences } = row;
  if (!hasRules(row)) return toned('warning', `not known: ${note || `HTTP ${http}`}`);
  if (status === 'missing') return `no file (${note || `HTTP ${http}`}), so all is allowed`;
  const stated = USES.flatMap((use) =>
    preferences && preferences[use] !== 'unstated' ? `${use}=${preferences[use]}` : [],
  );
  const some = (amount: number | undefined, noun: string): string | false =>
    !!amount && count(amount, noun);
  return [
    shutOutText(row) || (row.blocked && 'shuts out no known crawler'),
    stated.join(', '),
    some(group?.carveOuts, 'carve-out'),
    all && some(group?.nested.ties, 'written tie'),
    all && some(group?.crossing.ties, 'chance tie'),
    note,
  ]
    .filter(Boolean)
    .join('; ');
}

export function siteSection(
  { sites }: SurveySummary,
  rows: readonly SurveyRow[],
  all: boolean,
): Block[] {
  if (rows.length === 0) return [];
  const sorted = rows.toSorted((a, b) => (a.site < b.site ? -1 : 1));
  const rest = sites - rows.length;
  return section(
    'Site by site',
    table(
      ['Site', 'What its file does'],
      sorted.map((row) => [row.site, findings(row, all)]),
    ),
    paragraph(rest > 0 && `… and ${count(rest, 'more site')}. The data formats have them all.`),
  );
}

import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import type { SurveyRow } from '../../site/survey/row.ts';
import { readRow } from '../../site/survey/stored.ts';
import { count } from '../../wording/text.ts';
import { inputName, readText } from '../input.ts';
import { notice } from '../output.ts';

function notARow(path: string, line: number): Error {
  return new Error(
    `${inputName(path)}, line ${line}: this is not a row of a survey, as --output or --format jsonl or csv writes it.`,
  );
}

/** The rows of an earlier run. A last row that a kill cut short goes to `onCut`; any other fault throws. */
export async function* savedRows(path: string, onCut: () => void): AsyncGenerator<SurveyRow> {
  const input = Readable.from(readText(path));
  let number = 0;
  let hasRows = false;
  let bad: { line: string; number: number } | undefined;
  for await (const line of createInterface({ input, crlfDelay: Number.POSITIVE_INFINITY })) {
    number++;
    if (/^[\s,;]*$/.test(line)) continue;
    if (bad) throw notARow(path, bad.number);
    const row = readRow(line.trim());
    if (!row) bad = { line, number };
    else hasRows = true;
    if (typeof row === 'object') yield row;
  }
  if (!bad) return;
  if (!hasRows && !/^(?:\{"site":"|site,status,http,note,)/.test(bad.line))
    throw notARow(path, bad.number);
  onCut();
}

/** Each site once. The last file named wins, except that any answer beats none. */
export async function* mergedRows(paths: readonly string[]): AsyncGenerator<SurveyRow> {
  const answered = new Set<string>();
  const unanswered = new Map<string, SurveyRow>();
  let repeats = 0;
  for (const path of paths.toReversed()) {
    const onCut = (): void =>
      notice(`${inputName(path)}: its last row is cut short, and is left out.`);
    for await (const row of savedRows(path, onCut)) {
      const { site, status } = row;
      if (answered.has(site) || unanswered.has(site)) repeats++;
      if (answered.has(site)) continue;
      if (status === 'found' || status === 'missing') {
        answered.add(site);
        unanswered.delete(site);
        yield row;
      } else if (!unanswered.has(site)) {
        unanswered.set(site, row);
      }
    }
  }
  yield* unanswered.values();
  if (repeats > 0) notice(`Left out ${count(repeats, 'row')} for a site that has another.`);
}

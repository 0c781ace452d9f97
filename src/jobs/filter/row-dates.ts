// A row's own date, by which it is judged with `atColumn`.

import { DAY } from '../../core/time/index.ts';
import { timeOf } from '../../io/archive/index.ts';
import { FilterError } from './errors.ts';
import { urlField } from './json-rows.ts';

/** With a day that its month has: `Date.parse` takes 31 June for 1 July. */
const USUAL_TIME = /^\d{4}-(?!02-(?:29|3)|(?:0[469]|11)-31)\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?Z$/;

/** An earlier date, such as 1970-01-01 or 0001-01-01, stands for none. */
const BEFORE_THE_WEB = Date.UTC(1990, 0);

/** NaN for what is no date. A day with no time means its end, so that what was stored on that day counts. */
export function rowTime(value: unknown): number {
  if (typeof value !== 'string' && typeof value !== 'number') return Number.NaN;
  const text = String(value).trim();
  const time = USUAL_TIME.test(text) ? Date.parse(text) : text ? timeOf(value) : Number.NaN;
  if (time < BEFORE_THE_WEB) return Number.NaN;
  return time % DAY === 0 && !/:|\d ?[ap]m\b|\d{9}/i.test(text) ? time + DAY - 1 : time;
}

/** The path of the field with that name, from a sample of rows. */
export function dateField(rows: readonly unknown[], wanted: string, file: string): string[] {
  try {
    return urlField(rows, wanted, file);
  } catch (error) {
    if (!(error instanceof FilterError)) throw error;
    throw new FilterError('no-date-field', { file, wanted, fields: Object(error.data).fields });
  }
}

export function dateColumn(headings: readonly string[], wanted: string, file: string): number {
  const at = headings.findIndex((each) => each.trim().toLowerCase() === wanted.toLowerCase());
  if (at < 0) throw new FilterError('no-date-field', { file, wanted, fields: [...headings] });
  return at;
}

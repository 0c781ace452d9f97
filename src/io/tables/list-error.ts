import { UNMARKED_UTF_16 } from '../../core/content/index.ts';
import { CodedError } from '../../core/errors/index.ts';
import { list, shorten } from '../../core/phrases/index.ts';
import { didYouMean } from '../../core/spelling/index.ts';

const MESSAGES = {
  'not-text': () => 'This is not a text file or an .xlsx workbook. Save it as "CSV UTF-8".',
  'utf-16': () => `This is ${UNMARKED_UTF_16}.`,
  markup: () => 'This is XML or HTML, not a list.',
  'long-line': () => 'A line is over 4 MiB long, so this is not a list of URLs.',
  'no-such-column': ({ column, headings = [] }: { column: string; headings?: string[] }) =>
    /^\d+$/.test(column)
      ? `There is no column ${column}.`
      : `No column of URLs is headed "${column}".${didYouMean(column, headings)}`,
  'no-such-weight': ({ column, headings }: { column: string; headings: string[] }) =>
    `There is no column "${column}" with numbers in it.${didYouMean(column, headings)}`,
  'one-url-or-columns': ({ line, text }: { line: number; text: string }) =>
    `Line ${line}, ${JSON.stringify(shorten(text, 80))}, may be one URL or several columns. Choose the first column, or put the line "URL" above whole URLs.`,
  'several-columns': ({ columns }: { columns: string[] }) =>
    `Columns ${list(columns, 10)} all hold URLs. Choose one, or head it "URL".`,
  'bad-workbook': () =>
    'This is no .xlsx workbook or zip of CSV files that can be read. Save the list as "CSV UTF-8".',
  'large-workbook': () =>
    'The workbook or zip is over 64 MiB. Save it as "CSV UTF-8", which can be of any size.',
  'vast-workbook': () =>
    'The workbook unpacks to over 512 MiB, or its sheets span over 50 million cells. Save the list as "CSV UTF-8", which can be of any size.',
  'vast-zip': () =>
    'The zip unpacks to over 64 MiB. Unpack it and give the CSV file, which can be of any size.',
  'no-such-sheet': ({ sheet, sheets }: { sheet: string; sheets: string[] }) =>
    `No sheet is called "${sheet}". There ${sheets.length > 1 ? 'are' : 'is'} ${list(sheets, 10)}.`,
  'several-sheets': ({ sheets }: { sheets: string[] }) =>
    `Sheets ${list(sheets, 10)} all hold URLs. Choose one.`,
};

export type ListErrorCode = keyof typeof MESSAGES;
type DataOf<Code extends ListErrorCode> = Parameters<(typeof MESSAGES)[Code]>;

/** A file is no list of URLs, or it does not show which of its URLs are meant. */
export class ListError<Code extends ListErrorCode = ListErrorCode> extends CodedError<
  typeof MESSAGES,
  Code
> {
  override readonly name = 'ListError';

  constructor(code: Code, ...[data]: DataOf<Code>) {
    super(MESSAGES, code, data ?? ({} as never));
  }
}

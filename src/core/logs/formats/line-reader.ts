import type { LineReading } from '../request.ts';
import { readCombinedLine } from './combined.ts';
import { FieldDictionary, type FieldNames } from './field-names.ts';
import { FORMATS } from './index.ts';
import { JsonReader } from './json.ts';
import { isRemark } from './json-document.ts';
import { type LogRecord, RecordReader } from './record.ts';
import { csvTable, type LogTable, w3cTable } from './table.ts';
import { templateReader } from './template.ts';
import { TextBytes } from './text-bytes.ts';

/** How to read a log that is not understood without help. */
export interface FormatOptions {
  fields?: FieldNames | undefined;
  /** An nginx `log_format` or an Apache `LogFormat`, as it stands in the configuration. */
  logFormat?: string | undefined;
}

const W3C_DIRECTIVE = /^#(Fields|Version|Software|Date|Start-Date|End-Date|Remark): ?(.*)/i;
/** What nginx, Apache, Caddy and their containers say about themselves, often in the same stream. */
const SERVER_MESSAGE =
  /^(?:\S+ +\| )?(?:\d{4}\/\d\d\/\d\d [\d:.]+(?: \[[a-z]+\] |\t)|\[[A-Z][a-z]{2} [^\]]+\] \[\w*:\w+\] |AH\d{5}: |\/docker-entrypoint|\d\d-[\w-]+\.sh: )/;
/** As syslog and Fastly write it. Every format of text has a quote, a tab or a time in brackets first. */
const JSON_AFTER_WORDS = /^[^"\t{[]*(?:\[\d*\][^"\t{[]*)?\{"/;
const LINES_BEFORE_HEADER = 50;
const SERVER_MESSAGES = [SERVER_MESSAGE, ...FORMATS.flatMap((each) => each.serverMessage ?? [])];
const SKIMMED_FORMATS = FORMATS.filter(({ skim }) => skim);

/** Tells each line's format, and reads it. A header line sets the format of those after it. */
export class LineReader {
  readonly records = new RecordReader((line) => this.#readAlone(line));
  /** Set by a header. */
  table: LogTable | undefined;
  /** The combined format fits many lines, so it is tried first only after a line that had it. */
  expectsCombined = false;
  readonly #dictionary: FieldDictionary;
  readonly #json: JsonReader;
  readonly #readJson = (text: string): LogRecord | undefined => this.#json.read(text);
  readonly #skimmed: typeof FORMATS;
  readonly #template: ReturnType<typeof templateReader> | undefined;
  readonly #bytes = new TextBytes();
  /** The last one that fitted comes first. */
  #textFormats = FORMATS.filter(({ read }) => read);
  #headersTried = 0;

  constructor({ fields = {}, logFormat }: FormatOptions) {
    this.#skimmed = Object.values(fields).some(Boolean) ? [] : SKIMMED_FORMATS;
    this.#dictionary = new FieldDictionary(FORMATS, fields);
    this.#json = new JsonReader(this.#dictionary);
    this.#template =
      logFormat === undefined ? undefined : templateReader(logFormat, this.#dictionary);
  }

  read(line: string): LineReading | 'header' {
    this.records.lines++;
    const directive = line[0] === '#' && W3C_DIRECTIVE.exec(line);
    if (directive) {
      if (/fields/i.test(directive[1] as string))
        this.table = w3cTable(directive[2] as string, this.#dictionary);
      return 'header';
    }
    const row = this.table?.read(line);
    if (row) return row === 'other' ? 'header' : this.records.read(row);
    // A log that was emptied while the server held it open starts with NULs.
    const reading = this.#readAlone(line[0] === '\0' ? line.replace(/^\0+/, '') : line.trimStart());
    if (reading !== 'unknown-format') return reading;
    if (!this.table && this.#headersTried++ < LINES_BEFORE_HEADER) {
      this.table = csvTable(line, this.#dictionary);
      if (this.table) return 'header';
    }
    return isRemark(line) ? 'header' : reading;
  }

  /** A line that needs no header. */
  #readAlone(line: string): LineReading {
    const record = this.#template?.(line);
    const told = record && this.records.read(record);
    if (typeof told === 'object') return told;
    const guessed = this.#guess(line);
    return told && guessed === 'unknown-format' ? told : guessed;
  }

  #guess(line: string): LineReading {
    const isJson = line[0] === '{' || JSON_AFTER_WORDS.test(line);
    const reading = isJson ? 'unknown-format' : this.#readText(line);
    if (reading !== 'unknown-format') return reading;
    let record: LogRecord | undefined;
    for (const format of this.#skimmed) record ??= format.skim?.(line);
    record ??= this.#json.read(line);
    if (record) return this.records.read(record);
    const isMessage = SERVER_MESSAGES.some((each) => each.test(line));
    return isMessage && !line.includes('http.log.access') ? 'other' : reading;
  }

  #readText(line: string): LineReading {
    const asCombined = (): LineReading => readCombinedLine(this.#bytes.load(line), 0, line.length);
    const expected = this.expectsCombined && asCombined();
    if (typeof expected === 'object') return expected;
    const formats = this.#textFormats;
    for (const format of formats) {
      const record = format.read?.(line, this.#readJson);
      if (!record) continue;
      if (format !== formats[0]) this.#textFormats = [...new Set([format, ...formats])];
      return this.records.read(record);
    }
    const reading = expected || asCombined();
    if (typeof reading === 'object' && !this.#template) this.expectsCombined = true;
    return reading;
  }
}

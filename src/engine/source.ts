import { cutToBytes, decodeBytes, encodeText } from './bytes.ts';
import { Scanner } from './scanner.ts';

/** Only the whole lines within this many bytes count. */
export const SIZE_LIMIT = 512_000;

/** Why crawlers find fewer rules in a file than its author meant. */
export type FileProblem =
  { kind: 'html' } | { kind: 'utf-16' } | { kind: 'too-large'; firstLostLine: number };

const UTF_16 = /^(?:\udcff\udcfe|\udcfe\udcff|\ufffd\ufffd[\s\S]?\0|\0?[^\0]\0[^\0]\0[^\0]\0)/;
const HTML =
  /^\s*<(?:!doctype|html|head|body|script|meta|title|\?xml|!--|div|h1|pre|br|p\b|link|style)/i;

/** A file's content, and the part of it that crawlers read. */
export class Source {
  readonly text: string;
  #size: number | undefined;
  #counted: string | undefined;
  #lineStarts: number[] | undefined;

  constructor(content: string | Uint8Array) {
    if (typeof content === 'string') {
      this.text = content;
    } else {
      this.text = decodeBytes(content);
      this.#size = content.length;
      if (content.length <= SIZE_LIMIT) this.#counted = this.text;
    }
  }

  get size(): number {
    this.#size ??= encodeText(this.text).length;
    return this.#size;
  }

  /** The text within the size limit. */
  get counted(): string {
    if (this.#counted === undefined) {
      const head = cutToBytes(this.text, SIZE_LIMIT);
      const wholeLines = (): number => Math.max(head.lastIndexOf('\n'), head.lastIndexOf('\r')) + 1;
      this.#counted = head === this.text ? head : head.slice(0, wholeLines());
    }
    return this.#counted;
  }

  /** The text to take rules from. A web page has no group, which spares measuring its size. */
  get ruleText(): string {
    const mayBeCut = this.#counted === undefined && this.text.length * 3 > SIZE_LIMIT;
    if (mayBeCut && !new Scanner(this.text.slice(0, SIZE_LIMIT)).skipToAgentLine()) return '';
    return this.counted;
  }

  /** The number, from 1, of the line that holds an offset of the counted text. */
  lineAt(offset: number): number {
    if (!this.#lineStarts) {
      this.#lineStarts = [];
      for (const scanner = new Scanner(this.counted); scanner.next(); ) {
        this.#lineStarts.push(scanner.start);
      }
    }
    let low = 0;
    let high = this.#lineStarts.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.#lineStarts[middle] as number) <= offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  get problems(): FileProblem[] {
    const { text, counted } = this;
    const problems: FileProblem[] = [];
    if (UTF_16.test(text)) problems.push({ kind: 'utf-16' });
    else if (HTML.test(text)) problems.push({ kind: 'html' });
    if (counted.length < text.length) {
      problems.push({ kind: 'too-large', firstLostLine: this.lineAt(counted.length) + 1 });
    }
    return problems;
  }
}

import { Scanner } from './scanner.ts';

export type LineKind =
  | 'user-agent'
  | 'allow'
  | 'disallow'
  /** Any other `key: value`, Sitemap included. */
  | 'record'
  | 'blank'
  | 'comment'
  /** Text that has no key and value. */
  | 'invalid';

/** One line of a file. Offsets index `robots.text`, and leave out the line ending. */
export interface Line {
  /** From 1. */
  line: number;
  kind: LineKind;
  start: number;
  end: number;
  /** As written; empty where the line has none. */
  key: string;
  /** Without the comment and the blanks around it. */
  value: string;
  valueStart: number;
  hasColon: boolean;
}

function kindWithoutFields(content: string): LineKind {
  const trimmed = content.trim();
  if (!trimmed) return 'blank';
  return trimmed.startsWith('#') ? 'comment' : 'invalid';
}

export function readLines(text: string): Line[] {
  const lines: Line[] = [];
  for (const scanner = new Scanner(text); scanner.next(); ) {
    const { start, end } = scanner;
    const fields = scanner.fields();
    const kind = scanner.kind === 'other' ? 'record' : scanner.kind;
    lines.push({
      line: lines.length + 1,
      kind: fields ? kind : kindWithoutFields(text.slice(start, end)),
      start,
      end,
      key: fields?.key ?? '',
      value: fields?.value ?? '',
      valueStart: fields?.valueStart ?? end,
      hasColon: fields?.hasColon ?? false,
    });
  }
  return lines;
}

// Reads text as YAML, and finds the first thing in it that is no YAML or is unlikely to be meant.
import {
  CST,
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  Lexer,
  parseDocument,
  type Scalar,
  visit,
  type YAMLError,
  type YAMLMap,
} from 'yaml';
import { INVISIBLE } from '../lint/index.ts';
import { formatNumber, shorten } from '../phrases/index.ts';

/** Enough for any list that is used many times. The size that results has a limit of its own. */
export const MOST_ALIASES = 10_000;
const DEEPEST = 100;
/** The parser never stops at an error, and each costs it much. So it gets ever longer openings first. */
const OPENINGS = [16, 64, 256, 1024].map((kibibytes) => kibibytes * 1024);
/** A fault this near to the end of an opening may come from the cut. */
const MARGIN = 4096;
const LONGEST_QUOTE = 1000;

interface Slip {
  offset: number;
  fault: string;
}

const FENCE = /^ {0,3}(?:```|~~~).*$/m;
const QUOTE_HINT = 'A value that starts with * needs quotes.';

function syntaxFault({ code, message }: YAMLError, line: string): string {
  if (code === 'MULTIPLE_DOCS') return 'Remove this ---, which starts a second document.';
  if (code === 'RESOURCE_EXHAUSTION') return 'This is nested too deeply.';
  if (FENCE.test(line)) return 'Remove this line, which is a Markdown fence and not YAML.';
  if (/\[.*\/\{[\w-]+\}/.test(line))
    return `${message}. Within [ ], a path with a {variable} needs quotes.`;
  return invisibleFault(line) ?? `${message}.${code === 'BAD_ALIAS' ? ` ${QUOTE_HINT}` : ''}`;
}

function invisibleFault(text: string): string | undefined {
  const code = text.match(INVISIBLE)?.[0].charCodeAt(0).toString(16).toUpperCase();
  return (
    code &&
    `It holds the invisible character U+${code.padStart(4, '0')}. Retype the line, or quote a value that needs it.`
  );
}

/** Why a key or a value, though it is valid YAML, is unlikely to say what was meant. */
function scalarFault({ value, type }: Scalar): string | undefined {
  if (typeof value !== 'string') return undefined;
  const shown = JSON.stringify(shorten(value, 80));
  if (value.includes('\ufffd')) return `${shown} is not UTF-8. Save the file as UTF-8.`;
  return type?.startsWith('QUOTE') ? undefined : invisibleFault(value);
}

/** As YAML, line for line: with any line ending, and without the fence that a copy from a page has. */
export function plainYaml(given: string): string {
  const text = given.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
  const lines = text.trim().split('\n');
  const isFenced = [lines[0], lines.at(-1)].every((line = '') => FENCE.test(line));
  return isFenced ? text.replace(FENCE, '').replace(FENCE, '') : text;
}

/** Where brackets or aliases go past all reason. The parser would take minutes to find that out. */
function excessIn(text: string): Slip | undefined {
  let [depth, names, offset] = [0, 0, 0];
  let previous = '';
  for (const token of new Lexer().lex(text)) {
    if (token === '[' || token === '{') depth++;
    if (token === ']' || token === '}') depth = Math.max(depth - 1, 0);
    if (depth > DEEPEST) return { offset, fault: `Brackets are nested over ${DEEPEST} deep.` };
    const isName = previous !== CST.SCALAR && /^[&*!%]/.test(token);
    if (isName && ++names > MOST_ALIASES)
      return {
        offset,
        fault: `There are over ${formatNumber(MOST_ALIASES)} anchors, aliases and tags.`,
      };
    // The lexer's own markers are not in the text.
    if (text.startsWith(token, offset)) offset += token.length;
    previous = token;
  }
  return undefined;
}

/** The parser's own check compares each key with every other. */
function repeatedKey({ items }: YAMLMap): Scalar | undefined {
  const seen = new Set<unknown>();
  const keys = items.map(({ key }) => key).filter((key) => isScalar(key));
  return keys.find(({ value }) => seen.size === seen.add(value).size);
}

/** The first fault of a document before the offset `end`. */
function firstSlip(document: Document, text: string, end: number): Slip | undefined {
  const syntax = document.errors.find(({ pos }) => pos[0] < end);
  if (syntax) {
    const fence = text.search(FENCE);
    const offset = fence >= 0 ? fence : syntax.pos[0];
    const line = text.slice(text.lastIndexOf('\n', offset) + 1).split('\n', 1)[0] as string;
    return {
      offset,
      fault: shorten(syntaxFault(syntax, line.slice(0, LONGEST_QUOTE)), LONGEST_QUOTE),
    };
  }
  const anchors = new Set<string | undefined>();
  let slip: Slip | undefined;
  visit(document, (_, node) => {
    if (!isNode(node)) return undefined;
    if (!isAlias(node)) anchors.add(node.anchor);
    const isLoose = isAlias(node) && !anchors.has(node.source);
    const fault = isLoose
      ? `*${node.source} names no anchor. ${QUOTE_HINT}`
      : isScalar(node) && scalarFault(node);
    const twice = isMap(node) && repeatedKey(node);
    if (fault) slip = { offset: node.range?.[0] ?? 0, fault };
    if (twice) slip = { offset: twice.range?.[0] ?? 0, fault: 'Map keys must be unique.' };
    return slip ? visit.BREAK : undefined;
  });
  return slip && slip.offset < end ? slip : undefined;
}

function readUpTo(text: string, length: number): Document | Slip {
  const part = text.slice(0, length);
  const excess = excessIn(part);
  if (excess) return excess;
  const document = parseDocument(part, {
    prettyErrors: false,
    merge: true,
    uniqueKeys: false,
    logLevel: 'error',
  });
  return firstSlip(document, text, length - MARGIN) ?? document;
}

export function readYaml(text: string): Document | Slip {
  for (const length of OPENINGS.filter((each) => each < text.length)) {
    const opening = readUpTo(text, length);
    if ('fault' in opening) return opening;
  }
  return readUpTo(text, Number.POSITIVE_INFINITY);
}

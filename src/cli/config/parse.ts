import { closest, distance } from 'fastest-levenshtein';
import * as v from 'valibot';
import { type Document, isCollection, isMap, isNode, LineCounter, parseDocument } from 'yaml';
import { configSchema, type Settings } from './schema.ts';

type Issue = v.BaseIssue<unknown>;
type Path = (string | number)[];

const MOST_ISSUES = 10;
const KINDS: Record<string, string> = {
  Object: 'keys with values',
  Array: 'a list',
  string: 'text',
  boolean: 'true or false',
};

/** The keys that the schema has at a path. */
function keysAt(path: Path): string[] {
  type Node = { entries?: Record<string, Node>; wrapped?: Node; item?: Node; value?: Node };
  const unwrap = (node?: Node): Node | undefined => (node?.wrapped ? unwrap(node.wrapped) : node);
  let node = configSchema as Node | undefined;
  for (const key of path) node = unwrap(node?.entries?.[key] ?? node?.item ?? node?.value);
  return Object.keys(node?.entries ?? {});
}

function unknownKey(path: Path): string {
  const key = String(path.at(-1));
  const known = keysAt(path.slice(0, -1));
  const nearest = known.length > 0 ? closest(key, known) : '';
  if (nearest && distance(key, nearest) <= Math.max(2, key.length / 3)) {
    return `Unknown key "${key}". Did you mean "${nearest}"?`;
  }
  return `Unknown key "${key}".${known.length > 0 && known.length <= 12 ? ` The keys here are ${known.join(', ')}.` : ''}`;
}

/** Of the ways in which a value fails a union, the one that gets furthest says the most. */
function explain(issue: Issue, above: Path = []): { path: Path; text: string } {
  const path = [...above, ...(issue.path ?? []).map(({ key }) => key as string | number)];
  const inner = issue.issues?.find((each) => each.path) ?? issue.issues?.[0];
  if (inner) return explain(inner, path);
  const { expected, received, message } = issue;
  if (expected === 'never') return { path, text: unknownKey(path) };
  if (received === 'undefined') return { path, text: `"${path.at(-1)}" is missing.` };
  if (!message.startsWith('Invalid type')) return { path, text: message };
  const found = received === 'null' ? 'nothing' : (KINDS[received] ?? received);
  const wanted =
    KINDS[expected ?? ''] ?? `one of ${expected?.replace(/[()"]/g, '').replaceAll(' |', ',')}`;
  return { path, text: `Expected ${wanted}, but found ${found}.` };
}

/** Where the last key of a path stands, or else the nearest thing around it. */
function offsetOf(document: Document, path: Path): number {
  if (path.length === 0) return 0;
  const above = path.slice(0, -1);
  const parent = document.getIn(above, true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => String(key) === String(path.at(-1)))?.key
    : isCollection(parent) && parent.get(path.at(-1), true);
  return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(document, above);
}

const QUOTE_HINT = ' A value that starts with * needs quotes.';

/** Reads the text of a robotwise.yaml. Each line of its error names a place and a fault. */
export function parseConfig(text: string, name: string): Settings {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, {
    lineCounter,
    prettyErrors: false,
    merge: true,
    logLevel: 'error',
  });
  const place = (offset: number): string => `${name}:${lineCounter.linePos(offset).line}`;
  const [syntax] = document.errors;
  if (syntax) {
    throw new Error(
      `${place(syntax.pos[0])}: ${syntax.message}.${syntax.code === 'BAD_ALIAS' ? QUOTE_HINT : ''}`,
    );
  }
  let data: unknown;
  try {
    data = document.toJS() ?? {};
  } catch (cause) {
    throw new Error(`${name}: ${(cause as Error).message}.${QUOTE_HINT}`, { cause });
  }
  const result = v.safeParse(configSchema, data);
  if (result.success) return result.output;
  const faults = result.issues.slice(0, MOST_ISSUES).map((issue) => {
    const { path, text: fault } = explain(issue);
    const where = path
      .map((key) => (typeof key === 'number' ? `[${key}]` : `.${key}`))
      .join('')
      .slice(1);
    return `${place(offsetOf(document, path))}: ${where && `${where}: `}${fault}`;
  });
  throw new Error(faults.join('\n'));
}

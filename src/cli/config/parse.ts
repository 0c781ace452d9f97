import * as v from 'valibot';
import { type Document, isCollection, isMap, isNode, LineCounter, parseDocument } from 'yaml';
import { faultsOf, type Path } from '../../generate/validation.ts';
import { configSchema, type Settings } from './schema.ts';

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
  const faults = faultsOf(configSchema, result.issues).map(
    ({ path, text: fault }) => `${place(offsetOf(document, path))}: ${fault}`,
  );
  throw new Error(faults.join('\n'));
}

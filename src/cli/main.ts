#!/usr/bin/env node
// Starts program.ts. Compiling is a third of a short command's time, so the build saves what V8
// compiled (scripts/precompile.ts), and this loads the command's files with that in hand.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

const SOURCES = join(__dirname, '../command');
/** Only the Node that saved compiled code can use it. Any other finds none, and compiles as usual. */
const COMPILED = join(SOURCES, `${process.version}-${process.platform}-${process.arch}`);

interface Chunk {
  source: Buffer;
  script: Script;
  exports: object;
}

const chunks = new Map<string, Chunk>();

/** A saved file starts with its source, because V8 would not notice an edit that keeps the length. */
function compiledCode(name: string, source: Buffer): Buffer | undefined {
  const path = join(COMPILED, name);
  const saved = existsSync(path) ? readFileSync(path) : undefined;
  return saved?.subarray(0, source.length).equals(source)
    ? saved.subarray(source.length)
    : undefined;
}

function run(name: string): Chunk {
  const filename = join(SOURCES, name);
  const source = readFileSync(filename);
  const script = new Script(`(function (exports, require, __filename) {${source}\n})`, {
    filename,
    cachedData: compiledCode(`${name}.bin`, source),
  });
  const chunk = { source, script, exports: {} };
  // Known before it runs, since two files may need each other.
  chunks.set(name, chunk);
  try {
    script.runInThisContext()(chunk.exports, load, filename);
  } catch (error) {
    chunks.delete(name);
    throw error;
  }
  return chunk;
}

/** The `require` of the command's own files. */
function load(name: string): unknown {
  return name.startsWith('./') ? (chunks.get(name) ?? run(name)).exports : require(name);
}

/** Saves all that has been compiled so far. Only the build calls it. */
export function saveCompiled(): void {
  mkdirSync(COMPILED, { recursive: true });
  for (const [name, { source, script }] of chunks)
    writeFileSync(
      join(COMPILED, `${name}.bin`),
      Buffer.concat([source, script.createCachedData()]),
    );
}

load('./program.cjs');

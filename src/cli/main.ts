#!/usr/bin/env node
// Starts program.ts. Compiling is a third of a short command's time, so the build saves what V8
// compiled (scripts/precompile.ts), and this loads the command's files with that in hand.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';

const SOURCES = join(__dirname, '../command');
/** Only the Node that saved compiled code can use it. Any other finds none, and compiles as usual. */
const COMPILED = join(SOURCES, `${process.version}-${process.platform}-${process.arch}`);

interface Chunk {
  saved: string;
  script: Script;
  exports: object;
}

const chunks = new Map<string, Chunk>();

/** Named for the source's checksum, because V8 would not notice an edit that keeps the length. */
function savedPath(source: Buffer): string {
  return join(COMPILED, `${crc32(source)}.bin`);
}

function run(name: string): Chunk {
  const filename = join(SOURCES, name);
  const source = readFileSync(filename);
  const saved = savedPath(source);
  const script = new Script(`(function (exports, require, __filename) {${source}\n})`, {
    filename,
    cachedData: existsSync(saved) ? readFileSync(saved) : undefined,
  });
  const chunk = { saved, script, exports: {} };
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
  for (const { saved, script } of chunks.values()) writeFileSync(saved, script.createCachedData());
}

load('./program.cjs');

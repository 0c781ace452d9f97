import { parse, type Robots } from '../engine/index.ts';
import { problemSentence } from '../wording/verdicts.ts';
import { inputName, readChunks } from './input.ts';
import { notice } from './output.ts';

/** Far past the 500 KiB that crawlers read, so that an over-long file still gets its report. */
const LARGEST_FILE = 64 * 1024 * 1024;

export interface LoadedSource {
  /** What to call it in a report. */
  name: string;
  robots: Robots;
}

export interface SourceOptions {
  /** For a command whose own report says that a file is HTML, UTF-16 or too large. */
  reportsProblems?: boolean;
}

async function readFile(path: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of readChunks(path)) {
    size += chunk.length;
    if (size > LARGEST_FILE)
      throw new Error(`${inputName(path)} is over 64 MiB, far too large for a robots.txt file.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Reads a SOURCE, and gives notice of anything that keeps crawlers from reading it as meant. */
export async function readSource(
  source: string,
  options: SourceOptions = {},
): Promise<LoadedSource> {
  const name = inputName(source);
  const robots = parse(await readFile(source));
  if (!options.reportsProblems) {
    for (const problem of robots.problems) notice(`${name}: ${problemSentence(problem)}`);
  }
  return { name, robots };
}

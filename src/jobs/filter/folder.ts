// An output folder has a file for each input. Its hidden folder holds the job's settings, and for
// each output a note of its source and a receipt, which is written last.

import { hash } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { mkdir, readFile, rename, rm, stat } from 'node:fs/promises';
import { dirname, join, relative, sep } from 'node:path';
import { filesUnder, stampOf } from '../../io/archive/index.ts';
import {
  fileError,
  readChunks,
  replaceFile,
  unlessMissing,
  unpackedData,
  withLock,
} from '../../io/files/index.ts';
import { FilterError } from './errors.ts';
import { asJsonLines, realPath } from './inputs.ts';
import { parsedOrUndefined } from './json-rows.ts';
import type { FilterRun } from './run.ts';
import type { RowCounts } from './summary.ts';

/** One input and its output. Plain JSON with absolute paths, for workers on other machines. */
export interface Assignment {
  input: string;
  size: number;
  modified: number;
  changed: number;
  folder: string;
  /** The output's path within the folder. */
  name: string;
  wantsDropped: boolean;
  /** If the input is Parquet, so is the output. Otherwise that is JSON Lines. */
  writesParquet: boolean;
}

export interface Receipt extends Pick<Assignment, 'input' | 'size' | 'modified' | 'changed'> {
  /** Undefined until the output is in place. */
  done?: { outputSize: number; counts: RowCounts };
}

/** What an output was made from. It is apart from the receipt, whose counts may be large. */
export interface OutputSource extends Pick<Assignment, 'input' | 'name'> {
  /** See `openingDigest`. */
  opening: string;
}

const STATE = '.robotwise';
/** It goes up when the same settings may keep other rows. An earlier version's outputs are then made again. */
const VERSION = 3;
const OPENING_SIZE = 64 * 1024;
export const SOURCE = '.source';

export function statePath(
  { folder, name }: Pick<Assignment, 'folder' | 'name'>,
  ending: string,
): string {
  return join(folder, STATE, hash('sha256', name).slice(0, 24) + ending);
}

export function droppedPath(assignment: Assignment): string {
  return statePath(assignment, '.dropped.jsonl');
}

/** Whether a path is an output in the folder, or a part of its state. */
export function belongsTo(folder: string, path: string): boolean {
  const name = relative(realPath(folder), realPath(path));
  const isOutput = existsSync(path) && existsSync(statePath({ folder, name }, '.json'));
  return isOutput || name.startsWith(STATE + sep);
}

/** A hash of an input's first rows, by which it is known under another name or packing. */
export async function openingDigest(input: string): Promise<string> {
  let opening = Buffer.alloc(0);
  try {
    for await (const bytes of unpackedData(input, readChunks(input))) {
      opening = Buffer.concat([opening, bytes]);
      if (opening.length >= OPENING_SIZE) break;
    }
  } catch {
    // Filtering it says what is wrong.
  }
  return hash('sha256', opening.subarray(0, OPENING_SIZE));
}

async function readJson<Value>(path: string): Promise<Value | undefined> {
  return parsedOrUndefined((await readFile(path, 'utf8').catch(unlessMissing)) ?? '') as Value;
}

export async function makeFolder(path: string): Promise<void> {
  await mkdir(path, { recursive: true }).catch((cause) => {
    throw fileError('write', path, cause);
  });
}

/** Takes an output out of the dataset, and loses nothing. */
async function setAside(folder: string, name: string): Promise<string> {
  let path = join(folder, STATE, 'replaced', name);
  while (existsSync(path)) path += '.1';
  await makeFolder(dirname(path));
  await rename(join(folder, name), path);
  return path;
}

/** Whether a later version would read the stored setting so: it may find more names in the same words. */
function isKeptIn(stored: unknown, own: unknown): boolean {
  if (!Array.isArray(stored) || !Array.isArray(own)) return stored === own;
  return stored.every((old) => own.some((each) => (each.name ?? each) === (old.name ?? old)));
}

/**
 * Begins a folder, or throws if it was begun with settings that could keep other rows. `all` has the
 * assignments of every shard. Gives the outputs of an earlier version that were set aside.
 */
export async function claimFolder(
  folder: string,
  { settings, archive, paths }: FilterRun,
  all: readonly Assignment[],
): Promise<string[]> {
  const path = join(folder, STATE, 'settings.json');
  const stamp = stampOf(paths);
  const stored = await readJson<Record<string, unknown>>(path);
  const isEarlier = Number(stored?.version) < VERSION;
  const isSameArchive = stored?.stamp === stamp;
  const own: Record<string, unknown> = {
    version: VERSION,
    ...settings,
    archive: isSameArchive ? stored.archive : await archive.digest(),
  };
  const changed = isEarlier
    ? Object.keys(settings).filter((key) =>
        // An option that the earlier version lacked was not set.
        stored && key in stored ? !isKeptIn(stored[key], own[key]) : own[key],
      )
    : Object.keys(own).filter((key) => JSON.stringify(own[key]) !== JSON.stringify(stored?.[key]));
  if (existsSync(path) && changed.length > 0)
    throw new FilterError('other-settings', { folder, settings: changed });
  const outputs = (isEarlier ? filesUnder([folder]) : [])
    .filter((file) => belongsTo(folder, file.path))
    .map((file) => relative(folder, file.path));
  const names = new Set(all.flatMap(({ name }) => [name, asJsonLines(name)]));
  const lacking = outputs.filter((name) => !names.has(name));
  if (lacking.length > 0) throw new FilterError('earlier-version', { folder, outputs: lacking });
  const moved: string[] = [];
  for (const name of outputs) moved.push(await setAside(folder, name));
  if (!isSameArchive) await replaceFile(path, `${JSON.stringify({ ...own, stamp }, null, 2)}\n`);
  return moved;
}

/** Does work on a folder's state that no other run may do at once. */
export async function withFolder<Value>(
  folder: string,
  work: () => Promise<Value>,
): Promise<Value> {
  await makeFolder(join(folder, STATE));
  return withLock(join(folder, STATE, 'settings.json'), work, { wait: true });
}

/** Sets aside the outputs whose inputs now have another name, and lists the others that are not of `all`. */
export async function settleOtherOutputs(
  folder: string,
  all: readonly Assignment[],
): Promise<{ setAside: string[]; others: string[] }> {
  const own = new Set(all.map(({ name }) => statePath({ folder, name }, SOURCE)));
  const inputs = new Set(all.map(({ input }) => input));
  const found = { setAside: [] as string[], others: [] as string[] };
  let openings: Set<string> | undefined;
  const isRenamed = async ({ input, opening }: OutputSource): Promise<boolean> => {
    if (existsSync(input)) return inputs.has(input);
    if (!openings) {
      openings = new Set();
      for (const each of inputs) openings.add(await openingDigest(each));
    }
    return openings.has(opening);
  };
  for (const entry of readdirSync(join(folder, STATE))) {
    const path = join(folder, STATE, entry);
    const source = entry.endsWith(SOURCE) && !own.has(path) && (await readJson<OutputSource>(path));
    if (!source || !existsSync(join(folder, source.name))) continue;
    if (await isRenamed(source)) {
      found.setAside.push(await setAside(folder, source.name));
      await rm(path);
    } else found.others.push(join(folder, source.name));
  }
  return found;
}

/** The counts of an input that is done. Throws if its output's name is taken by other data. */
export async function countsIfDone(assignment: Assignment): Promise<RowCounts | undefined> {
  const { input, size, modified, changed, folder, name, wantsDropped } = assignment;
  const path = join(folder, name);
  const output = await stat(path).catch(unlessMissing);
  if (!output) return undefined;
  const receipt = await readJson<Receipt>(statePath(assignment, '.json'));
  const isSame = receipt?.size === size && receipt.modified === modified;
  const isTwin = isSame && receipt.input !== input && existsSync(receipt.input);
  if (isTwin || (!isSame && receipt?.input !== input))
    throw new FilterError('output-taken', { path });
  const isWhole = receipt.done?.outputSize === output.size;
  const hasAll = isWhole && (!wantsDropped || existsSync(droppedPath(assignment)));
  // An edit may keep the size and the date.
  const isEdited = receipt.input === input && receipt.changed !== changed;
  return isSame && hasAll && !isEdited ? receipt.done?.counts : undefined;
}

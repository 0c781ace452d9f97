import { statSync } from 'node:fs';
import { basename, resolve, sep } from 'node:path';
import {
  type Archive,
  type ArchiveOptions,
  filesUnder,
  isArchive,
  isIndexFolder,
  isSavedTdmrep,
  openArchive,
} from '../../io/archive/index.ts';
import { fileError, kindByName } from '../../io/files/index.ts';
import { SurveyError } from './errors.ts';
import { isSurveyOutput } from './saved-rows.ts';

export interface StoredInput {
  /** A folder of saved files, or an archive, which the caller closes. */
  source: string | Archive;
  sites: Iterable<string>;
  /** The number of sites, or more. */
  size: number;
  skipped: readonly string[];
}

const ABOUT_THE_FOLDER = /^(?:readme|licen[sc]e)(?:\.(?:md|txt|rst))?$/i;

/** Undefined for a folder that holds an archive's files. */
async function savedFiles(
  folder: string,
  output: string | undefined,
): Promise<StoredInput | undefined> {
  const [source, own] = [resolve(folder), output && resolve(output)];
  const [sites, skipped]: [string[], string[]] = [[], []];
  for (const { path } of filesUnder([source], skipped)) {
    if (path === own || isSavedTdmrep(path)) continue;
    if (ABOUT_THE_FOLDER.test(basename(path))) skipped.push(path);
    else if (!kindByName(path)) sites.push(path.slice(source.length + 1).replaceAll(sep, '/'));
    else if (!(await isSurveyOutput(path))) return undefined;
  }
  return { source, sites, size: sites.length, skipped };
}

/** Opens a folder of saved files, whose sites are named by path, or archives, whose sites are origins. */
export async function openStored(
  paths: readonly string[],
  {
    isDated,
    output,
    ...opening
  }: ArchiveOptions & { isDated: boolean; output: string | undefined },
): Promise<StoredInput> {
  for (const name of paths) {
    let isFolder: boolean;
    try {
      isFolder = statSync(name).isDirectory();
    } catch (cause) {
      throw fileError('read', name, cause);
    }
    if (!isFolder && (await isSurveyOutput(name))) throw new SurveyError('is-output', { name });
    if (!(await isArchive(name))) throw new SurveyError('not-stored-files', { name });
    const mayBePlain = isFolder && paths.length === 1 && !isDated && !isIndexFolder(name);
    const saved = mayBePlain && (await savedFiles(name, output));
    if (saved) return saved;
  }
  const archive = await openArchive(paths, opening);
  return {
    source: archive,
    sites: archive.origins(),
    size: archive.records,
    skipped: archive.skipped,
  };
}

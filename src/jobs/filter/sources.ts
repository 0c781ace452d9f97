// Which stored files decide for the rows of a site.

import { standsForTraining } from '../../core/judge/index.ts';
import { type Archive, type StoredFile, TDMREP_PATH, twinsOf } from '../../io/archive/index.ts';
import type { FilterSettings } from './options.ts';
import type { UnknownReason } from './summary.ts';

export interface UnknownSite {
  reason: UnknownReason;
  detail: string | null;
}

export interface DecidingFile {
  file: StoredFile;
  /** Its address, unless it is the site's own robots.txt. */
  source: string | undefined;
}

export interface SiteFiles {
  /** A row must pass them all. */
  files: DecidingFile[];
  /** Where the site's own rules are not known. */
  unknown: UnknownSite | undefined;
  /** The same files decide for every time from this one on, up to the one that was asked for. */
  since: number;
}

const ROBOTS_PATH = '/robots.txt';

/** The place of the crawler that a tdmrep.json speaks to; -1 unless the job is about AI training. */
export function trainingCrawler({ agents, uses }: FilterSettings): number {
  return uses.includes('ai-train') ? 0 : agents.findIndex(standsForTraining);
}

/** Gives a function that finds an origin's files at a time. */
export function siteFileFinder(
  archive: Archive,
  settings: FilterSettings,
): (origin: string, time: number, isEver: boolean) => Promise<SiteFiles> {
  const readsTdmrep = trainingCrawler(settings) >= 0 && archive.hasTdmrep();
  return async (origin, time, isEver) => {
    const own = await archive.inForce(origin, ROBOTS_PATH, time, isEver);
    const files = own.files.map((file): DecidingFile => ({ file, source: undefined }));
    const found: SiteFiles = { files, unknown: undefined, since: own.since };
    if (files.length === 0) {
      const reason = own.failure ? 'unreachable' : URL.parse(origin) ? 'absent' : 'bad-url';
      found.unknown = { reason, detail: own.failure };
      if (settings.unknown === 'drop') return found;
    } else if (!readsTdmrep) return found;
    const twins = found.unknown ? twinsOf(origin) : [];
    const add = async (site: string, path: string): Promise<boolean> => {
      const more = await archive.inForce(site, path, time, isEver);
      found.since = Math.max(found.since, more.since);
      for (const file of more.files) if (file.name) files.push({ file, source: site + path });
      return more.files.length > 0;
    };
    for (const twin of twins) await add(twin, ROBOTS_PATH);
    if (!readsTdmrep) return found;
    // A reservation is about the content, which is the same under the host's other scheme.
    if (!(await add(origin, TDMREP_PATH)) && !found.unknown)
      await add(twinsOf(origin)[0] as string, TDMREP_PATH);
    for (const twin of twins) await add(twin, TDMREP_PATH);
    return found;
  };
}

import type { RobotsVersion, TallyOptions } from '../../core/logs/index.ts';
import { A_FUNCTION, A_SIGNAL, A_STRING, checkOptions } from '../../core/options/index.ts';
import type { Archive, ArchiveOptions } from '../../io/archive/index.ts';
import { SourceError } from '../../io/source/index.ts';

export interface ArchivedRobotsOptions {
  /** May be left out where the archive holds one host. */
  site?: string | undefined;
  /** Where a large archive keeps its index. */
  index?: string | undefined;
  /** Called while the archive is indexed. */
  onIndexing?: ArchiveOptions['onProgress'];
  signal?: AbortSignal | undefined;
}

export interface ArchivedRobots {
  origin: string;
  /** For the option of that name: the versions, or the one file of an archive that has no dates. */
  robots: TallyOptions['robots'];
  /** How many of the archive's records could not be read. */
  damaged: number;
  /** Its files from which no answer was read. */
  skipped: string[];
}

/** Logs seldom tell http from https, so those are one site here. */
function onlyHost(archive: Archive, source: string): string {
  const hosts = new Set<string>();
  for (const origin of archive.origins()) {
    if (hosts.add(origin.replace(/^\w+:\/\//, '')).size > 1)
      throw new SourceError('which-site', { source, examples: [...hosts] });
  }
  const [only] = hosts;
  if (only) return only;
  throw new SourceError('empty-archive', { source });
}

/**
 * Every version of one site's robots.txt in an archive. While a site gave no answer, crawlers kept
 * the file that they had, so that is no version. Rejects with a SourceError where there is none.
 */
export async function archivedRobots(
  source: string,
  options: ArchivedRobotsOptions = {},
): Promise<ArchivedRobots> {
  checkOptions(options, {
    site: A_STRING,
    index: A_STRING,
    onIndexing: A_FUNCTION,
    signal: A_SIGNAL,
  });
  const { openArchive } = await import('../../io/archive/index.ts');
  const { index, onIndexing, signal } = options;
  const archive = await openArchive(source, { index, onProgress: onIndexing, signal });
  try {
    const site = options.site ?? onlyHost(archive, source);
    for (const origin of site.includes('://') ? [site] : [`https://${site}`, `http://${site}`]) {
      const answers = (await archive.versions(origin)).filter(({ robots }) => robots);
      const last = answers.at(-1);
      if (!last?.robots) continue;
      const versions = answers.map(({ time, robots }) => ({ from: time ?? new Date(0), robots }));
      const robots = last.time ? (versions as RobotsVersion[]) : last.robots;
      return { origin: last.origin, robots, damaged: archive.damaged, skipped: archive.skipped };
    }
    throw new SourceError('absent', { source, site, at: null });
  } finally {
    await archive.close();
  }
}

import type { TallyOptions } from '../../core/logs/index.ts';
import { isArchiveSource } from '../../io/source/index.ts';
import { archivedRobots } from '../../jobs/logs/index.ts';
import { noticeDamage, readSource, showIndexing } from '../source.ts';
import type { LogFlags } from './options.ts';

/** The file that `--robots` names, or all its versions in an archive. */
export async function readRules(
  options: LogFlags,
): Promise<{ name: string; robots: TallyOptions['robots'] }> {
  const { robots: name, host = [] } = options;
  if (!(await isArchiveSource(name))) return readSource(name, options);
  const site = options.site ?? (host.length === 1 ? host[0] : undefined);
  const { robots, damaged, skipped } = await archivedRobots(name, {
    site,
    index: options.index,
    onIndexing: showIndexing,
  });
  noticeDamage(damaged, skipped);
  return { name, robots };
}

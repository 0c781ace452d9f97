import { findCrawler } from '../../core/crawlers/index.ts';
import type { Reason } from './reasons.ts';

/** Why no rule keeps a crawler from fetching anything, if the registry knows of a reason. */
export function exemptionOf(name: string): Reason | undefined {
  const crawler = findCrawler(name);
  if (crawler?.retired) return { code: 'retired', data: {} };
  if (crawler?.controlOnly) return { code: 'control-only', data: {} };
  return crawler?.obeysRobots === 'no' ? { code: 'ignores-rules', data: {} } : undefined;
}

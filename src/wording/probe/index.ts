import { count, list } from '../../core/phrases/index.ts';
import type { ProbeResult } from '../../jobs/probe/index.ts';
import { findingBlock } from '../lint/index.ts';
import { type Block, paragraph, section } from '../report/index.ts';

const ONLY_SUSPECTS =
  'A probe only suspects: a firewall may rightly refuse a forged name, and let the real crawler in. Access logs prove it, and a CDN keeps its own.';
const NO_PROOF =
  'A firewall that goes by address can still refuse the real crawlers. Access logs show that.';

/** What to add to an audit's first line; empty where the probe suspects nothing. */
export function probeSentence({ findings }: ProbeResult): string {
  const agents = new Set(findings.flatMap(({ data }) => data.agents));
  return agents.size > 0
    ? `The server may treat ${list([...agents], 3)} differently from a browser.`
    : '';
}

export function probeBlocks(probe: ProbeResult): Block[] {
  const { urls, agents, findings, complete } = probe;
  const asked = `robots.txt and ${count(urls.length - 1, 'page')}, as a browser and as ${count(agents.length, 'crawler')}`;
  const outcome = complete
    ? `No difference was found in ${asked}. ${NO_PROOF}`
    : findings.length > 0
      ? 'The probe is not complete.'
      : 'The probe stopped at the limit of requests or time.';
  return section(
    'The probe: what the server sends to crawlers',
    ...findings.map(findingBlock),
    paragraph(probeSentence(probe) ? `Asked for ${asked}. ${ONLY_SUSPECTS}` : outcome),
  );
}

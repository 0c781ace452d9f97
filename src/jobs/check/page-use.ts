import type { AgentOrProduct } from '../../core/crawlers/index.ts';
import { originOf } from '../../core/engine/index.ts';
import { pageSignals } from '../../core/page-products/index.ts';
import { usage } from '../../core/page-usage/index.ts';
import { accessOfProduct, type ProductAccess } from '../../core/products/index.ts';
import type { Use } from '../../core/usage/index.ts';
import { GateError } from '../../io/gate/index.ts';
import { FetchError, type Zone } from '../../io/http/index.ts';
import type { LiveSites } from './live.ts';
import type { CheckAnswer } from './types.ts';

/** The gate keeps to its own limit for each site. */
const PAGES_AT_ONCE = 16;

function addPage(answer: CheckAnswer, product: ProductAccess): void {
  const { status, cause } = product.search;
  Object.assign(answer, { product, page: { read: true, failure: null } });
  if (answer.allowed && status === 'blocked')
    Object.assign(answer, {
      allowed: false,
      reason: 'page-directive',
      line: null,
      pattern: cause?.text,
    });
}

/** `answers` are those of one URL, in the order of `agents`. */
async function readPage(
  live: LiveSites,
  agents: readonly AgentOrProduct[],
  use: Use | undefined,
  answers: CheckAnswer[],
  namedBy: Zone | undefined,
): Promise<void> {
  const url = answers.find(({ allowed }) => allowed)?.url;
  if (url === undefined) return;
  try {
    const {
      url: last,
      headers,
      html,
      tdmrep,
    } = await live.gate.usageSources(url, {
      namedBy,
      gated: live.mustObey,
    });
    // After a redirect the content is the target's, and so are the preferences for it.
    const { robots } = await live.rules(originOf(last), namedBy);
    const asked = await live.rules(originOf(url), namedBy);
    for (const [index, answer] of answers.entries()) {
      const agent = agents[index] as AgentOrProduct;
      if (agent.product) {
        const { dialect } = agent;
        const page = pageSignals({ url, robots: asked.robots, headers, html, tdmrep, dialect });
        addPage(answer, accessOfProduct(asked.robots, agent.product, { url, page, dialect }));
      }
      if (!use) continue;
      const found = usage({
        url: last,
        agent,
        robots: robots ?? undefined,
        headers,
        html,
        tdmrep,
      });
      // A refusal for the URL as it was asked still stands.
      const stated =
        answer.usage?.verdict === 'no' && found[use].verdict !== 'no' ? answer.usage : found[use];
      answer.usage = { ...stated, use, readPage: true, failure: null };
    }
  } catch (error) {
    if (!(error instanceof GateError || error instanceof FetchError)) throw error;
    for (const [index, answer] of answers.entries()) {
      const { usage, page, product } = answer;
      if (page) page.failure = error.message;
      if (product && answer.allowed && agents[index]?.product?.search.directives.length) {
        Object.assign(answer, { allowed: null, reason: 'page-unread', line: null, pattern: null });
        product.search.status = 'unknown';
      }
      if (usage)
        Object.assign(usage, {
          verdict: usage.verdict === 'no' ? 'no' : 'unknown',
          failure: error.message,
        });
    }
  }
}

/** The same answers, with what each page's own headers and tags and its site's TDMRep say. */
export async function* withPageUse(
  live: LiveSites,
  agents: readonly AgentOrProduct[],
  use: Use | undefined,
  answers: CheckAnswer[],
  namedBy: Zone | undefined,
): AsyncGenerator<CheckAnswer[]> {
  const byUrl = Array.from({ length: answers.length / agents.length }, (_, index) =>
    answers.slice(index * agents.length, (index + 1) * agents.length),
  );
  while (byUrl.length > 0) {
    const some = byUrl.splice(0, PAGES_AT_ONCE);
    await Promise.all(some.map((each) => readPage(live, agents, use, each, namedBy)));
    yield some.flat();
  }
}

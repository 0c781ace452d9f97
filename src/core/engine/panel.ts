import { type Agent, type Dialect, resolveEngineAgent } from '../crawlers/index.ts';
import { readsAlike } from './characters.ts';
import { type Decision, decisionOf } from './explanation.ts';
import { chosenDialect, Robots } from './robots.ts';
import { blocks, countRules, type Rules, readRules } from './rules.ts';
import { isExempt, type Search, startSearch } from './search.ts';
import { selectGroups } from './selection.ts';
import type { Source } from './source.ts';

/** Crawlers that obey the same groups in the same dialect, and so need one check between them. */
interface Class {
  /** The place of its first crawler. */
  first: number;
  dialect: Dialect;
  hasGroup: boolean;
  rules: Rules;
}

/** What one file means for several crawlers, with the work that they have in common done once. */
export class Panel {
  /** How many rules it holds, which tells a cache what it may grow to. */
  readonly ruleCount: number = 0;
  readonly #origin: string | undefined;
  readonly #source: Source;
  readonly #classes: Class[];
  readonly #classOfAgent: Class[];

  constructor(robots: Robots, agents: readonly Agent[], forAll?: Dialect) {
    const chosen = chosenDialect({ dialect: forAll });
    const source = Robots.sourceOf(robots);
    const text = source.ruleText;
    const outline = source.outline();
    const classes = new Map<string, Class>();
    this.#classOfAgent = agents.map((input, first) => {
      const agent = resolveEngineAgent(input);
      const dialect = chosen ?? agent.dialect;
      const { groups } = selectGroups(text, outline, agent.tokens, dialect);
      const key = dialect + groups;
      const known = classes.get(key) ?? {
        first,
        dialect,
        hasGroup: groups.length > 0,
        rules: readRules(text, outline, groups, dialect),
      };
      classes.set(key, known);
      return known;
    });
    this.#classes = [...classes.values()];
    for (const { rules } of this.#classes) this.ruleCount += countRules(rules);
    this.#origin = robots.origin;
    this.#source = source;
  }

  /** The place of the first crawler that may not fetch a URL; -1 if all may. Throws as `isAllowed` does. */
  firstBlocked(url: string | URL): number {
    const classes = this.#classes;
    let search: Search | undefined;
    let searchDialect: Dialect | undefined;
    for (let index = 0; index < classes.length; index++) {
      const { first, dialect, rules } = classes[index] as Class;
      const isReusable =
        dialect === searchDialect || (search?.url === url && readsAlike(search.summary));
      if (search && isReusable) search.winner = undefined;
      else {
        search = startSearch(url, this.#origin, dialect);
        searchDialect = dialect;
      }
      if (blocks(rules, search) && !isExempt(search, dialect)) return first;
    }
    return -1;
  }

  /** The verdict of the crawler at a place, with its reason and deciding rule. */
  decide(url: string | URL, place: number): Decision {
    const { dialect, hasGroup, rules } = this.#classOfAgent[place] as Class;
    const search = startSearch(url, this.#origin, dialect);
    const exempt = isExempt(search, dialect);
    if (!exempt) blocks(rules, search, true);
    return decisionOf(search.winner, this.#source, hasGroup, exempt);
  }
}

export {
  type AccessLevel,
  access,
  accessByCrawler,
  accessUnder,
  type CrawlerAccess,
  type SiteAccess,
} from './access.ts';
export { CRAWLER_OPTIONS, requireFile } from './arguments.ts';
export { Budget, UndecidedError } from './budget.ts';
export type { Expectation } from './claims.ts';
export { compareRules, type Effect, type Transition, transitions } from './compare-rules.ts';
export {
  audienceFor,
  audiencesOf,
  type CrawlerClass,
  type CrawlerOptions,
  classesAcross,
  crawlerClasses,
  meantCrawlers,
  REGISTERED,
} from './crawler-classes.ts';
export {
  type DeadReason,
  type DeadRule,
  type DeadRules,
  deadRules,
  deadRulesAmong,
} from './dead-rules.ts';
export {
  type Change,
  type DelayChange,
  type Diff,
  type DiffOptions,
  diff,
  type Flip,
  flipFinder,
  type PreferenceChange,
} from './diff.ts';
export { checkExpectations, type ExpectationOptions, type Outcome } from './expectations.ts';
export { exampleFor, findUrl, inside, outside, sampleUrls, type UrlQuery } from './find-url.ts';
export { obeyedRules, ruleSetOf } from './group-rules.ts';
export {
  countOverlaps,
  noOverlaps,
  type Overlap,
  type OverlapCount,
  type OverlapCounts,
  type OverlapKind,
  type OverlapOptions,
  overlapKind,
  overlaps,
  overlapsInFile,
  visitObeyedPairs,
} from './overlaps.ts';
export { type PathNode, type PathRule, type PathTree, pathTree } from './path-tree.ts';
export { delayFor, type ListChange, type Pace, type SettingChange } from './record-diff.ts';
export type { RulePair } from './rule-pairs.ts';
export { patternsOf, RuleSet, shapesOfRule } from './rule-set.ts';
export { coversEverything, EVERY_URL, GAP, intersect, type Shape, shapesOf } from './shape.ts';
export {
  applyEdits,
  insertAfter,
  insertBefore,
  lineEnding,
  removeLine,
  replaceValue,
  type TextEdit,
} from './text-edits.ts';
export { type Condition, findWitness, urlSearch, type Witness } from './witness.ts';

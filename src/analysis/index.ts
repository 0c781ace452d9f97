export type { CrawlerClass, CrawlerOptions } from './crawler-classes.ts';
export { crawlerClasses } from './crawler-classes.ts';
export type { DeadReason, DeadRule, DeadRules } from './dead-rules.ts';
export { deadRules } from './dead-rules.ts';
export type { Change, DelayChange, Diff, DiffOptions, Effect } from './diff.ts';
export { diff } from './diff.ts';
export type { Expectation, ExpectationOptions, Outcome } from './expectations.ts';
export { checkExpectations } from './expectations.ts';
export type { UrlQuery } from './find-url.ts';
export { exampleFor, findUrl } from './find-url.ts';
export * from './lint/index.ts';
export type { Overlap, OverlapKind, OverlapOptions, RulePair } from './overlaps.ts';
export {
  overlapKind,
  overlaps,
  overlapsInFile,
  UndecidedError,
} from './overlaps.ts';
export type { TextEdit } from './text-edits.ts';
export { applyEdits } from './text-edits.ts';
export type { Witness } from './witness.ts';

export type { Fixed } from './fix-all.ts';
export { fixAll } from './fix-all.ts';
export type { Finding, LintOptions, RuleSetting } from './lint.ts';
export { lint } from './lint.ts';
export type { Fix, Severity } from './rule.ts';
export type { LintCode } from './rules.ts';
export { LINT_CODES, LINT_RULES } from './rules.ts';

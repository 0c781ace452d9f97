export { CodedError } from './coded-error.ts';
export { crawlerSetText } from './crawler-sets.ts';
export { didYouMean, nearestWord } from './nearest.ts';
export { partition } from './partition.ts';
export {
  type ContentProblem,
  isUnmarkedUtf16,
  packingOf,
  problemSentence,
  problemsOf,
  startsAsBinary,
  UNMARKED_UTF_16,
} from './problems.ts';
export {
  agentText,
  BLOCKING_CAVEAT,
  LONGEST_PATTERN_SHOWN,
  ruleLine,
  ruleText,
} from './rules.ts';
export { addressWithoutPassword, withoutPassword, withoutSecrets } from './secrets.ts';
export { count, escapeControls, formatNumber, lineList, list, printable, shorten } from './text.ts';
export { tokenMeant } from './token-meant.ts';

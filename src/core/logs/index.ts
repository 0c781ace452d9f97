export { CrawlerLookup, type LoggedCrawler, shownName } from './clients.ts';
export type { BrokenRule, Conduct, Counts } from './conduct.ts';
export { sum } from './counts.ts';
export { crawlerName } from './crawler-names.ts';
export type { LogFinding } from './findings.ts';
export { type FieldNames, NAMEABLE_FIELDS } from './formats/field-names.ts';
export { LogFormatError } from './formats/template.ts';
export { type LogNote, type LogNoteCode, logNote } from './notes.ts';
export {
  type LogSettings,
  type RobotsInput,
  type RobotsVersion,
  settingsOf,
  TALLY_RULES,
  type TallyOptions,
} from './options.ts';
export type { DelayConduct } from './pace.ts';
export { shownExample, shownPath } from './privacy.ts';
export {
  checkLogs,
  isNamedLog,
  LOG_READ_RULES,
  type LogProgress,
  type LogReadOptions,
  measured,
  type NamedLog,
  type OpenLog,
  openLog,
  type RequestSink,
  readingNotes,
  readRequests,
} from './read-requests.ts';
export { type LineContext, type LogFile, LogReader, UNREADABLE_LINES_LISTED } from './reader.ts';
export { detached, type LoggedRequest, locationOf } from './request.ts';
export { type LogSummary, summarise } from './summary.ts';
export { type TalliedLogs, tallyLogs, tallyRequests } from './tally.ts';
export type { LogContent } from './text.ts';
export { emptyLogTotals, type LogTotals, mergeLogTotals } from './totals.ts';
export type { Destination, Outcomes } from './traffic.ts';
export { addressNumber, readRange } from './verify/address-set.ts';
export {
  type CrawlerRanges,
  RANGES_RULE,
  type RangeList,
  rangesFault,
  SHIPPED_RANGES,
} from './verify/ranges.ts';
export { type HostNameLookup, type UncheckedCause, Verifier } from './verify/verifier.ts';

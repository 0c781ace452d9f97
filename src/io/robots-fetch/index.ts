export {
  type Answer,
  challengeFailure,
  failureOf,
  holdsFile,
  isAnswered,
  nextAddress,
  type RobotsFile,
  readAnswers,
  readBody,
  readStoredBody,
} from './answers.ts';
export {
  type FetchedRobots,
  fetchRobots,
  LARGEST_DOWNLOAD,
  type LiveAnswer,
} from './fetch-robots.ts';
export {
  fetchMeaning,
  fetchSentence,
  fileCauseText,
  isForbidden,
  outcomeText,
  REDIRECTS_FOLLOWED,
  routeText,
} from './sentences.ts';

import { notice } from './output.ts';

/** A URL is blocked, a finding is an error, files differ, or an expectation failed. */
export const ANSWER_IS_NO = 1;
/** Bad usage, unreadable input, an unreachable file, or an undecided proof. */
export const NO_ANSWER = 2;

/** Sets the exit status, unless a worse one is set. */
export function exitWith(status: typeof ANSWER_IS_NO | typeof NO_ANSWER): void {
  process.exitCode = Math.max(Number(process.exitCode ?? 0), status);
}

/** Whether some input could not be used, such as a row of a list. The library never saw it. */
export function hasFailed(): boolean {
  return process.exitCode === NO_ANSWER;
}

/** The library names no flag, so the way out of some errors is added here. */
const ADVICE: Record<string, string> = {
  'which-site': ' Name it with --site.',
  'environment-needed': ' Choose one with --env.',
};

/** Tells the user what went wrong, without a stack trace, and sets the status to NO_ANSWER. */
export function reportFailure(error: unknown): void {
  const { message = String(error), code = '' } =
    error instanceof Error ? (error as NodeJS.ErrnoException) : {};
  notice(`error: ${message}${ADVICE[code] ?? ''}`);
  exitWith(NO_ANSWER);
}

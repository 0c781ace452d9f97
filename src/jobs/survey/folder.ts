import { hidesRules, isLfsPointer, problemsOf } from '../../core/content/index.ts';
import { parse, SIZE_LIMIT } from '../../core/engine/index.ts';
import { blankRow, PROBLEM_NOTES, type Subject, type SurveyRow } from '../../core/survey/index.ts';
import { readStart } from '../../io/files/index.ts';
import type { Failure } from '../../io/http/index.ts';
import { type Answer, challengeFailure, readStoredBody } from '../../io/robots-fetch/index.ts';
import { RowMaker } from './rows.ts';

/** Surveys the saved files of a folder. */
export function folderSurveyor(
  folder: string,
  subject: Subject,
): (path: string) => Promise<SurveyRow> {
  // One byte more than crawlers read shows the engine that the file is cut.
  const buffer = Buffer.alloc(SIZE_LIMIT + 1);

  const rows = new RowMaker(subject);
  return async (path) => {
    const unknown = (note: string, failure?: Failure['code']): SurveyRow =>
      blankRow(path, subject, { status: 'unreachable', http: null, note, failure });
    let body: Uint8Array;
    try {
      body = Buffer.from(readStart(`${folder}/${path}`, buffer));
    } catch (error) {
      return unknown(`the file cannot be read (${(error as NodeJS.ErrnoException).code})`);
    }
    const saved = { url: 'https://saved.invalid/robots.txt', status: 200, headers: {}, body };
    const file: Answer = { ...saved, ...(await readStoredBody(body)) };
    const failure = file.failure ?? challengeFailure(file);
    if (failure)
      return unknown(
        failure.data ? `a bot challenge from ${failure.data.vendor}` : failure.message,
        failure.code,
      );
    const robots = parse(file.body);
    const wrapping = problemsOf(robots).find(
      ({ kind }) => kind === 'compressed' || kind === 'warc',
    );
    if (hidesRules(robots))
      return unknown(
        isLfsPointer(robots.text) ? 'a Git LFS pointer' : 'an error page, not a robots.txt',
      );
    if (wrapping) return unknown(`${PROBLEM_NOTES[wrapping.kind]}, not a robots.txt`);
    return rows.ofFile(
      blankRow(path, subject, { status: 'found', http: null, note: '' }),
      file.body,
      robots,
    );
  };
}

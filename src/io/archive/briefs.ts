// An index on disk holds a brief of each record: all that verdicts depend on, and no more. So a job
// that only judges URLs unpacks no record, and needs none of the archive's files.

import { hash } from 'node:crypto';
import { decidingLines } from '../../core/judge/index.ts';
import { COOKIE_MARK } from '../../core/secrets/index.ts';
import { holdsFile, readStoredBody } from '../robots-fetch/index.ts';
import { answerOf, withholdsFile } from './answers.ts';
import { type Brief, NO_DIGEST, type StoredRecord, UNDATED } from './captures.ts';
import { bareKeyOf, TARGET_MARK } from './keys.ts';

/** The texts that some briefs name. */
export type Texts = Map<string, Uint8Array>;

const EMPTY = new Uint8Array();

/** 132 bits of SHA-256; or nothing, for an empty text. */
export function nameOfText(text: Uint8Array): string {
  return text.length > 0 ? hash('sha256', text, 'base64').slice(0, 22) : '';
}

/** It may be reached by a redirect to any address, so only its content shows it. */
function mayBeTdmrep({ buffer, byteOffset, length }: Uint8Array): boolean {
  const bytes = Buffer.from(buffer, byteOffset, length);
  return /^\s*(?:\[|$)/.test(bytes.toString('utf8', 0, 64)) && bytes.includes('tdm-reservation');
}

/** The brief of a record that is filed under a key. Its text is added to `texts`. */
export async function briefOf(record: StoredRecord, key: string, texts: Texts): Promise<Brief> {
  if ('failure' in record) return JSON.stringify(record);
  if ('sameAs' in record) {
    const own = record.own && { status: record.own.status, headers: record.own.headers };
    return JSON.stringify({ sameAs: record.sameAs, own });
  }
  // Only a robots.txt's key shows its address. What any other address means is seen when it is followed.
  const host = key.startsWith(TARGET_MARK) ? 'unknown.invalid' : (bareKeyOf(key) ?? key);
  const url = `https://${host}/robots.txt`;
  const capture = { time: UNDATED, file: 0, offset: 0, length: 0, digest: NO_DIGEST };
  const alone = { captures: () => [], read: () => record };
  const { report, bytes } = await answerOf(alone, url, [], capture, Infinity);
  const { headers, digest } = record;
  if (report.redirects.length > 0) {
    const cookie = (headers['set-cookie'] ?? headers[COOKIE_MARK]) && ['1'];
    const kept = { location: headers.location, [COOKIE_MARK]: cookie };
    return JSON.stringify({ status: record.status, headers: kept, digest });
  }
  const { status, failure } = report;
  if (status === null || (failure && !holdsFile(status))) return JSON.stringify({ failure });
  if (failure) return JSON.stringify({ status, headers: {}, fault: failure, digest });
  let body = holdsFile(status) ? bytes : EMPTY;
  // A later record may repeat the body of an error page as its file.
  if (digest && !holdsFile(status)) body = (await readStoredBody(record.body)).body;
  const text = mayBeTdmrep(body) ? new Uint8Array(body) : decidingLines(body);
  const name = nameOfText(text);
  if (name) texts.set(name, text);
  // A brief has no body to show it by, and a 403 means the same.
  const meant = holdsFile(status) && withholdsFile(status, bytes) ? 403 : status;
  return digest ? [meant, name, digest] : [meant, name];
}

/** A record that gives the same verdicts as the one that the brief was made of. */
export function recordOfBrief(brief: Brief): StoredRecord {
  if (typeof brief === 'string') {
    const record = JSON.parse(brief);
    return 'status' in record ? { ...record, body: EMPTY, cut: false } : record;
  }
  const [status, textName, digest] = brief;
  return { status, headers: {}, body: EMPTY, cut: false, textName, digest };
}

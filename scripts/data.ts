import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';

/** A real robots.txt file, with paths that were crawled on its host. */
export interface Site {
  id: string;
  bytes: Uint8Array;
  paths: string[];
}

export function readJsonLines<Row>(folder: string, name: string): Row[] {
  const stored = readFileSync(join(folder, name));
  const text = (name.endsWith('.gz') ? gunzipSync(stored) : stored).toString();
  return text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

export function readSites(folder: string): Site[] {
  return readJsonLines<{ id: string; base64: string; paths: string[] }>(
    folder,
    'sites.jsonl.gz',
  ).map(({ id, base64, paths }) => ({
    id,
    bytes: new Uint8Array(Buffer.from(base64, 'base64')),
    paths,
  }));
}

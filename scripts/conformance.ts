// Compares the built engine with Google's parser: npm run conformance -- DATA_FOLDER
import robotsParser from 'robots-parser';
import { parse } from 'robotwise';
import { readJsonLines, readSites } from './data.ts';

interface SpecTest {
  name: string;
  base64: string;
  cases: { url: string; agent: string; allowed: boolean; skip?: string }[];
}

interface Verdicts {
  id: string;
  agent: string;
  allowed: string[];
  disallowed: string[];
}

const GOOGLE = { dialect: 'google' } as const;
const ORIGIN = 'https://site.example';
const MISSES_SHOWN = 10;

function report(title: string, total: number, misses: string[]): void {
  console.log(`${title}: ${total - misses.length} of ${total}`);
  for (const miss of misses.slice(0, MISSES_SHOWN)) console.log(`  missed ${miss}`);
  if (misses.length > 0 || total === 0) process.exitCode = 1;
}

function checkSpecCases(folder: string): void {
  const cases = readJsonLines<SpecTest>(folder, 'google-spec-tests.jsonl').flatMap(
    ({ name, base64, cases }) =>
      cases
        .filter(({ skip }) => !skip)
        .map((each) => ({ ...each, name, robots: parse(Buffer.from(base64, 'base64')) })),
  );
  const misses = cases.filter(
    ({ robots, url, agent, allowed }) => robots.isAllowed(url, agent, GOOGLE) !== allowed,
  );
  report(
    'Spec cases',
    cases.length,
    misses.map(({ name, agent, url }) => `${name} ${agent} ${url}`),
  );
}

function checkVerdicts(folder: string): void {
  const files = new Map(readSites(folder).map(({ id, bytes }) => [id, bytes]));
  const misses: string[] = [];
  let total = 0;
  let peerMisses = 0;
  for (const { id, agent, allowed, disallowed } of readJsonLines<Verdicts>(
    folder,
    'google-verdicts.jsonl.gz',
  )) {
    const bytes = files.get(id) as Uint8Array;
    const policy = parse(bytes).forAgent(agent, GOOGLE);
    const peer = robotsParser(`${ORIGIN}/robots.txt`, Buffer.from(bytes).toString());
    for (const [paths, expected] of [
      [allowed, true],
      [disallowed, false],
    ] as const) {
      for (const path of paths) {
        total++;
        if (policy.isAllowed(path) !== expected) misses.push(`${id} ${agent} ${path}`);
        if (peer.isAllowed(ORIGIN + path, agent) !== expected) peerMisses++;
      }
    }
  }
  report("Google's verdicts", total, misses);
  console.log(`robots-parser misses ${peerMisses}`);
}

const [folder] = process.argv.slice(2);
if (folder) {
  checkSpecCases(folder);
  checkVerdicts(folder);
} else {
  console.error('Usage: npm run conformance -- DATA_FOLDER');
  process.exitCode = 2;
}

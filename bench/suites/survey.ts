import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import {
  type Bench,
  formatMs,
  printTable,
  scratchFile,
  scratchFolder,
  timeCommand,
} from '../measure.ts';

async function surveyRow(name: string, input: string, sites: number): Promise<(string | number)[]> {
  const output = join(scratchFolder(), 'rows.jsonl');
  const { ms, peakMb } = await timeCommand(['survey', input, '--output', output], 1);
  const found = readFileSync(output, 'utf8').split('"status":"found"').length - 1;
  if (found !== sites) throw new Error(`The survey read ${found} of ${sites} files.`);
  return [name, sites, formatMs(ms), `${peakMb.toFixed(0)} MB`];
}

export async function run({ sites }: Bench): Promise<void> {
  const folder = scratchFolder();
  for (const { id, bytes } of sites) {
    mkdirSync(dirname(join(folder, id)), { recursive: true });
    writeFileSync(join(folder, id), bytes);
  }
  const rows = [await surveyRow('Saved files', folder, sites.length)];

  const answer: RequestListener = (request, response) => {
    const index = Number(/\d+/.exec(request.headers.host as string)?.[0]);
    response.end(sites[index % sites.length]?.bytes);
  };
  // Every name under .localhost is loopback, in both families, with no look-up.
  const server = createServer(answer).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  const twin = createServer(answer)
    .on('error', () => {})
    .listen(port, '::1');
  try {
    for (const size of [20, 5000, 50_000]) {
      const hosts = Array.from({ length: size }, (_, at) => `http://site${at}.localhost:${port}`);
      rows.push(
        await surveyRow('Loopback hosts', scratchFile('hosts.txt', hosts.join('\n')), size),
      );
    }
  } finally {
    server.close();
    twin.close();
  }
  printTable('robotwise survey', ['Input', 'Sites', 'Time', 'Peak memory'], rows);
}

import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

export interface LoopbackSite {
  origin: string;
  requests: number;
}

/** A site that lasts as long as the benchmark. */
export async function loopbackSite(
  bodyFor: (path: string) => string | Uint8Array,
): Promise<LoopbackSite> {
  const site = { origin: '', requests: 0 };
  const server = createServer((request, response) => {
    site.requests++;
    response.end(bodyFor(request.url as string));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  site.origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return site;
}

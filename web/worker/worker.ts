import { jobs } from './jobs.ts';
import type { JobName, Reply } from './lane.ts';

async function run(name: JobName, input: never): Promise<Reply> {
  try {
    return { output: await jobs[name](input) };
  } catch (error) {
    return { error: error instanceof Error ? error.message : String(error) };
  }
}

// No job waits for anything outside it, so each is answered before the next message is taken.
addEventListener('message', async ({ data }) =>
  postMessage(await run(data.name, data.input as never)),
);

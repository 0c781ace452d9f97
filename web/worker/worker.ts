import { jobs } from './jobs.ts';
import type { JobName, Reply } from './lane.ts';

function run(name: JobName, input: never): Reply {
  try {
    return { output: jobs[name](input) };
  } catch (error) {
    return { error: error instanceof Error ? error.message : String(error) };
  }
}

addEventListener('message', ({ data }) => postMessage(run(data.name, data.input as never)));

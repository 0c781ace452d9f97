import { codeAt } from '../../engine/index.ts';

/** A request's id is looked for in this many lines before it. */
export const REPEATS_WITHIN = 10_000;

const SLOTS = 2 ** 16;
const SLOTS_TRIED = 16;

/** Tells the lines that repeat a request. It keeps 53-bit hashes, since a Set of ids took an eighth of the job. */
export class RecentRequests {
  readonly #hashes = new Float64Array(SLOTS + SLOTS_TRIED);
  readonly #lines = new Float64Array(SLOTS + SLOTS_TRIED).fill(-Infinity);

  isRepeat(id: string, line: number): boolean {
    let [low, high] = [0, 0];
    for (let at = 0, size = id.length; at < size; at++) {
      const code = codeAt(id, at);
      low = Math.imul(low ^ code, 0x9e3779b1) ^ (low >>> 15);
      high = Math.imul(high ^ code, 0x85ebca6b) ^ (high >>> 13);
    }
    const hash = (high >>> 11) * 2 ** 32 + (low >>> 0);
    const lines = this.#lines;
    const first = low >>> 16;
    let oldest = first;
    for (let slot = first; slot < first + SLOTS_TRIED; slot++) {
      if (this.#hashes[slot] === hash) {
        const isRecent = line - (lines[slot] as number) <= REPEATS_WITHIN;
        lines[slot] = line;
        return isRecent;
      }
      if ((lines[slot] as number) < (lines[oldest] as number)) oldest = slot;
    }
    this.#hashes[oldest] = hash;
    lines[oldest] = line;
    return false;
  }
}

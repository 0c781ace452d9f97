import * as v from 'valibot';
import { Snapshot } from './schema.ts';

export const SHARE_PREFIX = '#v1=';
/** A few kilobytes can inflate to gigabytes. */
const LARGEST_STATE = 32 * 1024 * 1024;

/** The fragment that holds a workspace. */
export async function toFragment(state: Snapshot): Promise<string> {
  const { loaded, draft } = state;
  // Deflate looks back only 32 KiB, so it would not notice that a long file is there twice.
  const json = JSON.stringify({ ...state, draft: draft === loaded.text ? undefined : draft });
  const deflated = new Blob([json]).stream().pipeThrough(new CompressionStream('deflate'));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  return SHARE_PREFIX + base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

function limitSize(): TransformStream<Uint8Array, Uint8Array> {
  let size = 0;
  return new TransformStream({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > LARGEST_STATE) throw new RangeError('The link holds too much.');
      controller.enqueue(chunk);
    },
  });
}

export async function fromFragment(fragment: string): Promise<Snapshot> {
  try {
    const base64 = fragment.slice(SHARE_PREFIX.length).replaceAll('-', '+').replaceAll('_', '/');
    const inflated = new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))])
      .stream()
      .pipeThrough(new DecompressionStream('deflate'))
      .pipeThrough(limitSize());
    const sent = await new Response(inflated).json();
    const state = v.parse(Snapshot, { draft: sent.loaded.text, ...sent });
    // Nothing proves that a site served this text.
    return { ...state, loaded: { ...state.loaded, fetched: ['From a share link'] } };
  } catch (cause) {
    throw new Error('This share link is damaged or was cut short. Ask for it again.', { cause });
  }
}

/** Unpacks up to a limit, since a few kilobytes can inflate to gigabytes. */
export function inflate(packed: Blob, format: CompressionFormat, mostBytes: number): Response {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > mostBytes) throw new RangeError('It holds too much.');
      controller.enqueue(chunk);
    },
  });
  return new Response(
    packed.stream().pipeThrough(new DecompressionStream(format)).pipeThrough(limit),
  );
}

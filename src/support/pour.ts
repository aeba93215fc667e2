/** Keeps a sink busy while the next bytes are made. */

import type { ByteSink } from "./io.ts";

/** A longer batch evens out more of the pauses in making bytes, but its memory takes time to come by. */
const shortestBatch = 1 << 19;
const longestBatch = 1 << 22;
const batchesInFile = 32;

/** Writes `chunks`, which hold `totalBytes`, in batches. The sink takes one while the next is filled. */
export async function pour(
  chunks: Iterable<Uint8Array>,
  totalBytes: number,
  sink: ByteSink,
  onWritten: (bytes: number) => void,
): Promise<void> {
  const wanted = Math.min(Math.max(Math.ceil(totalBytes / batchesInFile), shortestBatch), longestBatch);
  let writing: void | Promise<void> = undefined;
  let written = 0;
  try {
    for (const batch of batchesOf(chunks, Math.min(wanted, totalBytes))) {
      await writing;
      if (written > 0) onWritten(written);
      writing = sink.write(batch);
      written += batch.length;
    }
  } finally {
    await writing;
  }
  onWritten(written);
}

/** The same bytes in pieces of `size`, and a rest. Each stays valid until the second after it is asked for. */
function* batchesOf(chunks: Iterable<Uint8Array>, size: number): Iterable<Uint8Array> {
  const buffers = [new Uint8Array(size), new Uint8Array(size)];
  let length = 0;
  for (let chunk of chunks) {
    while (length + chunk.length >= size) {
      buffers[0].set(chunk.subarray(0, size - length), length);
      chunk = chunk.subarray(size - length);
      yield buffers[0];
      buffers.reverse();
      length = 0;
    }
    buffers[0].set(chunk, length);
    length += chunk.length;
  }
  if (length > 0) yield buffers[0].subarray(0, length);
}

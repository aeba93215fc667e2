/** The bytes in which a `.tflite` file stores a constant. */

import { concatenate } from "../../support/memory.ts";
import { type Constant, smallBytes } from "../../tensor/constant.ts";
import type { DType } from "../../tensor/dtype.ts";

/** Bytes that are read only when their turn comes. */
interface Deferred {
  readonly length: number;
  chunks(): Iterable<Uint8Array>;
}

export type Payload = Uint8Array | Deferred;

/** `storage` is the tensor's type in the file, which may be narrower than the constant's. */
export function payloadOf(constant: Constant, storage: DType): Payload {
  if (storage === "string") return encodeStrings(constant.strings());
  const isSmall = constant.byteLength <= smallBytes;
  if (storage === "i4") {
    const chunks = (): Iterable<Uint8Array> => packNibbles(constant.chunks());
    return isSmall ? concatenate([...chunks()]) : { length: Math.ceil(constant.count / 2), chunks };
  }
  return isSmall ? constant.bytes() : { length: constant.byteLength, chunks: () => constant.chunks() };
}

/** The count, then where each string starts and where the last ends, then the strings. */
function encodeStrings(strings: readonly Uint8Array[]): Uint8Array {
  let position = 4 * (strings.length + 2);
  const bytes = new Uint8Array(strings.reduce((length, string) => length + string.length, position));
  const header = new DataView(bytes.buffer);
  header.setInt32(0, strings.length, true);
  strings.forEach((string, index) => {
    header.setInt32(4 * (index + 1), position, true);
    bytes.set(string, position);
    position += string.length;
  });
  header.setInt32(4 * (strings.length + 1), position, true);
  return bytes;
}

/** Two elements to a byte, the first in the low half. A pair may straddle two chunks. */
function* packNibbles(chunks: Iterable<Uint8Array>): Iterable<Uint8Array> {
  let low: number | undefined;
  for (const chunk of chunks) {
    const packed = new Uint8Array(Math.ceil(chunk.length / 2));
    let length = 0;
    for (let index = 0; index < chunk.length; index++) {
      if (low === undefined) {
        low = chunk[index] & 0xf;
      } else {
        packed[length++] = low | (chunk[index] << 4);
        low = undefined;
      }
    }
    yield packed.subarray(0, length);
  }
  if (low !== undefined) yield Uint8Array.of(low);
}

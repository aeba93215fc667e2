/** Tensors that stay in a checkpoint's data file until they are needed, and are checked whenever they are read. */

import { crc32c } from "../../math/bulk/crc.ts";
import { ConversionError, diagnosed } from "../../support/errors.ts";
import type { ByteSource } from "../../support/io.ts";
import type { Storage } from "../../tensor/constant.ts";
import { bytesOf, fromBytes } from "../../tensor/data.ts";
import type { DType } from "../../tensor/dtype.ts";
import { maskedChecksum } from "./checksum.ts";
import { copyAgain, Cursor } from "./protobuf.ts";
import { quoteKey } from "./table.ts";
import { readLengths } from "./tensors.ts";

export interface Shard {
  readonly file: ByteSource;
  /** What messages call it. */
  readonly path: string;
}

/** Where a tensor lies. */
export interface StoredRange {
  readonly shard: Shard;
  /** Its name. */
  readonly key: Uint8Array;
  readonly offset: number;
  readonly size: number;
  readonly checksum: number;
}

const chunkBytes = 1 << 20;
/** Leased, because conversions that run at once may each be in the middle of a tensor. */
const idleBuffers: Uint8Array[] = [];

function verify({ shard, key, checksum }: StoredRange, last: Uint8Array, before?: number): void {
  if (maskedChecksum(last, before) === checksum) return;
  throw new ConversionError(`the file is damaged: the tensor ${quoteKey(key)} fails its checksum`, {
    file: shard.path,
    hint: copyAgain,
  });
}

export function numericStorage(range: StoredRange, dtype: DType): Storage {
  const { shard, offset, size } = range;
  const readInto = (target: Uint8Array): void => {
    const bytes = target.subarray(0, size);
    shard.file.read(offset, bytes);
    verify(range, bytes);
  };
  return {
    readInto,
    read() {
      const bytes = new Uint8Array(size);
      readInto(bytes);
      return fromBytes(dtype, bytes);
    },
    *chunks() {
      const buffer = idleBuffers.pop() ?? new Uint8Array(chunkBytes);
      try {
        let progress = 0;
        for (let done = 0; done < size; done += chunkBytes) {
          const chunk = buffer.subarray(0, Math.min(chunkBytes, size - done));
          shard.file.read(offset + done, chunk);
          // The check comes ahead of the last piece, so nobody gets the whole of a damaged tensor.
          if (done + chunk.length === size) verify(range, chunk, progress);
          else progress = crc32c(chunk, progress);
          yield chunk;
        }
      } finally {
        idleBuffers.push(buffer);
      }
    },
  };
}

/** Strings are stored as their lengths, four bytes that are the checksum of those, and then their bytes. */
export function stringStorage(range: StoredRange, count: number): Storage {
  const { shard, offset, size } = range;
  return {
    read() {
      const bytes = new Uint8Array(size);
      shard.file.read(offset, bytes);
      try {
        const cursor = Cursor.over(bytes);
        const lengths = readLengths(cursor, count);
        // The checksum takes the lengths as 32-bit integers, and not as the varints that are stored.
        const progress = crc32c(bytesOf(Uint32Array.from(lengths)));
        verify(range, bytes.subarray(size - cursor.remaining), progress);
        cursor.readBytes(4);
        return lengths.map((length) => cursor.readBytes(length));
      } catch (error) {
        throw diagnosed(error, { file: shard.path });
      }
    },
  };
}

/**
 * The model's buffers. Their bytes follow the tables in the file, and never pass through the builder.
 *
 * A FlatBuffers reference is a distance forwards, so a table can refer to a vector that lies past the builder's
 * end. Each payload is preceded by its length, which makes it such a vector.
 */

import type { Offset } from "flatbuffers";
import { hashOf } from "../../math/bulk/hash.ts";
import { memoized, sameItems } from "../../support/lists.ts";
import type { Constant } from "../../tensor/constant.ts";
import type { DType } from "../../tensor/dtype.ts";
import { type Payload, payloadOf } from "./payload.ts";
import { bufferSlots } from "./schema.ts";
import { alignment, type Tables } from "./tables.ts";

const lengthBytes = 4;

/** XNNPACK's kernels may read this far past the end of a tensor. */
const overreadBytes = 16;

interface Entry {
  readonly index: number;
  readonly payload: Payload;
  /** Where its bytes start, counted from the end of the tables. */
  readonly position: number;
}

export class Buffers {
  private readonly entries: Entry[] = [];
  private readonly byKey = new Map<string, number>();
  private readonly byHash = new Map<number, Entry[]>();
  /** The `offset` fields that wait for the size of the tables. */
  private readonly unplaced: { readonly field: Offset; readonly position: number }[] = [];
  private end = 0;

  get count(): number {
    return this.entries.length;
  }

  /** How many bytes `chunks` yields. */
  get byteLength(): number {
    return this.end + overreadBytes;
  }

  /** The index of the buffer that holds `constant` as elements of type `storage`. */
  indexOf(constant: Constant, storage: DType): number {
    return memoized(this.byKey, `${storage} ${constant.key}`, () => {
      const payload = payloadOf(constant, storage);
      return (payload instanceof Uint8Array ? this.share(payload) : this.append(payload)).index;
    });
  }

  /**
   * The `Buffer` tables, in order of index. With `byOffset` they give places in the file, which reach further than
   * references do, and `place` must follow.
   */
  writeTables(tables: Tables, byOffset: boolean): Offset[] {
    tables.startTable();
    const written = [tables.endObject()];
    for (const { payload, position } of this.entries) {
      // Only a vector, even of no bytes, tells the runtime that an empty tensor is a constant.
      const empty = payload.length === 0 ? tables.createByteVector(new Uint8Array(0)) : undefined;
      tables.startTable();
      if (empty === undefined && byOffset) {
        tables.addFieldInt64(bufferSlots.size, BigInt(payload.length), null);
        tables.addFieldInt64(bufferSlots.offset, 0n, null);
        this.unplaced.push({ field: tables.offset(), position });
      } else {
        // The builder counts backwards from its end, so what lies past the end is negative.
        tables.addReference(bufferSlots.data, empty ?? lengthBytes - position);
      }
      written.push(tables.endObject());
    }
    return written;
  }

  /** Fills in the places in the file, now that the tables are finished. */
  place(finished: Uint8Array): void {
    const view = new DataView(finished.buffer, finished.byteOffset, finished.length);
    for (const { field, position } of this.unplaced) {
      view.setBigUint64(finished.length - field, BigInt(finished.length + position), true);
    }
  }

  /** Everything that follows the tables, in pieces that are each valid until the next is asked for. */
  *chunks(): Iterable<Uint8Array> {
    const gap = new Uint8Array(alignment + lengthBytes);
    const length = new DataView(gap.buffer, alignment);
    let written = 0;
    for (const { payload, position } of this.entries) {
      length.setUint32(0, payload.length, true);
      yield gap.subarray(gap.length - (position - written));
      written = position;
      for (const chunk of payload instanceof Uint8Array ? [payload] : payload.chunks()) {
        written += chunk.length;
        yield chunk;
      }
      if (written !== position + payload.length) {
        throw new Error(`a constant of ${payload.length} bytes gave ${written - position}`);
      }
    }
    yield new Uint8Array(overreadBytes);
  }

  private share(bytes: Uint8Array): Entry {
    const alike = memoized(this.byHash, hashOf(bytes), () => []);
    let entry = alike.find(({ payload }) => sameItems(payload as Uint8Array, bytes));
    if (entry === undefined) alike.push((entry = this.append(bytes)));
    return entry;
  }

  private append(payload: Payload): Entry {
    const position = Math.ceil((this.end + lengthBytes) / alignment) * alignment;
    // Index 0 is the buffer of tensors that have none.
    const entry = { index: this.entries.length + 1, payload, position };
    this.entries.push(entry);
    this.end = position + payload.length;
    return entry;
  }
}

import { Builder, type Offset } from "flatbuffers";
import { memoized } from "../../support/lists.ts";
import { bytesOf, type NumericData } from "../../tensor/data.ts";

/** What the runtime's SIMD kernels want of a constant's address. */
export const alignment = 16;

/** No table that we write has more fields. */
const mostSlots = 13;

/** A FlatBuffers builder with the vectors that the schema uses. What it builds fills whole units of `alignment`. */
export class Tables extends Builder {
  private readonly shared = new Map<string, Offset>();

  constructor() {
    super(1 << 16);
    this.prep(alignment, 0);
  }

  startTable(): void {
    this.startObject(mostSlots);
  }

  /** Sets a field that refers to a table, vector or string, unless there is none. */
  addReference(slot: number, target: Offset | undefined): void {
    this.addFieldOffset(slot, target ?? 0, 0);
  }

  alignedBytes(bytes: Uint8Array): Offset {
    this.prep(alignment, bytes.length);
    return this.createByteVector(bytes);
  }

  int32s(values: readonly number[]): Offset {
    this.startVector(4, values.length, 4);
    for (let index = values.length - 1; index >= 0; index--) this.writeInt32(values[index]);
    return this.endVector();
  }

  /** As `int32s`, but equal vectors are stored once. */
  sharedInt32s(values: readonly number[]): Offset {
    return this.once(values.join(), () => this.int32s(values));
  }

  /** What was built under this key before, or else what `build` makes. */
  once(key: string, build: () => Offset): Offset {
    return memoized(this.shared, key, build);
  }

  int16s(values: readonly number[]): Offset {
    return this.numbers(new Int16Array(values));
  }

  int64s(values: readonly (number | bigint)[]): Offset {
    const longs = new BigInt64Array(values.length);
    // Most are zero points of zero, and a bigint for each channel of a model is slow.
    for (let index = 0; index < values.length; index++)
      if (values[index]) longs[index] = BigInt(values[index]);
    return this.numbers(longs);
  }

  float32s(values: readonly number[]): Offset {
    return this.numbers(new Float32Array(values));
  }

  references(targets: readonly Offset[]): Offset {
    this.startVector(4, targets.length, 4);
    for (let index = targets.length - 1; index >= 0; index--) this.addOffset(targets[index]);
    return this.endVector();
  }

  /** Copies them whole, where the builder would take them a byte at a time. */
  private numbers(values: NumericData): Offset {
    this.prep(values.BYTES_PER_ELEMENT, values.byteLength);
    const vector = this.createByteVector(bytesOf(values));
    const buffer = this.dataBuffer();
    buffer.writeInt32(buffer.capacity() - vector, values.length);
    return vector;
  }
}

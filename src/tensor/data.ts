/** The elements of a tensor in row-major order, and the ways in and out of that form. */

import { concatenate } from "../support/memory.ts";
import { type DType, dtypes, isComplex } from "./dtype.ts";
import { decodeBFloat16, decodeFloat16, encodeBFloat16, encodeFloat16 } from "./half.ts";

export type NumericData = InstanceType<(typeof dtypes)[DType]["array"]> | Uint8Array;
export type Data = NumericData | readonly Uint8Array[];
export type Scalar = number | bigint | boolean;

/** Any `Data`, for code that moves entries without looking at them. */
type Entries = Record<number, unknown>;

export function isStrings(data: Data): data is readonly Uint8Array[] {
  return Array.isArray(data);
}

function lanesOf(dtype: DType): number {
  return isComplex(dtype) ? 2 : 1;
}

export function bytesOf(data: ArrayBufferView): Uint8Array {
  return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
}

/** Little-endian bytes as elements. They are copied only if they are misaligned. */
export function fromBytes(dtype: DType, bytes: Uint8Array): NumericData {
  const { array } = dtypes[dtype];
  const aligned = bytes.byteOffset % array.BYTES_PER_ELEMENT === 0 ? bytes : new Uint8Array(bytes);
  return new array(aligned.buffer as ArrayBuffer, aligned.byteOffset, bytes.length / array.BYTES_PER_ELEMENT);
}

/** Values as elements, converted as C would: floats round, and integers truncate and wrap. */
export function fromValues(dtype: DType, values: ArrayLike<Scalar>): NumericData {
  if (dtype === "f32" && values instanceof Float64Array) return new Float32Array(values);
  const data = new dtypes[dtype].array(values.length);
  const encode = encoderOf(dtype);
  for (let index = 0; index < values.length; index++) (data as Entries)[index] = encode(values[index]);
  return data;
}

function encoderOf(dtype: DType): (value: Scalar) => number | bigint {
  switch (dtype) {
    case "i1":
      return (value) => (Number(value) === 0 ? 0 : 1);
    case "f16":
      return (value) => encodeFloat16(Number(value));
    case "bf16":
      return (value) => encodeBFloat16(Number(value));
    case "f32":
    case "f64":
    case "c64":
    case "c128":
      return Number;
    case "i64":
    case "ui64":
      return toBigInt;
    default:
      return (value) => (typeof value === "bigint" ? Number(BigInt.asIntN(32, value)) : Number(value));
  }
}

function toBigInt(value: Scalar): bigint {
  if (typeof value !== "number") return BigInt(value);
  return Number.isFinite(value) ? BigInt(Math.trunc(value)) : 0n;
}

/** Elements as numbers. A 64-bit integer rounds; a complex number gives its two parts in turn. */
export function toNumbers(dtype: DType, data: NumericData): ArrayLike<number> & Iterable<number> {
  if (data instanceof BigInt64Array || data instanceof BigUint64Array) return Float64Array.from(data, Number);
  if (dtype === "f16") return Float32Array.from(data, decodeFloat16);
  return dtype === "bf16" ? Float32Array.from(data, decodeBFloat16) : data;
}

/** The elements at `offsets`. Every op that only moves elements is this, with its own offsets. */
export function take(dtype: DType, data: Data, offsets: ArrayLike<number>): Data {
  if (data instanceof Float32Array && dtype === "f32") return takeFloats(data, offsets);
  const lanes = lanesOf(dtype);
  const taken = isStrings(data) ? [] : new dtypes[dtype].array(offsets.length * lanes);
  for (let index = 0; index < offsets.length; index++) {
    for (let lane = 0; lane < lanes; lane++) {
      (taken as Entries)[index * lanes + lane] = data[offsets[index] * lanes + lane];
    }
  }
  return taken;
}

/** `count` times the one element of `data`. */
export function repeatElement(dtype: DType, data: Data, count: number): Data {
  if (data instanceof Float32Array && dtype === "f32") return new Float32Array(count).fill(data[0]);
  return take(dtype, data, new Uint8Array(count));
}

/** A loop that sees one kind of array is several times as fast as one that sees them all. */
function takeFloats(data: Float32Array, offsets: ArrayLike<number>): Float32Array<ArrayBuffer> {
  const taken = new Float32Array(offsets.length);
  for (let index = 0; index < offsets.length; index++) taken[index] = data[offsets[index]];
  return taken;
}

/** Shorter runs are quicker to take element by element. */
const shortestCopiedRun = 32;

/** As `take`, with a run of `length` elements from each offset on. */
export function takeRuns(dtype: DType, data: Data, starts: Int32Array, length: number): Data {
  if (length === 1) return take(dtype, data, starts);
  if (isStrings(data) || length < shortestCopiedRun) {
    const offsets = new Int32Array(starts.length * length);
    for (let at = 0; at < offsets.length; at++) offsets[at] = starts[Math.floor(at / length)] + (at % length);
    return take(dtype, data, offsets);
  }
  const [bytes, width] = [bytesOf(data), dtypes[dtype].bytes];
  const taken = new Uint8Array(starts.length * length * width);
  starts.forEach((start, run) =>
    taken.set(bytes.subarray(start * width, (start + length) * width), run * length * width),
  );
  return fromBytes(dtype, taken);
}

/** The elements of all `parts`, end to end. */
export function join(dtype: DType, parts: readonly Data[]): Data {
  if (dtype === "string") return (parts as (readonly Uint8Array[])[]).flat();
  return fromBytes(dtype, concatenate((parts as NumericData[]).map(bytesOf)));
}

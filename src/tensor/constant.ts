import { invalid } from "../support/errors.ts";
import { limits } from "../support/limits.ts";
import { memoized, product, range, sameItems } from "../support/lists.ts";
import {
  bytesOf,
  type Data,
  fromBytes,
  fromValues,
  isStrings,
  type NumericData,
  repeatElement,
  type Scalar,
  toNumbers,
} from "./data.ts";
import { type DType, dtypes, isComplex } from "./dtype.ts";
import { formatShape, Open } from "./size.ts";
import { knownLimit, type TensorType } from "./type.ts";

/** Elements that are not in memory: a range of a file, or a computation that has not run. */
export interface Storage {
  read(): Data;
  /** Writes the bytes into the caller's memory, where that saves a copy. */
  readInto?(target: Uint8Array): void;
  /** Yields the bytes in pieces, each valid until the next is asked for, where that saves memory. */
  chunks?(): Iterable<Uint8Array>;
  /** How many computations one `read` runs. */
  readonly work?: number;
}

/** Elements up to this size stay in memory once they have been read. */
export const smallBytes = 16_384;

/** A computation made of more than this runs at once, so that none recurses deeply or repeats itself. */
const mostDeferredWork = 48;

const splatChunkElements = 1 << 16;

let nextSerial = 0;

/** What a constant shares with its reshaped views. */
class Contents {
  readonly serial: number = nextSerial++;
  data: Data | undefined = undefined;
  storage: Storage | undefined = undefined;
  /** The one value of a splat, as a scalar. */
  repeated: Constant | undefined = undefined;
  key: string | undefined = undefined;
  derived: Map<string, Constant> | undefined = undefined;
}

/** An immutable tensor. It is a view, a splat or deferred, so making one copies nothing. */
export class Constant {
  readonly dtype: DType;
  readonly shape: readonly number[];
  readonly count: number;
  /** Zero for strings, whose lengths vary. */
  readonly byteLength: number;
  private readonly contents: Contents;
  private cachedType: TensorType | undefined = undefined;

  private constructor(dtype: DType, shape: readonly number[], contents: Contents = new Contents()) {
    this.dtype = dtype;
    this.shape = shape;
    this.count = product(shape);
    this.byteLength = this.count * dtypes[dtype].bytes;
    this.contents = contents;
  }

  /** Takes over `data`, which must not change afterwards. */
  static fromData(dtype: DType, shape: readonly number[], data: Data): Constant {
    const constant = new Constant(dtype, shape);
    const count = isComplex(dtype) ? data.length / 2 : data.length;
    if (count !== constant.count) invalid(`${count} elements do not fill the shape ${formatShape(shape)}`);
    constant.contents.data = data;
    return constant;
  }

  /** From values in row-major order. A complex number is two of them. */
  static of(dtype: DType, shape: readonly number[], values: ArrayLike<Scalar>): Constant {
    return Constant.fromData(dtype, shape, fromValues(dtype, values));
  }

  static scalar(dtype: DType, value: Scalar): Constant {
    return Constant.of(dtype, [], isComplex(dtype) ? [value, 0] : [value]);
  }

  static vector(dtype: DType, values: ArrayLike<Scalar>): Constant {
    return Constant.of(dtype, [values.length], values);
  }

  /** A view on little-endian bytes, such as part of a file in memory. */
  static view(dtype: DType, shape: readonly number[], bytes: Uint8Array): Constant {
    if (dtype === "string" || bytes.length !== product(shape) * dtypes[dtype].bytes) {
      invalid(`${bytes.length} bytes do not make a tensor of type ${dtype}${formatShape(shape)}`);
    }
    return Constant.deferred(dtype, shape, {
      read: () => fromBytes(dtype, bytes),
      readInto: (target) => target.set(bytes),
      chunks: () => [bytes],
    });
  }

  /** The one element of `element`, repeated. */
  static splat(element: Constant, shape: readonly number[]): Constant {
    const { dtype } = element;
    const count = product(shape);
    const copies = (times: number): Data => repeatElement(dtype, element.data(), times);
    function* chunks(): Iterable<Uint8Array> {
      constant.checkSize();
      const chunk = bytesOf(copies(Math.min(count, splatChunkElements)) as NumericData);
      for (let left = constant.byteLength; left > 0; left -= chunk.length) yield chunk.subarray(0, left);
    }
    const constant = Constant.deferred(dtype, shape, { read: () => copies(count), chunks });
    constant.contents.repeated = element.reshape([]);
    return constant;
  }

  static filled(dtype: DType, shape: readonly number[], value: Scalar): Constant {
    return Constant.splat(Constant.scalar(dtype, value), shape);
  }

  static deferred(dtype: DType, shape: readonly number[], storage: Storage): Constant {
    const constant = new Constant(dtype, shape);
    constant.contents.storage = storage;
    if (constant.work > mostDeferredWork) constant.keep(constant.data());
    return constant;
  }

  get type(): TensorType {
    return (this.cachedType ??= { element: this.dtype, shape: this.shape, known: this.knownElements() });
  }

  /** Undefined once the elements are in memory. */
  get storage(): Storage | undefined {
    return this.contents.storage;
  }

  get work(): number {
    return this.contents.storage?.work ?? 0;
  }

  /** The one value of a constant that is a splat by construction. Asking reads nothing. */
  get repeated(): Constant | undefined {
    return this.count === 1 ? this.reshape([]) : this.contents.repeated;
  }

  /**
   * Equal keys mean equal type and bytes, whatever the shapes. A small constant is keyed by its bytes. A large
   * one is keyed by where it came from, so that it need not be read.
   */
  get key(): string {
    return (this.contents.key ??= `${this.dtype} ${this.describeContents()}`);
  }

  /** The elements. A large deferred constant is read anew on each call, so hold on to the result. */
  data(): Data {
    const { data, storage } = this.contents;
    if (data !== undefined) return data;
    this.checkSize();
    const read = storage!.read();
    if (this.byteLength <= smallBytes) this.keep(read);
    return read;
  }

  numbers(): ArrayLike<number> & Iterable<number> {
    return toNumbers(this.dtype, this.numericData());
  }

  /** The elements of an integer or boolean constant, exactly. */
  bigints(): bigint[] {
    return Array.from<number | bigint, bigint>(this.numericData(), BigInt);
  }

  strings(): readonly Uint8Array[] {
    const data = this.data();
    return isStrings(data) ? data : invalid(`expected strings, but found ${this.dtype}`);
  }

  bytes(): Uint8Array {
    return bytesOf(this.numericData());
  }

  /** The bytes in pieces, each valid until the next is asked for. */
  chunks(): Iterable<Uint8Array> {
    return this.contents.storage?.chunks?.() ?? [this.bytes()];
  }

  readInto(target: Uint8Array): void {
    const { storage } = this.contents;
    if (storage?.readInto) storage.readInto(target);
    else target.set(this.bytes());
  }

  reshape(shape: readonly number[]): Constant {
    if (sameItems(shape, this.shape)) return this;
    if (product(shape) !== this.count) {
      invalid(`cannot reshape ${formatShape(this.shape)} to ${formatShape(shape)}`);
    }
    return new Constant(this.dtype, shape, this.contents);
  }

  /** Remembers a constant computed from this one, so that the same work gives the same `key`. */
  derive(computation: string, make: () => Constant): Constant {
    return memoized((this.contents.derived ??= new Map<string, Constant>()), computation, make);
  }

  /** The same elements under the same key. What is derived from it is dropped with it, and not kept with this one. */
  alias(): Constant {
    const { data, storage, repeated } = this.contents;
    const contents = Object.assign(new Contents(), { data, storage, repeated, key: this.key });
    return new Constant(this.dtype, this.shape, contents);
  }

  private checkSize(): void {
    if (Math.max(this.byteLength, this.count) > limits.arrayBytes) {
      invalid(`a constant of shape ${formatShape(this.shape)} is over the limit of 2 GB for one tensor`);
    }
  }

  private keep(data: Data): void {
    this.contents.data = data;
    this.contents.storage = undefined;
  }

  private numericData(): NumericData {
    const data = this.data();
    return isStrings(data) ? invalid("expected numbers, but found strings") : data;
  }

  private knownElements(): TensorType["known"] {
    const { dtype } = this;
    if (this.count > knownLimit || (dtype !== "i32" && dtype !== "i64" && dtype !== "i1")) return undefined;
    const numbers = this.numbers();
    return range(0, this.count).map((at) =>
      Number.isSafeInteger(numbers[at]) ? numbers[at] : Open.integer(),
    );
  }

  private describeContents(): string {
    const { repeated, serial } = this.contents;
    if (this.dtype === "string")
      return this.count > 16 ? `#${serial}` : JSON.stringify(this.strings().map(String));
    // Spreading a typed array goes through its iterator, which is several times slower.
    if (this.byteLength <= 256) return `=${Reflect.apply(String.fromCharCode, undefined, this.bytes())}`;
    return repeated === undefined ? `#${serial}` : `${this.count} of ${repeated.key}`;
  }
}

/** TensorFlow's element types, shapes and tensors. */

import { invalid, unsupported } from "../../support/errors.ts";
import { limits } from "../../support/limits.ts";
import { product, range } from "../../support/lists.ts";
import { concatenate } from "../../support/memory.ts";
import { Constant } from "../../tensor/constant.ts";
import { bytesOf, fromValues, take } from "../../tensor/data.ts";
import { type DType, dtypes } from "../../tensor/dtype.ts";
import { formatShape, isStatic, Open, type Shape } from "../../tensor/size.ts";
import type { ElementType } from "../../tensor/type.ts";
import { Cursor, damaged, type Message } from "./protobuf.ts";
import { DataType, Dim, TensorProto, TensorShapeProto } from "./schema.ts";

const opaque = (name: string): ElementType => ({ kind: "opaque", text: `!tf_type.${name}` });

const elements = new Map<number, ElementType>([
  ...Object.entries(DataType).map(([dtype, code]) => [code, dtype as DType] as const),
  [11, opaque("qint8")],
  [12, opaque("quint8")],
  [13, opaque("qint32")],
  [15, opaque("qint16")],
  [16, opaque("quint16")],
  [20, { kind: "resource", subtypes: [] }],
  [21, { kind: "variant", subtypes: [] }],
]);

/** What TensorFlow 1 adds to a type's number to make it a reference to a variable of that type. */
const referenceOffset = 100;

export function elementOf(code: number): ElementType {
  return elements.get(code > referenceOffset ? code - referenceOffset : code) ?? opaque(`dtype${code}`);
}

/** The element type of a tensor whose contents are stored. */
export function storedDType(code: number): DType {
  const element = elementOf(code);
  if (typeof element === "string") return element;
  const name = element.kind === "opaque" ? element.text : element.kind;
  return unsupported(`a stored tensor of type ${name} cannot be read`);
}

export function readShape(message: Message): Shape | undefined {
  if (message.integer(TensorShapeProto.unknownRank)) return undefined;
  const sizes = message.children(TensorShapeProto.dims).map((dim) => dim.integer(Dim.size));
  if (sizes.length > limits.rank)
    invalid(`a shape has ${sizes.length} axes, over the limit of ${limits.rank}`);
  return sizes.map((size) => {
    if (size < -1 || !Number.isSafeInteger(size)) invalid(`the shape ${formatShape(sizes)} is impossible`);
    return size === -1 ? Open.size() : size;
  });
}

/** The shape of a tensor whose contents are stored. */
export function readStoredShape(message: Message): readonly number[] {
  const shape = readShape(message);
  if (isStatic(shape) && Number.isSafeInteger(product(shape))) return shape;
  return invalid(`a stored tensor cannot have the shape ${formatShape(shape)}`);
}

export function readTensor(message: Message): Constant {
  const dtype = storedDType(message.integer(TensorProto.dtype));
  const shape = readStoredShape(message.child(TensorProto.shape));
  const content = message.find(TensorProto.content)?.payload();
  if (!content?.length) return fill(listedValues(message, dtype), shape);
  if (dtype !== "string") return Constant.view(dtype, shape, content);
  const cursor = Cursor.over(content);
  const strings = readLengths(cursor, product(shape)).map((length) => cursor.readBytes(length));
  return Constant.fromData(dtype, shape, strings);
}

/** Whether a tensor gives any value, or has no elements to give. */
export function isSpelledOut(message: Message): boolean {
  const field = message.fields();
  while (field.next()) if (field.number >= TensorProto.content) return true;
  return readStoredShape(message.child(TensorProto.shape)).includes(0);
}

/** The lengths that come ahead of the bytes of `count` strings. */
export function readLengths(cursor: Cursor, count: number): number[] {
  if (count > cursor.remaining) damaged("a tensor has fewer strings than its shape needs");
  return range(0, count).map(() => cursor.readInteger());
}

/** A list of floats, which lie in the file just as they do in memory. */
export function readFloats(message: Message, field: number, dtype: DType): Constant {
  const runs = message.all(field, (run) => run.payload());
  const bytes = runs.length === 1 ? runs[0] : concatenate(runs);
  return Constant.view(dtype, [Math.floor(bytes.length / dtypes[dtype].bytes)], bytes);
}

/** The values that a tensor lists one by one, as a vector. */
function listedValues(message: Message, dtype: DType): Constant {
  const integers = (field: number): Constant => Constant.vector(dtype, message.integers(field));
  switch (dtype) {
    case "f32":
      return readFloats(message, TensorProto.floats, dtype);
    case "f64":
      return readFloats(message, TensorProto.doubles, dtype);
    case "c64":
      return readFloats(message, TensorProto.complex64s, dtype);
    case "c128":
      return readFloats(message, TensorProto.complex128s, dtype);
    case "f16":
    case "bf16": {
      const bits = fromValues("ui16", message.integers(TensorProto.halves));
      return Constant.view(dtype, [bits.length], bytesOf(bits));
    }
    case "string": {
      const strings = message.all(TensorProto.strings, (field) => field.payload());
      return Constant.fromData(dtype, [strings.length], strings);
    }
    case "i1":
      return integers(TensorProto.bools);
    case "i64":
      return integers(TensorProto.int64s);
    case "ui32":
      return integers(TensorProto.uint32s);
    case "ui64":
      return integers(TensorProto.uint64s);
    default:
      return integers(TensorProto.ints);
  }
}

/** A list that is too short repeats its last value, and an empty one stands for zeros. */
function fill(listed: Constant, shape: readonly number[]): Constant {
  const { dtype } = listed;
  const count = product(shape);
  if (listed.count === count) return listed.reshape(shape);
  if (listed.count > count) invalid(`${listed.count} values do not fit the shape ${formatShape(shape)}`);
  if (listed.count === 1) return Constant.splat(listed, shape);
  if (listed.count === 0) {
    const zero =
      dtype === "string" ? Constant.fromData(dtype, [], [new Uint8Array()]) : Constant.scalar(dtype, 0);
    return Constant.splat(zero, shape);
  }
  const offsets = (): Uint32Array => new Uint32Array(count).map((_, at) => Math.min(at, listed.count - 1));
  return Constant.deferred(dtype, shape, { read: () => take(dtype, listed.data(), offsets()) });
}

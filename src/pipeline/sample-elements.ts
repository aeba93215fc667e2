/** Gives a sample's elements the type of their input, where that keeps their meaning. */

import { isPliable, type TensorData } from "../formats/samples/sample.ts";
import { greatestMagnitude } from "../math/bulk/rounding.ts";
import { ConversionError, UsageError } from "../support/errors.ts";
import { product } from "../support/lists.ts";
import { quote } from "../support/text.ts";
import { Constant } from "../tensor/constant.ts";
import { bytesOf } from "../tensor/data.ts";
import { type DType, dtypes, integerRange, isComplex, isFloat } from "../tensor/dtype.ts";
import { formatShape } from "../tensor/size.ts";
import { describeType, isQuantized, type QuantizedElement } from "../tensor/type.ts";
import type { Input } from "./samples.ts";

type Numbers = Exclude<TensorData["data"], readonly unknown[]>;

/** Samples also come from plain JavaScript, so what the types promise is checked. */
export function checkTensorData(tensor: TensorData | undefined): void {
  const isSize = (size: number): boolean => Number.isInteger(size) && size >= 0;
  const isText = (item: unknown): boolean => typeof item === "string" || item instanceof Uint8Array;
  const isData = (data: unknown): boolean =>
    Array.isArray(data) ? data.every(isText) : ArrayBuffer.isView(data) && "length" in data;
  if (
    Array.isArray(tensor?.shape) &&
    tensor.shape.every(isSize) &&
    (isPliable(tensor) || isData(tensor.data))
  )
    return;
  throw new UsageError("a sample must hold a { shape, data } for each input", {
    hint: "The shape is a list of sizes. The data is a typed array, or a list of strings.",
  });
}

/** The elements are copied, as a caller may fill one array again for each sample. */
export function constantFor(
  { name, type }: Input,
  shape: readonly number[],
  data: TensorData["data"],
): Constant {
  const refuse = (problem: string, hint?: string): never => {
    throw new ConversionError(`the data for the input ${quote(name)} ${problem}`, { hint });
  };
  const { element } = type;
  const dtype = isQuantized(element) ? element.storage : element;
  if (typeof dtype !== "string") return refuse(`cannot be given, as its type is ${describeType(type)}`);
  const isText = !ArrayBuffer.isView(data);
  if (isText !== (dtype === "string"))
    refuse(`holds ${isText ? "strings" : "numbers"}, but its type is ${describeType(type)}`);
  if (data.length !== product(shape) * (isComplex(dtype) ? 2 : 1)) {
    refuse(`holds ${data.length} values, which do not make a tensor of type ${dtype}${formatShape(shape)}`);
  }
  if (isText) {
    const encode = (item: string | Uint8Array): Uint8Array =>
      typeof item === "string" ? new TextEncoder().encode(item) : new Uint8Array(item);
    return Constant.fromData(dtype, shape, data.map(encode));
  }

  const isReal = data instanceof Float32Array || data instanceof Float64Array;
  const unusable = isReal ? firstNonFinite(data) : undefined;
  if (unusable !== undefined) refuse(`holds ${unusable}`, "Remove the sample, or mend what made it.");
  // Real numbers are what a quantized tensor stands for, and integers are what it stores.
  if (isQuantized(element) && isReal) return Constant.of(dtype, shape, quantized(data, element));
  if (dtype === "f32" && data instanceof Float32Array) return Constant.fromData(dtype, shape, data.slice());
  const stray = firstThatChanges(data, dtype);
  if (stray !== undefined) refuse(`holds ${stray}, which is no value of its type, ${dtype}`);
  return Constant.of(dtype, shape, data);
}

function firstNonFinite(values: Float32Array | Float64Array): number | undefined {
  const isPlainlyFinite =
    values instanceof Float32Array &&
    Number.isFinite(greatestMagnitude(Constant.view("f32", [values.length], bytesOf(values))));
  return isPlainlyFinite ? undefined : values.find((value) => !Number.isFinite(value));
}

/** A float may be rounded, but not to infinity. An integer must be exact. */
function firstThatChanges(data: Numbers, dtype: DType): number | bigint | undefined {
  const values: Iterable<number | bigint> = data;
  if (isFloat(dtype) || isComplex(dtype)) {
    const greatest =
      dtype === "f16" ? 65_504 : dtypes[dtype].array === Float64Array ? Infinity : 3.4028235e38;
    for (const value of values) if (value > greatest || value < -greatest) return value;
    return undefined;
  }
  const [least, greatest] = integerRange(dtype);
  for (const value of values) if (value < least || value > greatest || Number(value) % 1 !== 0) return value;
  return undefined;
}

function quantized(values: Float32Array | Float64Array, element: QuantizedElement): Float64Array {
  const [least, greatest] = integerRange(element.storage).map(Number);
  const [[scale], [zeroPoint]] = [element.scales, element.zeroPoints];
  return Float64Array.from(values, (value) =>
    Math.min(Math.max(Math.round(value / scale) + zeroPoint, least), greatest),
  );
}

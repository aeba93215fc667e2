import {
  AttrValue,
  DataType,
  Dim,
  TensorProto,
  TensorShapeProto,
} from "../../../src/formats/tensorflow/schema.ts";
import { Constant } from "../../../src/tensor/constant.ts";
import type { DType } from "../../../src/tensor/dtype.ts";
import { message, utf8, varints } from "./protobuf.ts";

export type Element = DType | "resource" | "variant";
/** -1 is an open size, and undefined an unknown rank. */
export type Sizes = readonly number[] | undefined;

/** A whole number is an integer, so spell a whole float as `float(1)`. Bytes are an `AttrValue` as it is. */
export type AttributeValue = boolean | number | bigint | string | readonly number[] | Constant | Uint8Array;

export function typeCode(element: Element): number {
  return { ...DataType, resource: 20, variant: 21 }[element as keyof typeof DataType];
}

export function shapeProto(sizes: Sizes): Uint8Array {
  if (!sizes) return message({ [TensorShapeProto.unknownRank]: true });
  return message({ [TensorShapeProto.dims]: sizes.map((size) => message({ [Dim.size]: size })) });
}

export const float = (value: number) => message({ [AttrValue.float]: { float: value } });
export const type = (element: Element) => message({ [AttrValue.dtype]: typeCode(element) });
export const shape = (sizes: Sizes) => message({ [AttrValue.shape]: shapeProto(sizes) });
export const types = (elements: readonly Element[]) => list(AttrValue.dtype, elements.map(typeCode));

/** A tensor attribute, with the `TensorProto` fields that hold its values. */
export function tensor(dtype: DType, sizes: Sizes, values: Parameters<typeof message>[0]): Uint8Array {
  const fields = { [TensorProto.dtype]: typeCode(dtype), [TensorProto.shape]: shapeProto(sizes), ...values };
  return message({ [AttrValue.tensor]: message(fields) });
}

export function stringVector(values: readonly string[]): Constant {
  return Constant.fromData("string", [values.length], values.map(utf8));
}

export function attribute(value: AttributeValue): Uint8Array {
  if (value instanceof Uint8Array) return value;
  if (value instanceof Constant) {
    const isText = value.dtype === "string";
    const values = isText
      ? { [TensorProto.strings]: value.strings() }
      : { [TensorProto.content]: value.bytes() };
    return tensor(value.dtype, value.shape, values);
  }
  if (typeof value === "object") return list(AttrValue.integer, value);
  if (typeof value === "string") return message({ [AttrValue.string]: value });
  if (typeof value === "boolean") return message({ [AttrValue.bool]: value });
  return typeof value === "bigint" || Number.isInteger(value)
    ? message({ [AttrValue.integer]: value })
    : float(value);
}

function list(field: number, values: readonly number[]): Uint8Array {
  return message({ [AttrValue.list]: message({ [field]: varints(values) }) });
}

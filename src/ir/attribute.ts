/** The values that attributes take. They follow MLIR's, so text from other tools reads without a mapping. */

import { Constant } from "../tensor/constant.ts";
import type { DType } from "../tensor/dtype.ts";
import { Open, type Shape } from "../tensor/size.ts";
import type { TensorType } from "../tensor/type.ts";

/** A number with its type, such as `2 : i32` or `0.5 : f32`. */
export class TypedNumber {
  readonly value: number | bigint;
  readonly dtype: DType;

  constructor(value: number | bigint, dtype: DType) {
    this.value = value;
    this.dtype = dtype;
  }
}

/** A type. An element type alone, such as `f32`, is a bare type. */
export class TypeAttribute {
  readonly type: TensorType;

  constructor(type: TensorType) {
    this.type = type;
  }
}

/** TensorFlow's `#tf_type.shape<?x3>`. */
export class ShapeAttribute {
  readonly shape: Shape | undefined;

  constructor(shape: Shape | undefined) {
    this.shape = shape;
  }
}

/** `@name`: a function or global of the module. */
export class SymbolRef {
  readonly name: string;

  constructor(name: string) {
    this.name = name;
  }
}

/** An attribute that we carry by its MLIR spelling, without knowing what it means. */
export class OpaqueAttribute {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

/** A flag that says all by being there. A record that declares it as a boolean reads it as true. */
export const unit: OpaqueAttribute = new OpaqueAttribute("unit");

/** MLIR's `array<i64: 1, 2>`: a list like any other, which remembers how it is spelled. */
export type DenseArray = readonly Attribute[] & { readonly dtype: DType };

export function denseArray(dtype: DType, items: readonly Attribute[]): DenseArray {
  return Object.assign([...items], { dtype });
}

export function isDenseArray(list: readonly Attribute[]): list is DenseArray {
  return "dtype" in list;
}

/** A plain number or bigint is an `i64`, unless the op's record gives the attribute another type. */
export type Attribute =
  | boolean
  | number
  | bigint
  | string
  | TypedNumber
  | TypeAttribute
  | ShapeAttribute
  | SymbolRef
  | OpaqueAttribute
  | Constant
  | readonly Attribute[]
  | ReadonlyMap<string, Attribute>;

export type Attributes = { readonly [name: string]: Attribute | undefined };

export function isList(attribute: Attribute | undefined): attribute is readonly Attribute[] {
  return Array.isArray(attribute);
}

export function isDictionary(attribute: Attribute | undefined): attribute is ReadonlyMap<string, Attribute> {
  return attribute instanceof Map;
}

/** Equal keys mean equal attributes. */
export function attributesKey(attributes: Attributes): string {
  return JSON.stringify(attributes, (_, value: unknown) => {
    if (typeof value === "bigint" || typeof value === "number")
      return Object.is(value, -0) ? "#-0" : `#${value}`;
    if (value instanceof Open) return `?${value.serial} ${value.factor} ${value.offset}`;
    if (value instanceof Constant) return { constant: value.key, shape: value.shape.join() };
    return value instanceof Map ? { entries: [...value] } : value;
  });
}

/** The names of the symbols that attributes refer to. */
export function symbolsIn(attributes: Attributes): string[] {
  const names: string[] = [];
  for (const name in attributes) addSymbols(attributes[name], names);
  return names;
}

function addSymbols(attribute: Attribute | undefined, names: string[]): void {
  if (typeof attribute !== "object") return;
  if (attribute instanceof SymbolRef) names.push(attribute.name);
  else if (isList(attribute) || isDictionary(attribute))
    attribute.forEach((item: Attribute) => addSymbols(item, names));
}

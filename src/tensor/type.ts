import { unsupported } from "../support/errors.ts";
import { sameItems } from "../support/lists.ts";
import type { DType } from "./dtype.ts";
import { type Dim, formatShape, isFixed, meetDims, Open, type Shape } from "./size.ts";

/** Integers that stand for the real numbers `scale * (stored - zeroPoint)`. */
export interface QuantizedElement {
  readonly kind: "quantized";
  readonly storage: DType;
  readonly expressed: DType;
  readonly scales: readonly number[];
  readonly zeroPoints: readonly number[];
  /** The axis along which scales vary. Absent when there is one for the whole tensor. */
  readonly axis?: number;
  /** Set if there is a scale for each run of so many elements, and not one for each place along the axis. */
  readonly blockSize?: number;
  /** The stored values in use, where they are fewer than the storage type has. */
  readonly range?: readonly [least: number, greatest: number];
}

/** A handle to state, or a container. Its subtypes describe what it holds, if that is known. */
export interface HandleElement {
  readonly kind: "resource" | "variant";
  readonly subtypes: readonly TensorType[];
}

/** A type that we carry by its MLIR spelling, without knowing what it means. */
export interface OpaqueElement {
  readonly kind: "opaque";
  readonly text: string;
}

export type ElementType = DType | QuantizedElement | HandleElement | OpaqueElement;

export interface TensorType {
  readonly element: ElementType;
  /** Undefined when even the rank is unknown. */
  readonly shape: Shape | undefined;
  /** The elements of a small integer tensor, each a number or a symbol. This lets shape arithmetic fold. */
  readonly known?: readonly Dim[];
  /** Set on MLIR's types that are no tensor, such as `none`. Their shape is empty. */
  readonly bare?: true;
}

/** The most elements that `known` follows. */
export const knownLimit = 32;

/** The type of a value that inference has not reached. */
export const unknownType: TensorType = {
  element: { kind: "opaque", text: "!litesmith.unknown" },
  shape: undefined,
};

/** The type of an optional operand that is left out. */
export const noneType: TensorType = { element: { kind: "opaque", text: "none" }, shape: [], bare: true };

export function tensorType(element: ElementType, shape: Shape | undefined): TensorType {
  // With `known` always there, nearly all types have one layout, which V8 reads fastest.
  return { element, shape, known: undefined };
}

export function isUnknown(type: TensorType): boolean {
  return type.element === unknownType.element;
}

export function isQuantized(element: ElementType): element is QuantizedElement {
  return typeof element !== "string" && element.kind === "quantized";
}

/** Whether it has a scale for each block of a row. */
export function isBlockwise({ element }: TensorType): boolean {
  return isQuantized(element) && element.blockSize !== undefined;
}

export function isHandle(element: ElementType): element is HandleElement {
  return typeof element !== "string" && (element.kind === "resource" || element.kind === "variant");
}

/** Whether it is the handle of a variable or a table, and not of a list or an optional. */
export function isResource(element: ElementType): boolean {
  return isHandle(element) && element.kind === "resource";
}

/** A type that is no tensor, by its spelling. */
export function bareType(text: string): TensorType {
  return { element: { kind: "opaque", text }, shape: [], bare: true };
}

/** The plain element type, for code that can handle no other. */
export function dtypeOf({ element }: TensorType): DType {
  return typeof element === "string" ? element : unsupported(`it takes a ${element.kind} tensor`);
}

/** The type of the real numbers that a quantized tensor stands for. Any other type is its own. */
export function realType(type: TensorType): TensorType {
  return isQuantized(type.element) ? tensorType(type.element.expressed, type.shape) : type;
}

/** The shape, for code that must know the rank. */
export function shapeOf(type: TensorType): Shape {
  return type.shape ?? unsupported("the rank of an operand is unknown");
}

/** Whether two shapes are equal at run time, whatever the open sizes turn out to be. */
export function sameShape(a: Shape | undefined, b: Shape | undefined): boolean {
  return a !== undefined && b !== undefined && sameItems(a, b);
}

/** Whether two element types are the same, apart from what handles are known to hold. */
export function sameElement(a: ElementType, b: ElementType): boolean {
  if (a === b || typeof a === "string" || typeof b === "string") return a === b;
  if (a.kind === "opaque") return b.kind === "opaque" && a.text === b.text;
  if (a.kind !== "quantized" || b.kind !== "quantized") return a.kind === b.kind;
  return (
    a.storage === b.storage &&
    a.expressed === b.expressed &&
    a.axis === b.axis &&
    a.blockSize === b.blockSize &&
    sameItems(a.scales, b.scales) &&
    sameItems(a.zeroPoints, b.zeroPoints)
  );
}

/**
 * All that is known of a value that has both types, or undefined if they contradict each other.
 * The result is `current` itself when `other` adds nothing.
 */
export function refine(current: TensorType, other: TensorType): TensorType | undefined {
  if (current === other || isUnknown(other)) return current;
  if (isUnknown(current)) return other;
  const element = refineElement(current.element, other.element);
  const shape = refineDims(current.shape, other.shape);
  const known = refineDims(current.known, other.known);
  if (element === undefined || shape === null || known === null) return undefined;
  const isUnchanged = element === current.element && shape === current.shape && known === current.known;
  return isUnchanged ? current : { ...current, element, shape, known };
}

function refineElement(current: ElementType, other: ElementType): ElementType | undefined {
  if (!sameElement(current, other)) return undefined;
  if (!isHandle(current) || !isHandle(other) || other.subtypes.length === 0) return current;
  if (current.subtypes.length === 0) return other;
  if (current.subtypes.length !== other.subtypes.length) return undefined;
  const subtypes = current.subtypes.map((subtype, index) => refine(subtype, other.subtypes[index]));
  if (!subtypes.every((subtype) => subtype !== undefined)) return undefined;
  return sameItems(subtypes, current.subtypes) ? current : { kind: current.kind, subtypes };
}

/** Null on a contradiction, as undefined means that nothing is known. */
function refineDims(current: Shape | undefined, other: Shape | undefined): Shape | undefined | null {
  if (current === undefined || other === undefined) return current ?? other;
  if (sameItems(current, other)) return current;
  if (current.length !== other.length) return null;
  const dims = current.map((dim, axis) => meetDims(dim, other[axis]));
  if (!dims.every((dim) => dim !== undefined)) return null;
  return sameItems(dims, current) ? current : dims;
}

/** What is known of a value that has one type or the other, as where two branches meet. */
export function either(a: TensorType, b: TensorType): TensorType {
  if (a === b) return a;
  if (!sameElement(a.element, b.element)) return unknownType;
  const element = eitherElement(a.element, b.element);
  const other = b.shape;
  if (a.shape === undefined || a.shape.length !== other?.length) return tensorType(element, undefined);
  return tensorType(
    element,
    a.shape.map((dim, axis) => (dim === other[axis] ? dim : Open.size())),
  );
}

function eitherElement(a: ElementType, b: ElementType): ElementType {
  if (!isHandle(a) || !isHandle(b)) return a;
  const isAlike = a.subtypes.length === b.subtypes.length;
  return {
    kind: a.kind,
    subtypes: isAlike ? a.subtypes.map((type, index) => either(type, b.subtypes[index])) : [],
  };
}

/** The type without its symbols, which mean nothing outside the function that they were made in. */
export function detached(type: TensorType): TensorType {
  if (type.known === undefined && (type.shape?.every(isFixed) ?? true)) return type;
  return tensorType(
    type.element,
    type.shape?.map((dim) => (isFixed(dim) ? dim : Open.size())),
  );
}

/** A type for a message, such as `f32[?, 8]`. */
export function describeType({ element, shape }: TensorType): string {
  return `${typeof element === "string" ? element : element.kind}${formatShape(shape)}`;
}

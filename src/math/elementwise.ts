/** The making of primitives that work element by element, with broadcasting. */

import { unsupported } from "../support/errors.ts";
import { product, sameItems } from "../support/lists.ts";
import { Constant } from "../tensor/constant.ts";
import { fromValues, type Scalar } from "../tensor/data.ts";
import { type DType, isComplex, isFloat } from "../tensor/dtype.ts";
import { type Dim, isFixed, Open } from "../tensor/size.ts";
import { dtypeOf, sameShape, type TensorType, tensorType } from "../tensor/type.ts";
import { expectSameElements } from "./axes.ts";
import { broadcastOffsets, broadcastShapes } from "./broadcasting.ts";
import { cycled, type InPlace } from "./float-loops.ts";
import { apply, canBeKnown, elementsOf, type Primitive, type StaticType, type Term } from "./primitive.ts";

/** A number stands for a scalar of the other operand's type. */
export type Operand = Term | number;

export interface Unary {
  (x: Term): Term;
  readonly primitive: Primitive;
}

export interface Binary {
  (x: Operand, y: Operand): Term;
  readonly primitive: Primitive;
}

/** One function of scalars, for each kind of element that it applies to. A unary one ignores `y`. */
export interface ScalarFunction extends Pick<Primitive, "define" | "onComplex" | "shortcut" | "check"> {
  real?(x: number, y: number): number | boolean;
  /** The same as `real` on float32, for a function that is common enough to deserve a loop of its own. */
  readonly floats?: InPlace;
  /** For integers and booleans, exactly. The result wraps to its type. */
  integer?(x: bigint, y: bigint, dtype: DType): bigint | boolean;
  /** For strings, each given as a text that is equal only if the bytes are. */
  text?(x: string, y: string): boolean;
  /** For integers of which at least one is a symbol. */
  symbolic?(x: Dim, y: Dim): Dim | undefined;
  /** Set if the result is boolean whatever the operands. */
  readonly compares?: true;
}

export function unary(name: string, scalar: ScalarFunction): Unary {
  const primitive = elementwise(name, scalar);
  return Object.assign((x: Term) => apply(primitive, [x], undefined), { primitive });
}

export function binary(name: string, scalar: ScalarFunction): Binary {
  const primitive = elementwise(name, scalar);
  return Object.assign((x: Operand, y: Operand) => apply(primitive, asTerms(x, y), undefined), { primitive });
}

/** A unary function that is defined by other primitives, and keeps its operand's type. */
export function derivedUnary(name: string, define: (x: Term) => Term): Unary {
  const primitive: Primitive = { name, infer: sameType, define: ([x]) => define(x) };
  return Object.assign((x: Term) => apply(primitive, [x], undefined), { primitive });
}

/** The shape rule of a primitive whose result is like its first operand. */
export function sameType([x]: readonly TensorType[]): TensorType {
  return tensorType(dtypeOf(x), x.shape);
}

export function asTerms(x: Operand, y: Operand): [Term, Term] {
  if (typeof x !== "number") return [x, typeof y === "number" ? scalarLike(x, y) : y];
  if (typeof y === "number") throw new Error("two numbers have no element type");
  return [scalarLike(y, x), y];
}

export function scalarLike(x: Term, value: Scalar): Constant {
  return Constant.scalar(dtypeOf(x.type), value);
}

/** `x`, if `y` is a splat of `neutral` that does not broadcast it. */
export function unlessNeutral(x: Term, y: Term, neutral: number, result: TensorType): Term | undefined {
  const element = y instanceof Constant ? y.repeated : undefined;
  if (!element || element.dtype === "string" || isComplex(element.dtype)) return undefined;
  const keepsShape = y.type.shape!.length === 0 || sameShape(x.type.shape, result.shape);
  return keepsShape && element.numbers()[0] === neutral ? x : undefined;
}

function elementwise(name: string, scalar: ScalarFunction): Primitive {
  const { define, onComplex, shortcut, check } = scalar;
  return {
    name,
    define,
    onComplex,
    shortcut,
    check,
    infer(operands) {
      expectSameElements(operands);
      const dtype = dtypeOf(operands[0]);
      if (functionFor(scalar, dtype) === undefined) unsupported(`${name} is not defined for ${dtype}`);
      const { shape } = operands[0];
      const type = tensorType(
        scalar.compares ? "i1" : dtype,
        operands.length > 1 ? broadcastShapes(shape, operands[1].shape) : shape,
      );
      return canBeKnown(type) && operands.every(canBeKnown) ? withKnown(scalar, operands, type) : type;
    },
    kernel: (operands, _, result) =>
      mapFloats(scalar, operands, result) ?? fromValues(result.dtype, map(scalar, operands, result)),
  };
}

type AnyFunction = (x: unknown, y: unknown) => Scalar;

function functionFor(scalar: ScalarFunction, dtype: DType): AnyFunction | undefined {
  if (isComplex(dtype)) return undefined;
  if (dtype === "string") return scalar.text as AnyFunction | undefined;
  if (isFloat(dtype)) return scalar.real as AnyFunction | undefined;
  return scalar.integer && ((x, y) => scalar.integer!(x as bigint, y as bigint, dtype));
}

/** A constant's elements in the form that `ScalarFunction` takes. */
function argumentsOf(constant: Constant): ArrayLike<unknown> {
  if (constant.dtype === "string") return constant.strings().map(String);
  return isFloat(constant.dtype) ? constant.numbers() : constant.bigints();
}

/** For the usual cases: equal shapes, a scalar, or a value for each channel. */
function mapFloats(
  { floats }: ScalarFunction,
  operands: readonly Constant[],
  result: StaticType,
): Float32Array<ArrayBuffer> | undefined {
  const count = product(result.shape);
  const repeatsWhole = ({ shape }: Constant): boolean => {
    const first = shape.findIndex((size) => size !== 1);
    const own = first < 0 ? [] : shape.slice(first);
    return sameItems(own, result.shape.slice(result.shape.length - own.length));
  };
  if (!floats || result.dtype !== "f32" || count === 0 || !operands.every(repeatsWhole)) return undefined;
  const [x, y = x] = operands.map((operand) => operand.data() as Float32Array);
  const values = cycled(x, count);
  floats(values, y.length === count ? y : cycled(y, count));
  return values;
}

function map(scalar: ScalarFunction, operands: readonly Constant[], result: StaticType): ArrayLike<Scalar> {
  const f = functionFor(scalar, operands[0].dtype)!;
  const count = product(result.shape);
  const [x, y = x] = operands.map(argumentsOf);
  const [xAt, yAt] = operands.map(({ shape, count: own }) =>
    own === count ? undefined : broadcastOffsets(shape, result.shape),
  );
  const values: { [index: number]: Scalar; length: number } = isFloat(result.dtype)
    ? new Float64Array(count)
    : [];
  for (let index = 0; index < count; index++) {
    values[index] = f(x[xAt ? xAt[index] : index], y[yAt ? yAt[index] : index]);
  }
  return values;
}

/** Follows partly known integers. What cannot be told gets a symbol, so that its later uses are known equal. */
function withKnown(scalar: ScalarFunction, operands: readonly TensorType[], type: TensorType): TensorType {
  const [xs, ys = xs] = operands.map((operand) => {
    const elements = elementsOf(operand);
    const offsets = broadcastOffsets(operand.shape as number[], type.shape as number[]);
    return Array.from(offsets, (offset) => elements[offset]);
  });
  const known = xs.map((x, index): Dim => {
    const y = ys[index];
    if (!isFixed(x) || !isFixed(y)) return scalar.symbolic?.(x, y) ?? Open.integer();
    const exact = Number(scalar.integer!(BigInt(x), BigInt(y), dtypeOf(operands[0])));
    // Beyond this, the result may have wrapped.
    if (Math.abs(exact) >= 2 ** 31) return Open.integer();
    return type.element === "i1" ? Number(exact !== 0) : exact;
  });
  return { ...type, known };
}

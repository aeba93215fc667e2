/** Axes, and the arithmetic of row-major offsets that kernels share. */

import { invalid, unsupported } from "../support/errors.ts";
import { product, range } from "../support/lists.ts";
import type { Constant } from "../tensor/constant.ts";
import { type Data, takeRuns } from "../tensor/data.ts";
import { isInteger } from "../tensor/dtype.ts";
import { formatShape, isFixed, isStatic, type Shape } from "../tensor/size.ts";
import { describeType, dtypeOf, shapeOf, type TensorType } from "../tensor/type.ts";
import { canBeKnown, elementsOf, type Term } from "./primitive.ts";

export function rankOf(x: Term): number {
  return shapeOf(x.type).length;
}

/** An axis counted from the front. A negative one counts from the back. */
export function normalizeAxis(axis: number, rank: number): number {
  if (axis < -rank || axis >= rank) invalid(`axis ${axis} is out of range for rank ${rank}`);
  return axis < 0 ? axis + rank : axis;
}

export function expectRank(type: TensorType, rank: number, what: string): void {
  if (type.shape !== undefined && type.shape.length !== rank) {
    invalid(`its ${what} must have rank ${rank}, but has the shape ${formatShape(type.shape)}`);
  }
}

export function expectIntegers(type: TensorType, what: string): void {
  if (!isInteger(dtypeOf(type))) invalid(`its ${what} must hold integers, but is ${describeType(type)}`);
}

export function expectSameElements(types: readonly TensorType[]): void {
  for (let index = 0; index < types.length; index++) {
    if (dtypeOf(types[index]) === types[0].element) continue;
    invalid(`its operands differ in type: ${describeType(types[0])} and ${describeType(types[index])}`);
  }
}

/** What is known of each element of a small list of integers. Undefined if even their number is not known. */
export function listedIn(type: TensorType, what: string): Shape | undefined {
  expectIntegers(type, what);
  return canBeKnown(type) ? elementsOf(type) : undefined;
}

/** The elements of a small list of integers, if all are known. */
export function knownIntegers(type: TensorType, what: string): readonly number[] | undefined {
  const listed = listedIn(type, what);
  return isStatic(listed) ? listed : undefined;
}

/** As `knownIntegers`, for code that cannot do without them. */
export function integers(term: Term, what: string): readonly number[] {
  return knownIntegers(term.type, what) ?? unsupported(`its ${what} must be a constant`);
}

export function integer(term: Term, what: string): number {
  const listed = integers(term, what);
  return listed.length === 1 ? listed[0] : invalid(`its ${what} must be one integer`);
}

/** The size of an axis, for code that cannot do with an open one. */
export function fixedSize(x: Term, axis: number, what: string): number {
  const shape = shapeOf(x.type);
  const size = shape[normalizeAxis(axis, shape.length)];
  return isFixed(size) ? size : unsupported(`its ${what} must be a fixed size`);
}

export function stridesOf(shape: readonly number[]): number[] {
  return shape.map((_, axis) => product(shape.slice(axis + 1)));
}

/** For each position of `shape` in row-major order, `start + position · steps`. */
export function stridedOffsets(shape: readonly number[], steps: readonly number[], start = 0): Int32Array {
  const offsets = new Int32Array(product(shape));
  if (offsets.length === 0) return offsets;
  offsets[0] = start;
  let filled = 1;
  for (let axis = shape.length - 1; axis >= 0; axis--) {
    const end = filled * shape[axis];
    for (let index = filled; index < end; index++) offsets[index] = offsets[index - filled] + steps[axis];
    filled = end;
  }
  return offsets;
}

/** The elements of `x` at `stridedOffsets`. Those that lie side by side are taken together. */
export function takeStrided(
  x: Constant,
  shape: readonly number[],
  steps: readonly number[],
  start = 0,
): Data {
  let [outer, run] = [shape.length, 1];
  while (outer > 0 && (steps[outer - 1] === run || shape[outer - 1] === 1)) run *= shape[--outer];
  return takeRuns(x.dtype, x.data(), stridedOffsets(shape.slice(0, outer), steps, start), run);
}

/** The axes below `rank` that are not among `axes`. */
export function otherAxes(axes: readonly number[], rank: number): number[] {
  return range(0, rank).filter((axis) => !axes.includes(axis));
}

export function inversePermutation(permutation: readonly number[]): number[] {
  return permutation.map((_, axis) => permutation.indexOf(axis));
}

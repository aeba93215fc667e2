/** Between real numbers and the integers that store them. */

import { product } from "../support/lists.ts";
import { Constant } from "./constant.ts";
import { integerRange, isFloat } from "./dtype.ts";
import { isQuantized, type QuantizedElement, type TensorType } from "./type.ts";

/** The integers nearest to real numbers. Ties go away from zero, as in TFLite's kernels. */
export function storedValues(real: Constant, element: QuantizedElement): Constant {
  const values = copyOf(real);
  round(values, real.shape, element);
  return Constant.of(element.storage, real.shape, values);
}

/** What a tensor of this type stands for, given its stored integers, or real numbers that it must round. */
export function realValues(given: Constant, element: QuantizedElement): Constant {
  const values = copyOf(given);
  if (isFloat(given.dtype)) round(values, given.shape, element);
  forEachRun(given.shape, element, (start, end, scale, zeroPoint) => {
    for (let at = start; at < end; at++) values[at] = scale * (values[at] - zeroPoint);
  });
  return Constant.of(element.expressed, given.shape, values);
}

/** As `realValues`, but worked out only when they are read. */
export function deferredRealValues(given: Constant, element: QuantizedElement): Constant {
  return Constant.deferred(element.expressed, given.shape, { read: () => realValues(given, element).data() });
}

/** As `storedValues`, for a tensor of any type. */
export function asStored(real: Constant, { element }: TensorType): Constant {
  return isQuantized(element) ? storedValues(real, element) : real;
}

/** As `realValues`, for a tensor of any type. */
export function asReal(given: Constant, { element }: TensorType): Constant {
  return isQuantized(element) ? realValues(given, element) : given;
}

function copyOf(tensor: Constant): Float64Array {
  return new Float64Array(tensor.numbers());
}

/** In place. NaN becomes the integer 0. */
function round(values: Float64Array, shape: readonly number[], element: QuantizedElement): void {
  const [least, greatest] = element.range ?? integerRange(element.storage).map(Number);
  forEachRun(shape, element, (start, end, scale, zeroPoint) => {
    for (let at = start; at < end; at++) {
      const steps = Math.sign(values[at]) * Math.round(Math.abs(values[at] / scale));
      values[at] = Math.min(Math.max(steps + zeroPoint, least), greatest) || 0;
    }
  });
}

/** Visits each run of elements that share a scale. */
function forEachRun(
  shape: readonly number[],
  { axis, blockSize, scales, zeroPoints }: QuantizedElement,
  visit: (start: number, end: number, scale: number, zeroPoint: number) => void,
): void {
  const count = product(shape);
  // Some converters give a bias the axis of its filter, which the runtime never looks at.
  const run = blockSize ?? (axis === undefined ? count : product(shape.slice(axis + 1)));
  for (let start = 0; start < count; start += run) {
    const channel = (start / run) % scales.length;
    visit(start, start + run, scales[channel], zeroPoints[channel] ?? zeroPoints[0] ?? 0);
  }
}

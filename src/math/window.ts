/** The geometry that convolutions and pools share. Tensors are [batch, …spatial, channels]. */

import { invalid } from "../support/errors.ts";
import { product, range } from "../support/lists.ts";
import { addDims, type Dim, divideDims, formatShape, isFixed, Open, type Shape } from "../tensor/size.ts";

/** Each list has an entry for each spatial axis. */
export interface Sliding {
  readonly strides: readonly number[];
  readonly dilations: readonly number[];
  readonly padding: "SAME" | "VALID";
}

/** How far a dilated window reaches. */
export function extentOf(window: number, dilation: number): number {
  return (window - 1) * dilation + 1;
}

function mayBePositive(step: Dim): boolean {
  return !isFixed(step) || step >= 1;
}

/** The spatial sizes of the result. */
export function slide(input: Shape, window: Shape, { strides, dilations, padding }: Sliding): Dim[] {
  if (!strides.every(mayBePositive) || !dilations.every(mayBePositive) || !window.every(mayBePositive)) {
    invalid("its window, strides and dilations must be positive");
  }
  return input.map((size, axis) => {
    const stride = strides[axis];
    const taps = window[axis];
    if (padding === "SAME") return divideDims(addDims(size, stride - 1), stride);
    if (!isFixed(taps)) return Open.size();
    const result = divideDims(addDims(size, stride - extentOf(taps, dilations[axis])), stride);
    if (isFixed(result) && result < 0) {
      invalid(`its window ${formatShape(window)} is larger than its input ${formatShape(input)}`);
    }
    return result;
  });
}

/** What `SAME` adds before and after one axis. An odd element goes after. */
export function samePadding(size: number, extent: number, stride: number): [before: number, after: number] {
  const total = Math.max((Math.ceil(size / stride) - 1) * stride + extent - size, 0);
  return [Math.floor(total / 2), Math.ceil(total / 2)];
}

/**
 * For each output position, and then each position in the window, the input position under it, or -1 in the
 * padding. Positions are row-major over the spatial axes.
 */
export function tapsOf(input: readonly number[], window: readonly number[], sliding: Sliding): Int32Array {
  const output = slide(input, window, sliding) as number[];
  let taps: Int32Array = Int32Array.of(0);
  for (const [axis, size] of input.entries()) {
    const [stride, dilation] = [sliding.strides[axis], sliding.dilations[axis]];
    const before =
      sliding.padding === "SAME" ? samePadding(size, extentOf(window[axis], dilation), stride)[0] : 0;
    const starts = range(0, output[axis]).map((at) => at * stride - before);
    const reaches = range(0, window[axis]).map((tap) => tap * dilation);
    taps = withAxis(taps, product(window.slice(0, axis)), size, starts, reaches);
  }
  return taps;
}

/** Extends `taps`, which has `count` for each output position, by a last axis of this size. */
function withAxis(
  taps: Int32Array,
  count: number,
  size: number,
  starts: readonly number[],
  reaches: readonly number[],
): Int32Array {
  const extended = new Int32Array(taps.length * starts.length * reaches.length);
  let next = 0;
  for (let first = 0; first < taps.length; first += count) {
    for (const start of starts) {
      for (let tap = first; tap < first + count; tap++) {
        for (const reach of reaches) {
          const isInside = taps[tap] >= 0 && start + reach >= 0 && start + reach < size;
          extended[next++] = isInside ? taps[tap] * size + start + reach : -1;
        }
      }
    }
  }
  return extended;
}

export function spatial<T>(shape: readonly T[]): T[] {
  return shape.slice(1, -1);
}

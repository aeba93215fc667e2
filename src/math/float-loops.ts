/** The loops on which the interpreter spends most of its time. */

/** Rows of `length` elements in `values`, whose starts lie `stride` apart. */
export interface Rows {
  readonly values: ArrayLike<number>;
  readonly count: number;
  readonly length: number;
  readonly stride: number;
}

/** Adds the product of the vector at `from` in `x` with each row, from `start` on, to the totals from `to` on. */
export function addDotProducts(
  totals: Float64Array,
  to: number,
  x: ArrayLike<number>,
  from: number,
  { values, count, length, stride }: Rows,
  start: number,
): void {
  let row = 0;
  // Four sums at once share each load of `x`, and do not wait for one another.
  for (; row + 4 <= count; row += 4) {
    let a = 0;
    let b = 0;
    let c = 0;
    let d = 0;
    for (let index = 0, at = start + row * stride; index < length; index++, at++) {
      const factor = x[from + index];
      a += factor * values[at];
      b += factor * values[at + stride];
      c += factor * values[at + 2 * stride];
      d += factor * values[at + 3 * stride];
    }
    totals[to + row] += a;
    totals[to + row + 1] += b;
    totals[to + row + 2] += c;
    totals[to + row + 3] += d;
  }
  for (; row < count; row++) {
    let total = 0;
    for (let index = 0; index < length; index++)
      total += x[from + index] * values[start + row * stride + index];
    totals[to + row] += total;
  }
}

/** Adds the elements from `from` on in `x`, each times its own factor, to the totals from `to` on. */
export function addProducts(
  totals: Float64Array,
  to: number,
  x: ArrayLike<number>,
  from: number,
  factors: Float64Array,
): void {
  for (let at = 0; at < factors.length; at++) totals[to + at] += x[from + at] * factors[at];
}

/** Combines each element of `x` with that of `y`, in place. A unary function ignores `y`. */
export type InPlace = (x: Float32Array, y: Float32Array) => void;

type LoopName = "add" | "sub" | "mul" | "max" | "min" | "rsqrt" | "tanh" | "logistic";

// Each is a function of its own, as one loop that calls many functions makes an object of every number.
export const inPlace: Readonly<Record<LoopName, InPlace>> = {
  add(x, y) {
    for (let at = 0; at < x.length; at++) x[at] += y[at];
  },
  sub(x, y) {
    for (let at = 0; at < x.length; at++) x[at] -= y[at];
  },
  mul(x, y) {
    for (let at = 0; at < x.length; at++) x[at] *= y[at];
  },
  max(x, y) {
    for (let at = 0; at < x.length; at++) x[at] = Math.max(x[at], y[at]);
  },
  min(x, y) {
    for (let at = 0; at < x.length; at++) x[at] = Math.min(x[at], y[at]);
  },
  rsqrt(x) {
    for (let at = 0; at < x.length; at++) x[at] = 1 / Math.sqrt(x[at]);
  },
  tanh(x) {
    for (let at = 0; at < x.length; at++) x[at] = Math.tanh(x[at]);
  },
  logistic(x) {
    for (let at = 0; at < x.length; at++) x[at] = 1 / (1 + Math.exp(-x[at]));
  },
};

/** `count` elements, for which `values` are repeated. */
export function cycled(values: Float32Array, count: number): Float32Array<ArrayBuffer> {
  const all = new Float32Array(count);
  all.set(values);
  for (let filled = values.length; filled < count; filled *= 2) all.copyWithin(filled, 0, filled);
  return all;
}

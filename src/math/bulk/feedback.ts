/**
 * Rounding that compensates its error, as GPTQ does. Where two inputs vary together, the error in one's weight can be
 * made up for in the other's.
 */

import { addDotProducts } from "../float-loops.ts";

/** What is added to the variances, as a share of their mean. It keeps the weights from fitting the samples' accidents. */
const damping = 0.02;

/**
 * For each weight, the share of its error to add to each later one. These are the upper triangle U in
 * `covariance = (1 + U) D (1 + U)ᵀ`, which needs no inverse. `rows` is how many rows the covariances came from.
 */
export function feedbackFor(covariance: Float64Array, width: number, rows: number): Float32Array {
  let trace = 0;
  for (let index = 0; index < width; index++) trace += covariance[index * (width + 1)];
  if (!(trace > 0 && trace < Infinity)) return new Float32Array(width * width);
  const floor = (trace / width) * damping * (1 + width / rows);

  const upper = new Float64Array(width * width);
  const diagonal = new Float64Array(width);
  const weighted = new Float64Array(width);
  /** How much of each covariance in a column the later inputs account for. */
  const explained = new Float64Array(width);
  for (let column = width - 1; column >= 0; column--) {
    const next = column + 1;
    for (let later = next; later < width; later++) weighted[later] = upper[column * width + later] * diagonal[later];
    const rows = { values: upper, count: next, length: width - next, stride: width };
    addDotProducts(explained.fill(0), 0, weighted, next, rows, next);
    diagonal[column] = Math.max(covariance[column * width + column] - explained[column], 0) + floor;
    for (let row = 0; row < column; row++)
      upper[row * width + column] = (covariance[column * width + row] - explained[row]) / diagonal[column];
  }
  return new Float32Array(upper);
}

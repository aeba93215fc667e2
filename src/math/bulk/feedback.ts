/**
 * Rounding that compensates its error, as GPTQ does. Where two inputs vary together, the error in one's weight can be
 * made up for in the other's.
 */

import { Workspace } from "./workspace.ts";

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

  const workspace = Workspace.lease(covariance.byteLength + 8 * width);
  const matrix = new Float64Array(workspace.kernels.memory.buffer, 0, covariance.length);
  matrix.set(covariance);
  workspace.kernels.factorCovariance(0, width, floor, covariance.byteLength);
  const upper = new Float32Array(matrix);
  workspace.release();
  for (let row = 0; row < width; row++) upper.fill(0, row * width, row * width + row + 1);
  return upper;
}

/** Rounds float32 weights to narrower types, in SIMD. */

import { Constant } from "../../tensor/constant.ts";
import { fromBytes } from "../../tensor/data.ts";
import type { DType } from "../../tensor/dtype.ts";
import { covarianceOf, layoutOf } from "../statistics/moments.ts";
import { feedbackFor } from "./feedback.ts";
import type { Kernels } from "./kernels.ts";
import { load } from "./plan.ts";
import { aligned, Workspace } from "./workspace.ts";

/** The weights are taken as rows of `depth`, each with its own scale. */
export interface Rounding {
  readonly depth: number;
  readonly bits: 4 | 8;
  /** The scale to use for a row, in place of the one that suits its weights. */
  adjust?(scale: number, row: number): number;
  /** The mean of each input, for each of some equal groups of rows. */
  readonly means?: Float32Array;
  /** The inputs' second moments, with which to compensate errors. */
  readonly moments?: Float64Array;
}

export interface Rounded {
  readonly integers: Constant;
  readonly scales: readonly number[];
  /** For each row, how much the rounding adds to its product with the mean input. */
  readonly drifts: readonly number[];
}

/** The scale of a row of zeros. Kernels take no scale that is zero or subnormal. */
const leastScale = 2 ** -100;

/** With 4 bits, a few large weights are better clipped. These are the shares of the greatest that are tried. */
const clippings = [1, 0.92, 0.84, 0.76, 0.68, 0.6, 0.52];

export const greatestFloat16 = 65_504;

/** If no weight is as large as this, most would be subnormal in float16. */
const leastFloat16 = 2 ** -10;

/**
 * A file's tables come first and hold the scales, so weights are rounded before any is written. The results are kept
 * until they fill a budget. Later ones are computed again when they are written, so memory does not follow the model.
 */
export class Rounder {
  private budget = 128 << 20;

  /** Undefined if a weight is not finite. */
  toIntegers(weights: Constant, rounding: Rounding): Rounded | undefined {
    const rounded = roundRows(weights, rounding);
    const again = (): Uint8Array => roundRows(weights, rounding)!.bytes;
    const dtype = rounding.bits === 4 ? "i4" : "i8";
    return (
      rounded && {
        scales: rounded.scales,
        drifts: rounded.drifts,
        integers: this.constant(dtype, weights.shape, rounded.bytes, again),
      }
    );
  }

  /** Undefined if the weights are out of float16's range. */
  toFloat16(weights: Constant): Constant | undefined {
    const bytes = halve(weights);
    return bytes && this.constant("f16", weights.shape, bytes, () => halve(weights)!);
  }

  /** `bytes` lie in a workspace, and last only until its next use. */
  private constant(
    dtype: DType,
    shape: readonly number[],
    bytes: Uint8Array,
    again: () => Uint8Array,
  ): Constant {
    this.budget -= bytes.length;
    if (this.budget >= 0) return Constant.view(dtype, shape, bytes.slice());
    return Constant.deferred(dtype, shape, { read: () => fromBytes(dtype, again().slice()) });
  }
}

/** Lends `work` a workspace that starts with the weights, and has `spareBytes` from the address that it is given. */
function withWeights<T>(
  weights: Constant,
  spareBytes: number,
  work: (workspace: Workspace, spare: number) => T,
): T {
  const spare = aligned(weights.byteLength);
  const workspace = Workspace.lease(spare + aligned(spareBytes));
  try {
    load(weights, workspace);
    return work(workspace, spare);
  } finally {
    workspace.release();
  }
}

/** NaN if any weight is. */
export function greatestMagnitude(weights: Constant): number {
  const measure = (): Constant =>
    withWeights(weights, 0, ({ kernels }) =>
      Constant.scalar("f32", kernels.greatestMagnitude(0, weights.count)),
    );
  return weights.derive("greatest magnitude", measure).numbers()[0];
}

function halve(weights: Constant): Uint8Array | undefined {
  return withWeights(weights, 0, (workspace) => {
    const greatest = workspace.kernels.greatestMagnitude(0, weights.count);
    if (greatest !== 0 && !(greatest >= leastFloat16 && greatest <= greatestFloat16)) return undefined;
    workspace.kernels.toFloat16(0, weights.count, 0);
    return workspace.bytesAt(0, 2 * weights.count);
  });
}

function roundRows(
  weights: Constant,
  rounding: Rounding,
): (Omit<Rounded, "integers"> & { bytes: Uint8Array }) | undefined {
  const { depth, bits, adjust, means, moments } = rounding;
  const [rows, limit] = [weights.count / depth, 2 ** (bits - 1) - 1];
  return withWeights(weights, aligned(weights.count) + (means?.byteLength ?? 0), (workspace, integers) => {
    const { kernels } = workspace;
    const scales: number[] = [];
    for (let row = 0; row < rows; row++) {
      const scale = scaleFor(kernels, 4 * row * depth, depth, limit);
      if (!Number.isFinite(scale)) return undefined;
      scales.push(Math.fround(adjust?.(scale, row) ?? scale));
      kernels.roundRow(4 * row * depth, depth, scales[row], limit, integers + row * depth);
    }
    const spare = integers + aligned(weights.count);
    if (moments) compensate(workspace, { depth, limit, scales, integers, spare }, moments);

    const groups = means ? means.length / depth : 0;
    if (means) workspace.floatsAt(spare, means.length).set(means);
    const drifts = (means ? scales : []).map((scale, row) => {
      const inputs = spare + 4 * depth * Math.floor((row * groups) / rows);
      return kernels.productError(4 * row * depth, depth, scale, integers + row * depth, inputs);
    });
    return { scales, drifts, bytes: workspace.bytesAt(integers, weights.count) };
  });
}

/** Weights that lie on a grid already, as training with fake quantization leaves them, keep it exactly. */
function scaleFor(kernels: Kernels, row: number, depth: number, limit: number): number {
  const greatest = kernels.greatestMagnitude(row, depth);
  if (!(greatest / limit > leastScale)) return Math.max(greatest, leastScale);
  const steps = kernels.stepsOfGrid(row, depth, greatest, limit);
  if (steps > 0 && depth > 1) return greatest / steps;
  if (limit > 7) return greatest / limit;
  const errors = clippings.map((share) =>
    kernels.squaredError(row, depth, (share * greatest) / limit, limit),
  );
  return (clippings[Math.max(0, errors.indexOf(Math.min(...errors)))] * greatest) / limit;
}

interface Rows {
  readonly depth: number;
  readonly limit: number;
  readonly scales: readonly number[];
  readonly integers: number;
  readonly spare: number;
}

function compensate(
  workspace: Workspace,
  { depth, limit, scales, integers, spare }: Rows,
  moments: Float64Array,
): void {
  for (const block of layoutOf(depth).blocks) {
    const { start, width } = block;
    const feedback = feedbackFor(covarianceOf(moments, block), width, moments[0]);
    const end = spare + feedback.byteLength;
    workspace.reserve(end + 4 * width);
    workspace.floatsAt(spare, feedback.length).set(feedback);
    scales.forEach((scale, row) => {
      const first = row * depth + start;
      workspace.kernels.roundRowWithFeedback(4 * first, width, scale, limit, integers + first, spare, end);
    });
  }
}

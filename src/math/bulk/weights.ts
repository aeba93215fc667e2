/** Transposing and scaling of large constants, deferred until they are read, and then done in SIMD. */

import { product, range } from "../../support/lists.ts";
import { Constant } from "../../tensor/constant.ts";
import { dtypes } from "../../tensor/dtype.ts";
import { Plan } from "./plan.ts";

/** For fewer elements than this, the plain kernels are as quick. */
const fewestElements = 64;

/** Undefined unless the elements have four bytes and the last axis moves. */
export function transposedInBulk(x: Constant, permutation: readonly number[]): Constant | undefined {
  if (dtypes[x.dtype].bytes !== 4 || x.count < fewestElements) return undefined;
  const { shape, order } = mergeAxes(x.shape, permutation);
  if (order.at(-1) === shape.length - 1) return undefined;

  const transposed = permutation.map((axis) => x.shape[axis]);
  const make = (): Constant => Constant.deferred(x.dtype, transposed, new Plan(x, { shape, order }));
  return x.derive(`transpose ${shape.join()} ${order.join()}`, make).reshape(transposed);
}

/** Undefined unless `factors` is one float32, or one for each position along some axis of `x`. */
export function scaledInBulk(x: Constant, factors: Constant): Constant | undefined {
  const lead = x.shape.length - factors.shape.length;
  if (x.dtype !== "f32" || x.count < fewestElements || lead < 0 || factors.count >= x.count) return undefined;
  const channels = factors.count;
  const axis = channels === 1 ? -1 : factors.shape.indexOf(channels) + lead;
  if (channels !== 1 && (axis < lead || x.shape[axis] !== channels)) return undefined;

  const inner = product(x.shape.slice(axis + 1));
  const make = (): Constant => Constant.deferred(x.dtype, x.shape, new Plan(x, { factors, inner }));
  return x.derive(`scale ${inner} ${factors.key}`, make).reshape(x.shape);
}

/** The same transposition with no axes of size 1, and with axes that stay neighbours made one. */
export function mergeAxes(
  shape: readonly number[],
  permutation: readonly number[],
): { shape: number[]; order: number[] } {
  const kept = range(0, shape.length).filter((axis) => shape[axis] !== 1);
  const runs: number[][] = [];
  for (const axis of permutation.filter((each) => shape[each] !== 1)) {
    const run = runs.at(-1);
    if (run && kept[kept.indexOf(run.at(-1)!) + 1] === axis) run.push(axis);
    else runs.push([axis]);
  }
  const inSource = runs.toSorted((a, b) => a[0] - b[0]);
  return {
    shape: inSource.map((run) => product(run.map((axis) => shape[axis]))),
    order: runs.map((run) => inSource.indexOf(run)),
  };
}

import { invalid } from "../support/errors.ts";
import { range } from "../support/lists.ts";
import { type Dim, formatShape, isFixed, Open, type Shape } from "../tensor/size.ts";
import { stridedOffsets, stridesOf } from "./axes.ts";

/** The shape to which two broadcast, by NumPy's rule. */
export function broadcastShapes(a: Shape | undefined, b: Shape | undefined): Shape | undefined {
  if (a === undefined || b === undefined) return undefined;
  if (a.length < b.length) return broadcastShapes(b, a);
  if (a === b || b.length === 0) return a;
  const lead = a.length - b.length;
  return a.map((dim, axis): Dim => {
    const other = axis < lead ? 1 : b[axis - lead];
    if (dim === other || other === 1) return dim;
    if (dim === 1) return other;
    // An open size beside a fixed one is either that or 1. Of two open ones, either may be the 1.
    if (!isFixed(dim)) return isFixed(other) ? other : Open.size();
    return isFixed(other)
      ? invalid(`the shapes ${formatShape(a)} and ${formatShape(b)} do not broadcast`)
      : dim;
  });
}

/** For each element of a tensor broadcast to `to`, its offset in the tensor of shape `from`. */
export function broadcastOffsets(from: readonly number[], to: readonly number[]): Int32Array {
  const strides = stridesOf(from);
  const lead = to.length - from.length;
  const steps = range(-lead, from.length).map((axis) => (axis < 0 || from[axis] === 1 ? 0 : strides[axis]));
  return stridedOffsets(to, steps);
}

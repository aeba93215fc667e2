/** Sizes that may be open, and the little algebra that tells when two are equal. */

import { memoized } from "../support/lists.ts";

let symbols = 0;

/**
 * An integer that is known only at run time: `factor * root + offset`. Two that are the same object are
 * equal; two different ones may be equal too. An open size may turn out to be 1, and so broadcast.
 */
export class Open {
  /** Where two symbols name one integer, the one with the lower serial is kept, so inference settles. */
  readonly serial: number;
  /** Whether it derives from a tensor's size, and so cannot be the -1 that some ops take as a wildcard. */
  readonly isSize: boolean;
  readonly root: Open;
  readonly factor: number;
  readonly offset: number;
  private relatives?: Map<string, Open>;

  private constructor(isSize: boolean, root?: Open, factor = 1, offset = 0) {
    this.serial = root?.serial ?? symbols++;
    this.isSize = isSize;
    this.root = root ?? this;
    this.factor = factor;
    this.offset = offset;
  }

  static size(): Open {
    return new Open(true);
  }

  static integer(): Open {
    return new Open(false);
  }

  /** `factor * this.root + offset`, which is always the same object for the same numbers. */
  linear(factor: number, offset: number): Dim {
    const { root } = this;
    if (factor === 0) return offset;
    if (factor === 1 && offset === 0) return root;
    root.relatives ??= new Map();
    const make = (): Open => new Open(root.isSize && factor > 0, root, factor, offset);
    return memoized(root.relatives, `${factor} ${offset}`, make);
  }

  toString(): string {
    return "?";
  }
}

export type Dim = number | Open;
export type Shape = readonly Dim[];

export function isFixed(dim: Dim): dim is number {
  return typeof dim === "number";
}

export function isStatic(shape: Shape | undefined): shape is readonly number[] {
  if (shape === undefined) return false;
  for (let axis = 0; axis < shape.length; axis++) if (typeof shape[axis] !== "number") return false;
  return true;
}

export function openShape(rank: number): Open[] {
  return Array.from({ length: rank }, () => Open.size());
}

/** A value read as a size. One that might be a wildcard says nothing about the size. */
export function asSize(value: Dim): Dim {
  return isFixed(value) || value.isSize ? value : Open.size();
}

function unknownFrom(a: Dim, b: Dim): Open {
  const isSize = (dim: Dim): boolean => (isFixed(dim) ? dim >= 0 : dim.isSize);
  return isSize(a) && isSize(b) ? Open.size() : Open.integer();
}

export function addDims(a: Dim, b: Dim): Dim {
  if (isFixed(a)) return isFixed(b) ? a + b : b.linear(b.factor, b.offset + a);
  if (isFixed(b)) return a.linear(a.factor, a.offset + b);
  return a.root === b.root ? a.linear(a.factor + b.factor, a.offset + b.offset) : unknownFrom(a, b);
}

export function subtractDims(a: Dim, b: Dim): Dim {
  return addDims(a, multiplyDims(b, -1));
}

export function multiplyDims(a: Dim, b: Dim): Dim {
  // Adding zero turns -0 into 0.
  if (isFixed(a)) return isFixed(b) ? a * b + 0 : b.linear(b.factor * a, b.offset * a + 0);
  return isFixed(b) ? multiplyDims(b, a) : unknownFrom(a, b);
}

/** `a / b`, rounded down. */
export function divideDims(a: Dim, b: Dim): Dim {
  if (!isFixed(b) || b === 0) return unknownFrom(a, b);
  if (isFixed(a)) return Math.floor(a / b) + 0;
  return a.factor % b === 0 ? a.linear(a.factor / b, Math.floor(a.offset / b) + 0) : unknownFrom(a, b);
}

export function elementCount(shape: Shape): Dim {
  return shape.reduce(multiplyDims, 1);
}

/** What is known of a size that is both `a` and `b`, or undefined if none can be. */
export function meetDims(a: Dim, b: Dim): Dim | undefined {
  if (isFixed(a)) return isFixed(b) && a !== b ? undefined : a;
  return isFixed(b) || b.serial < a.serial ? b : a;
}

/** A shape as TensorFlow and TFLite write it, with -1 for each open size. */
export function withWildcards(shape: Shape): number[] {
  return shape.map((dim) => (isFixed(dim) ? dim : -1));
}

export function formatShape(shape: Shape | undefined): string {
  return shape === undefined ? "[any rank]" : `[${shape.join(", ")}]`;
}

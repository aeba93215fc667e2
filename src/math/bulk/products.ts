/** Products with large float32 matrices, in SIMD. */

import { lazy, memoized } from "../../support/lists.ts";
import type { Constant } from "../../tensor/constant.ts";
import { load } from "./plan.ts";
import { aligned, Workspace } from "./workspace.ts";

/** A smaller matrix takes no time in the plain kernel, which sums in float64. */
const fewestElements = 1 << 14;

/** The most that all the operands of one product may take. Past it, they would not fit in a workspace. */
const mostBytes = 1 << 30;

/** Once the kept matrices would pass this, all are dropped. */
const mostKeptBytes = 128 << 20;

/** A matrix in a workspace, whose memory is free from `end` on. */
interface Placed {
  readonly workspace: Workspace;
  readonly address: number;
  readonly end: number;
}

/** A loop multiplies by one matrix at every step, so those that are used again stay in a workspace. */
class KeptMatrices {
  private readonly workspace = Workspace.lease(0);
  private readonly addresses = new Map<string, number>();
  private end = 0;

  place(matrix: Constant): Placed {
    const address = memoized(this.addresses, matrix.key, () => this.add(matrix.bytes()));
    return { workspace: this.workspace, address, end: this.end };
  }

  private add(bytes: Uint8Array): number {
    if (this.end + bytes.length > mostKeptBytes) {
      this.addresses.clear();
      this.end = 0;
    }
    const address = this.end;
    this.end = aligned(address + bytes.length);
    this.workspace.reserve(this.end);
    this.workspace.bytesAt(address, bytes.length).set(bytes);
    return address;
  }
}

const kept = lazy(() => new KeptMatrices());

/** The keys of the latest matrices. */
const recent: string[] = [];
const mostRecent = 32;

/** Each row of `x` times each row of `matrix`. Undefined unless that is a large one of float32, with no other axes. */
export function multipliedInBulk(x: Constant, matrix: Constant): Float32Array<ArrayBuffer> | undefined {
  if (matrix.dtype !== "f32" || matrix.shape.length !== 2 || matrix.count < fewestElements) return undefined;
  const [rows, depth] = matrix.shape;
  if (x.byteLength + matrix.byteLength + (x.byteLength / depth) * rows > mostBytes) return undefined;

  // Reading them may itself take a product, so it comes before the matrix is placed.
  const vectors = x.bytes();
  if (recent.includes(matrix.key)) return multiply(vectors, kept().place(matrix), matrix.shape);
  if (recent.push(matrix.key) > mostRecent) recent.shift();
  const workspace = Workspace.lease(0);
  try {
    load(matrix, workspace);
    return multiply(vectors, { workspace, address: 0, end: aligned(matrix.byteLength) }, matrix.shape);
  } finally {
    workspace.release();
  }
}

function multiply(
  vectors: Uint8Array,
  { workspace, address, end }: Placed,
  [rows, depth]: readonly number[],
): Float32Array<ArrayBuffer> {
  const count = vectors.length / 4 / depth;
  const target = aligned(end + vectors.length);
  workspace.reserve(target + 4 * count * rows);
  workspace.bytesAt(end, vectors.length).set(vectors);
  workspace.kernels.multiplyByRows(end, count, address, rows, depth, target);
  return workspace.floatsAt(target, count * rows).slice();
}

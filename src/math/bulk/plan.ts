/** A constant of 4-byte elements and the steps to take on it. It goes from its file into a workspace, and on to the sink. */

import type { Constant, Storage } from "../../tensor/constant.ts";
import { type Data, fromBytes } from "../../tensor/data.ts";
import { otherAxes, stridedOffsets, stridesOf } from "../axes.ts";
import { aligned, Workspace } from "./workspace.ts";

/** Its last axis moves. */
export interface Transposition {
  readonly shape: readonly number[];
  readonly order: readonly number[];
}

/** Of floats that are taken as [any, factors.count, inner]. */
export interface Scaling {
  readonly factors: Constant;
  readonly inner: number;
}

type Step = Transposition | Scaling;

/** What the kernel that transposes works in. */
const scratchBytes = 4096;

/** A band of a result stays in the second-level cache from being made until it has been passed on. */
const bandBytes = 1 << 18;

/** The kernel is fastest on so many columns, or a multiple. */
const tileColumns = 16;

export class Plan implements Storage {
  readonly source: Constant;
  readonly steps: readonly Step[];
  readonly work: number;

  constructor(input: Constant, step: Step) {
    const earlier = input.storage instanceof Plan ? input.storage : undefined;
    this.source = earlier?.source ?? input;
    this.steps = [...(earlier?.steps ?? []), step];
    this.work = input.work + 1 + (isScaling(step) ? step.factors.work : 0);
  }

  read(): Data {
    const bytes = new Uint8Array(this.source.byteLength);
    this.readInto(bytes);
    return fromBytes(this.source.dtype, bytes);
  }

  readInto(target: Uint8Array): void {
    let done = 0;
    for (const chunk of this.chunks()) {
      target.set(chunk, done);
      done += chunk.length;
    }
  }

  /** If the last transposition is that of a matrix, its result is never whole in memory. */
  *chunks(): Iterable<Uint8Array> {
    const { source, steps } = this;
    const last = steps.findLastIndex((step) => !isScaling(step));
    const shape = (steps[last] as Transposition | undefined)?.shape;
    const workspace = Workspace.lease(0);
    try {
      const run = new Run(workspace, this);
      if (shape?.length === 2) {
        run.take(steps.slice(0, last));
        yield* run.transposeInBands(shape[0], shape[1], steps.slice(last + 1) as Scaling[]);
      } else {
        run.take(steps);
        yield workspace.bytesAt(0, source.byteLength);
      }
    } finally {
      workspace.release();
    }
  }
}

/** Puts a constant at the start of a workspace, and may overwrite what follows. */
export function load(constant: Constant, workspace: Workspace): void {
  const { storage } = constant;
  if (storage instanceof Plan) return new Run(workspace, storage).take(storage.steps);
  workspace.reserve(constant.byteLength);
  constant.readInto(workspace.bytesAt(0, constant.byteLength));
}

function isScaling(step: Step): step is Scaling {
  return "factors" in step;
}

/** One carrying out of a plan. The workspace holds the tensor, as much spare room, the scratch and the factors. */
class Run {
  private readonly workspace: Workspace;
  private readonly source: Constant;
  private readonly spare: number;
  private readonly scratch: number;
  private readonly factors = new Map<Step, number>();

  constructor(workspace: Workspace, { source, steps }: Plan) {
    this.workspace = workspace;
    this.source = source;
    this.spare = aligned(source.byteLength);
    this.scratch = 2 * this.spare;
    let end = this.scratch + scratchBytes;
    workspace.reserve(end);
    for (const step of steps.filter(isScaling)) {
      const bytes = step.factors.bytes();
      workspace.reserve(end + bytes.length);
      workspace.bytesAt(end, bytes.length).set(bytes);
      this.factors.set(step, end);
      end = aligned(end + bytes.length);
    }
  }

  /** Reads the source, and leaves what these steps make of it at the start of the workspace. */
  take(steps: readonly Step[]): void {
    const { source, spare } = this;
    let address = steps.filter((step) => !isScaling(step)).length % 2 === 0 ? 0 : spare;
    source.readInto(this.workspace.bytesAt(address, source.byteLength));
    for (const step of steps) {
      if (isScaling(step)) {
        this.scale(step, address, 0, source.count);
      } else {
        this.transpose(step, address, spare - address);
        address = spare - address;
      }
    }
  }

  /** Of the matrix at the start of the workspace. */
  *transposeInBands(rows: number, columns: number, scalings: readonly Scaling[]): Iterable<Uint8Array> {
    const { workspace, spare, scratch } = this;
    const widest = tileColumns * Math.ceil(bandBytes / (4 * rows * tileColumns));
    for (let column = 0; column < columns; column += widest) {
      const width = Math.min(widest, columns - column);
      workspace.kernels.transpose(4 * column, 4 * columns, spare, 4 * rows, rows, width, scratch);
      for (const scaling of scalings) this.scale(scaling, spare, column * rows, width * rows);
      yield workspace.bytesAt(spare, 4 * width * rows);
    }
  }

  private scale(step: Scaling, address: number, first: number, count: number): void {
    this.workspace.kernels.scale(
      address,
      first,
      count,
      this.factors.get(step)!,
      step.factors.count,
      step.inner,
    );
  }

  private transpose({ shape, order }: Transposition, from: number, to: number): void {
    const columnAxis = shape.length - 1;
    const rowAxis = order[columnAxis];
    const sourceStrides = stridesOf(shape).map((stride) => 4 * stride);
    const resultStrides = stridesOf(order.map((axis) => shape[axis]));
    const targetStrides = shape.map((_, axis) => 4 * resultStrides[order.indexOf(axis)]);
    const outer = otherAxes([rowAxis, columnAxis], shape.length);
    const pick = (list: readonly number[]): number[] => outer.map((axis) => list[axis]);
    const targets = stridedOffsets(pick(shape), pick(targetStrides));
    stridedOffsets(pick(shape), pick(sourceStrides)).forEach((source, index) => {
      this.workspace.kernels.transpose(
        from + source,
        sourceStrides[rowAxis],
        to + targets[index],
        targetStrides[columnAxis],
        shape[rowAxis],
        shape[columnAxis],
        this.scratch,
      );
    });
  }
}

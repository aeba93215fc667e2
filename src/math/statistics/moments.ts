/** The second moments of the rows that a layer multiplies by its weights. Inputs that lie far apart are not paired. */

import { product, range, sameItems } from "../../support/lists.ts";
import { bytesOf } from "../../tensor/data.ts";
import { aligned, type Workspace } from "../bulk/workspace.ts";
import { type Sliding, spatial, tapsOf } from "../window.ts";

/** How a layer's input is cut into rows: by a sliding window, or else just in order. */
export interface Patching {
  readonly channels: number;
  readonly window?: { readonly sizes: readonly number[]; readonly sliding: Sliding };
}

/** The most inputs that are paired with one another. Time and memory grow with it. */
const widestBlock = 640;

/** More rows of one sample tell little that is new. */
const mostRows = 256;

const goldenRatio = (Math.sqrt(5) - 1) / 2;

export interface Block {
  readonly start: number;
  readonly width: number;
  /** Where its products start among the totals. */
  readonly offset: number;
}

export function depthOf({ channels, window }: Patching): number {
  return window?.sizes.reduce((depth, size) => depth * size, channels) ?? channels;
}

const wholeFours = (count: number): number => 4 * Math.ceil(count / 4);

/** The totals are the number of rows, the sum of each input, and then each block's products. */
export function layoutOf(depth: number): { readonly blocks: readonly Block[]; readonly length: number } {
  const step = wholeFours(depth / Math.ceil(depth / widestBlock));
  let length = 1 + wholeFours(depth);
  const blocks = range(0, Math.ceil(depth / step)).map((index) => {
    const block = { start: index * step, width: Math.min(step, depth - index * step), offset: length };
    const tiles = Math.ceil(block.width / 4);
    length += 8 * tiles * (tiles + 1);
    return block;
  });
  return { blocks, length };
}

/** In multiply-adds, for a tensor of so many rows. Adding to a total takes about as long as several. */
export function workOfMoments(patching: Patching, rows: number): number {
  return (Math.min(rows, mostRows) + 16) * layoutOf(depthOf(patching)).length;
}

/** Adds a tensor's rows to the totals, and uses the memory that follows it. */
export function measureMoments(
  workspace: Workspace,
  data: number,
  shape: readonly number[],
  patching: Patching,
  totals: number,
): void {
  const depth = depthOf(patching);
  const starts = runStartsFor(shape, patching);
  const [runs, columns] = [depth / patching.channels, wholeFours(depth)];
  const rows = starts.length / runs;
  const list = aligned(data + 4 * product(shape));
  const copy = aligned(list + starts.byteLength);
  workspace.reserve(copy + 4 * rows * columns);
  workspace.bytesAt(list, starts.byteLength).set(bytesOf(starts));

  const { kernels } = workspace;
  kernels.gatherRuns(data, list, rows, runs, patching.channels, copy, 4 * columns);
  new Float64Array(kernels.memory.buffer, totals, 1)[0] += rows;
  kernels.measureSums(copy, rows, columns, totals + 8);
  for (const { start, width, offset } of layoutOf(depth).blocks) {
    kernels.measureProducts(copy + 4 * start, rows, wholeFours(width), 4 * columns, totals + 8 * offset);
  }
}

/** What was last worked out for a window. Sample after sample has the same shape. */
const lastStarts = new WeakMap<
  object,
  { readonly shape: readonly number[]; readonly starts: Int32Array<ArrayBuffer> }
>();

function runStartsFor(shape: readonly number[], patching: Patching): Int32Array<ArrayBuffer> {
  const { window } = patching;
  const last = window && lastStarts.get(window);
  const starts = last && sameItems(last.shape, shape) ? last.starts : runStarts(shape, patching);
  if (window) lastStarts.set(window, { shape, starts });
  return starts;
}

/** For rows from all over the tensor, where the channels under each tap start, or -1 in the padding. */
function runStarts(shape: readonly number[], patching: Patching): Int32Array<ArrayBuffer> {
  const { channels, window } = patching;
  const count = product(shape);
  const tapCount = depthOf(patching) / channels;
  const taps = window ? tapsOf(spatial(shape), window.sizes, window.sliding) : Int32Array.of(0);
  const images = window ? shape[0] : count / channels;
  const positions = taps.length / tapCount;
  const available = images * positions;
  const rows = Math.min(available, mostRows);
  const starts = new Int32Array(rows * tapCount);
  for (let row = 0; row < rows; row++) {
    const chosen = rows === available ? row : Math.floor(((row * goldenRatio) % 1) * available);
    const image = (Math.floor(chosen / positions) * count) / images;
    for (let tap = 0; tap < tapCount; tap++) {
      const pixel = taps[(chosen % positions) * tapCount + tap];
      starts[row * tapCount + tap] = pixel < 0 ? -1 : image + pixel * channels;
    }
  }
  return starts;
}

/** The totals that would have come of inputs times these factors. */
export function scaledMoments(
  totals: Float64Array,
  depth: number,
  factorOf: (input: number) => number,
): Float64Array {
  const scaled = totals.slice();
  for (let input = 0; input < depth; input++) scaled[1 + input] *= factorOf(input);
  for (const { start, width, offset } of layoutOf(depth).blocks) {
    for (let down = 0; down < width; down++) {
      for (let across = 0; across <= down; across++) {
        scaled[offset + placeOf(down, across)] *= factorOf(start + down) * factorOf(start + across);
      }
    }
  }
  return scaled;
}

/** Where a product lies among those of its block. */
function placeOf(down: number, across: number): number {
  const tile = ((down >> 2) * ((down >> 2) + 1)) / 2 + (across >> 2);
  return 16 * tile + 4 * (down & 3) + (across & 3);
}

/** The covariances of a block's inputs, as a square matrix. */
export function covarianceOf(totals: Float64Array, { start, width, offset }: Block): Float64Array {
  const [rows] = totals;
  const mean = (input: number): number => totals[1 + start + input] / rows;
  const covariance = new Float64Array(width * width);
  for (let down = 0; down < width; down++) {
    for (let across = 0; across <= down; across++) {
      const moment = totals[offset + placeOf(down, across)] / rows;
      covariance[down * width + across] = covariance[across * width + down] =
        moment - mean(down) * mean(across);
    }
  }
  return covariance;
}

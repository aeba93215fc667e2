// Kernels that sum up float32 activations. Each adds what it finds to `totals`, which are float64.

import { greatestOf, greatestUnsignedOf } from "./lanes";

const signBit: i32 = 1 << 31;

function raise(total: usize, value: f64): void {
  store<f64>(total, max(load<f64>(total), value));
}

function add(total: usize, value: f64): void {
  store<f64>(total, load<f64>(total) + value);
}

function addLanes(totals: usize, lanes: v128): void {
  const high = i64x2.shuffle(lanes, lanes, 1, 1);
  v128.store(totals, f64x2.add(v128.load(totals), f64x2.promote_low_f32x4(lanes)));
  v128.store(totals, f64x2.add(v128.load(totals, 16), f64x2.promote_low_f32x4(high)), 16);
}

function raiseLanes(totals: usize, lanes: v128): void {
  const high = i64x2.shuffle(lanes, lanes, 1, 1);
  v128.store(totals, f64x2.pmax(v128.load(totals), f64x2.promote_low_f32x4(lanes)));
  v128.store(totals, f64x2.pmax(v128.load(totals, 16), f64x2.promote_low_f32x4(high)), 16);
}

/** How far the finite elements reach below zero, and how far above. */
export function measureExtent(data: usize, count: usize, totals: usize): void {
  // As signed integers the greatest bits are those of the highest float, and as unsigned those of the lowest.
  const whole = count & ~7;
  let highest = i32x4.splat(0);
  let lowest = i32x4.splat(signBit);
  for (let at = data; at < data + whole * 4; at += 32) {
    highest = i32x4.max_s(highest, i32x4.max_s(v128.load(at), v128.load(at, 16)));
    lowest = i32x4.max_u(lowest, i32x4.max_u(v128.load(at), v128.load(at, 16)));
  }
  const above = reinterpret<f32>(greatestUnsignedOf(highest));
  const below = -reinterpret<f32>(greatestUnsignedOf(lowest));
  const measured = isFinite(above) && isFinite(below) ? whole : 0;
  if (measured > 0) {
    raise(totals, below);
    raise(totals + 8, above);
  }
  measureFiniteExtent(data + measured * 4, count - measured, totals);
}

function measureFiniteExtent(data: usize, count: usize, totals: usize): void {
  const end = data + count * 4;
  let below = f32x4.splat(0);
  let above = f32x4.splat(0);
  for (; data + 16 <= end; data += 16) {
    const lanes = v128.load(data);
    const finite = v128.and(lanes, f32x4.lt(f32x4.abs(lanes), f32x4.splat(Infinity)));
    below = f32x4.pmin(below, finite);
    above = f32x4.pmax(above, finite);
  }
  raise(totals, greatestOf(f32x4.neg(below)));
  raise(totals + 8, greatestOf(above));
  for (; data < end; data += 4) {
    if (!isFinite(load<f32>(data))) continue;
    raise(totals, -load<f32>(data));
    raise(totals + 8, load<f32>(data));
  }
}

/**
 * Counts every `stride`th element, as `stride` elements. A magnitude's bin is its exponent and the first four bits of
 * its fraction, less `first`. There are `bins` for each sign, outwards from the middle. Zeros are not counted.
 */
export function measureHistogram(
  data: usize,
  count: usize,
  stride: usize,
  first: i32,
  bins: i32,
  totals: usize,
): void {
  const middle = totals + <usize>bins * 8;
  for (const end = data + count * 4; data < end; data += stride * 4) {
    const bits = load<i32>(data);
    const magnitude = bits & 0x7fffffff;
    // Zeros add nothing, each to another bin, so that they need not wait for one another.
    const level = select<i32>((magnitude >> 19) - first, (<i32>data >> 2) & 15, magnitude != 0);
    const bin = max(0, min(bins - 1, level));
    add(middle + <usize>((bin ^ (bits >> 31)) * 8), select<f64>(<f64>stride, 0, magnitude != 0));
  }
}

/** The negative of the least of the rows' maxima. Rows that lie wholly below `-ignored` do not count. */
export function measureRowDepth(data: usize, rows: usize, length: usize, ignored: f32, totals: usize): void {
  for (let row: usize = 0; row < rows; row++) {
    const end = data + length * 4;
    let lanes = f32x4.splat(-Infinity);
    for (; data + 16 <= end; data += 16) lanes = f32x4.pmax(lanes, v128.load(data));
    let greatest = greatestOf(lanes);
    for (; data < end; data += 4) greatest = max(greatest, load<f32>(data));
    if (greatest > -ignored) raise(totals, -greatest);
  }
}

/** The sum of each column. */
export function measureSums(data: usize, rows: usize, columns: usize, totals: usize): void {
  // A few rows are summed in registers at a time, and so within float32's precision.
  for (let top: usize = 0; top < rows; top += 16) {
    const end = data + min(top + 16, rows) * columns * 4;
    let column: usize = 0;
    for (; column + 4 <= columns; column += 4) {
      let lanes = f32x4.splat(0);
      for (let at = data + (top * columns + column) * 4; at < end; at += columns * 4) {
        lanes = f32x4.add(lanes, v128.load(at));
      }
      addLanes(totals + column * 8, lanes);
    }
    for (; column < columns; column++) {
      for (let at = data + (top * columns + column) * 4; at < end; at += columns * 4) {
        add(totals + column * 8, load<f32>(at));
      }
    }
  }
}

/** The greatest magnitude in each column. */
export function measurePeaks(data: usize, rows: usize, columns: usize, totals: usize): void {
  for (let top: usize = 0; top < rows; top += 16) {
    const end = data + min(top + 16, rows) * columns * 4;
    let column: usize = 0;
    for (; column + 4 <= columns; column += 4) {
      let lanes = f32x4.splat(0);
      for (let at = data + (top * columns + column) * 4; at < end; at += columns * 4) {
        lanes = f32x4.pmax(lanes, f32x4.abs(v128.load(at)));
      }
      raiseLanes(totals + column * 8, lanes);
    }
    for (; column < columns; column++) {
      for (let at = data + (top * columns + column) * 4; at < end; at += columns * 4) {
        raise(totals + column * 8, abs(load<f32>(at)));
      }
    }
  }
}

/**
 * The sums of the products of each two of the first `columns`, which is a multiple of 4. They are stored in tiles of
 * 4 by 4, row by row of the lower triangle. `stride` is the distance between rows, in bytes.
 */
export function measureProducts(
  data: usize,
  rows: usize,
  columns: usize,
  stride: usize,
  totals: usize,
): void {
  const end = data + rows * stride;
  for (let down: usize = 0; down < columns; down += 4) {
    for (let across: usize = 0; across <= down; across += 8) {
      // Two tiles at once share each load. On the diagonal there may be only one left, which is then taken twice.
      const isPair = across < down;
      const next = isPair ? across + 4 : across;
      let a0 = f32x4.splat(0);
      let a1 = a0;
      let a2 = a0;
      let a3 = a0;
      let b0 = a0;
      let b1 = a0;
      let b2 = a0;
      let b3 = a0;
      for (let row = data; row < end; row += stride) {
        const a = v128.load(row + across * 4);
        const b = v128.load(row + next * 4);
        const factors = row + down * 4;
        a0 = addProduct(a0, a, v128.load32_splat(factors));
        b0 = addProduct(b0, b, v128.load32_splat(factors));
        a1 = addProduct(a1, a, v128.load32_splat(factors, 4));
        b1 = addProduct(b1, b, v128.load32_splat(factors, 4));
        a2 = addProduct(a2, a, v128.load32_splat(factors, 8));
        b2 = addProduct(b2, b, v128.load32_splat(factors, 8));
        a3 = addProduct(a3, a, v128.load32_splat(factors, 12));
        b3 = addProduct(b3, b, v128.load32_splat(factors, 12));
      }
      totals = addTile(totals, a0, a1, a2, a3);
      if (isPair) totals = addTile(totals, b0, b1, b2, b3);
    }
  }
}

function addProduct(sum: v128, x: v128, y: v128): v128 {
  return f32x4.add(sum, f32x4.mul(x, y));
}

/** Returns where the next tile lies. */
function addTile(totals: usize, first: v128, second: v128, third: v128, fourth: v128): usize {
  addLanes(totals, first);
  addLanes(totals + 32, second);
  addLanes(totals + 64, third);
  addLanes(totals + 96, fourth);
  return totals + 128;
}

/**
 * Makes `rows` rows, `stride` bytes apart, of `runs` runs of `length` elements each. `starts` has the position in
 * `data` of each run, or a negative number for one of zeros.
 */
export function gatherRuns(
  data: usize,
  starts: usize,
  rows: usize,
  runs: usize,
  length: usize,
  target: usize,
  stride: usize,
): void {
  memory.fill(target, 0, rows * stride);
  for (let row: usize = 0; row < rows; row++) {
    for (let run: usize = 0; run < runs; run++, starts += 4) {
      const start = load<i32>(starts);
      if (start >= 0) copyRun(data + <usize>start * 4, length, target + row * stride + run * length * 4);
    }
  }
}

/** Most runs are too short for `memory.copy`, which is a call out of Wasm. */
function copyRun(source: usize, length: usize, target: usize): void {
  const end = source + length * 4;
  for (; source + 16 <= end; source += 16, target += 16) v128.store(target, v128.load(source));
  for (; source < end; source += 4, target += 4) store<u32>(target, load<u32>(source));
}

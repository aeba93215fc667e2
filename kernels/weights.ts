// Kernels that move, scale and check weights. Addresses and strides are in bytes.

/** Writes the transpose of a `rows` by `columns` matrix of 4-byte elements. */
export function transpose(
  source: usize,
  sourceStride: usize,
  target: usize,
  targetStride: usize,
  rows: usize,
  columns: usize,
): void {
  // A tile's lines, in both matrices, stay in the first-level cache while it is worked on.
  const tile: usize = 16;
  const wholeRows = rows & ~3;
  const wholeColumns = columns & ~3;
  for (let top: usize = 0; top < wholeRows; top += tile) {
    const bottom = min(top + tile, wholeRows);
    for (let column: usize = 0; column < wholeColumns; column += 4) {
      for (let row = top; row < bottom; row += 4) {
        const from = source + row * sourceStride + column * 4;
        transposeBlock(from, sourceStride, target + column * targetStride + row * 4, targetStride);
      }
    }
  }
  for (let row: usize = 0; row < rows; row++) {
    for (let column = row < wholeRows ? wholeColumns : 0; column < columns; column++) {
      store<u32>(
        target + column * targetStride + row * 4,
        load<u32>(source + row * sourceStride + column * 4),
      );
    }
  }
}

function transposeBlock(source: usize, sourceStride: usize, target: usize, targetStride: usize): void {
  const a = v128.load(source);
  const b = v128.load(source + sourceStride);
  const c = v128.load(source + 2 * sourceStride);
  const d = v128.load(source + 3 * sourceStride);
  const lowAB = i32x4.shuffle(a, b, 0, 4, 1, 5);
  const highAB = i32x4.shuffle(a, b, 2, 6, 3, 7);
  const lowCD = i32x4.shuffle(c, d, 0, 4, 1, 5);
  const highCD = i32x4.shuffle(c, d, 2, 6, 3, 7);
  v128.store(target, i64x2.shuffle(lowAB, lowCD, 0, 2));
  v128.store(target + targetStride, i64x2.shuffle(lowAB, lowCD, 1, 3));
  v128.store(target + 2 * targetStride, i64x2.shuffle(highAB, highCD, 0, 2));
  v128.store(target + 3 * targetStride, i64x2.shuffle(highAB, highCD, 1, 3));
}

/** Multiplies floats of shape [outer, channels, inner] in place, by a factor for each channel. */
export function scale(data: usize, factors: usize, outer: usize, channels: usize, inner: usize): void {
  for (let slab: usize = 0; slab < outer; slab++) {
    const start = data + slab * channels * inner * 4;
    if (inner == 1) {
      multiplyEach(start, factors, channels);
      continue;
    }
    for (let channel: usize = 0; channel < channels; channel++) {
      multiplyAll(start + channel * inner * 4, load<f32>(factors + channel * 4), inner);
    }
  }
}

function multiplyEach(data: usize, factors: usize, count: usize): void {
  let offset: usize = 0;
  for (; offset + 16 <= count * 4; offset += 16) {
    v128.store(data + offset, f32x4.mul(v128.load(data + offset), v128.load(factors + offset)));
  }
  for (; offset < count * 4; offset += 4) {
    store<f32>(data + offset, load<f32>(data + offset) * load<f32>(factors + offset));
  }
}

function multiplyAll(data: usize, factor: f32, count: usize): void {
  const factors = f32x4.splat(factor);
  const end = data + count * 4;
  for (; data + 16 <= end; data += 16) v128.store(data, f32x4.mul(v128.load(data), factors));
  for (; data < end; data += 4) store<f32>(data, load<f32>(data) * factor);
}

/**
 * Divides `words` of 16 bytes by a multiple of CRC-32C's polynomial, which leaves their checksum to the last 209.
 * The multiple is x²⁰⁹ + x¹⁴⁴ + x⁵⁴ + x³⁹ + x¹⁴ + 1. Squaring it gives another, so x can stand for a whole word, and
 * each step is five XORs where a table would take sixteen lookups. The 209 words before `data` must be zero.
 */
export function shortenForChecksum(data: usize, words: usize): void {
  const end = data + words * 16;
  const remainder = end - 209 * 16;
  for (let at = data; at < remainder; at += 16) v128.store(at, reduced(at, at));
  // The remainder is not divided further, so only what lies before it reaches into it.
  for (let at = remainder; at < end; at += 16) v128.store(at, reduced(at, remainder));
}

function reduced(at: usize, limit: usize): v128 {
  let word = v128.xor(v128.load(at), v128.load(at - 209 * 16));
  if (at - 195 * 16 < limit) word = v128.xor(word, v128.load(at - 195 * 16));
  if (at - 170 * 16 < limit) word = v128.xor(word, v128.load(at - 170 * 16));
  if (at - 155 * 16 < limit) word = v128.xor(word, v128.load(at - 155 * 16));
  if (at - 65 * 16 < limit) word = v128.xor(word, v128.load(at - 65 * 16));
  return word;
}

/** Mixes `length` bytes into a number. */
export function hash(data: usize, length: usize): u32 {
  const end = data + length;
  let state = <u32>length;
  for (; data + 4 <= end; data += 4) state = mixed(state, load<u32>(data));
  for (; data < end; data++) state = mixed(state, load<u8>(data));
  return state;
}

function mixed(state: u32, word: u32): u32 {
  const product = (state ^ word) * 0x9e3779b1;
  return product ^ (product >>> 15);
}

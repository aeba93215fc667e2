// Kernels that move and scale weights. Addresses and strides are in bytes.

/** A tile of a transposition is this many rows of one cache line each. */
const tileRows: usize = 64;
const lineBytes: usize = 64;

/** Writes the transpose of a `rows` by `columns` matrix of 4-byte elements. `scratch` has room for a tile. */
export function transpose(
  source: usize,
  sourceStride: usize,
  target: usize,
  targetStride: usize,
  rows: usize,
  columns: usize,
  scratch: usize,
): void {
  const wholeRows = rows & ~3;
  const wholeColumns = columns & ~15;
  for (let top: usize = 0; top < wholeRows; top += tileRows) {
    const height = min(tileRows, wholeRows - top);
    for (let column: usize = 0; column < wholeColumns; column += 16) {
      // Lines that lie a power of two apart evict one another, so each is read once, into a tile whose lines do not.
      gatherTile(source + top * sourceStride + column * 4, sourceStride, height, scratch);
      transposeTile(scratch, height, target + column * targetStride + top * 4, targetStride);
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

function gatherTile(source: usize, sourceStride: usize, height: usize, tile: usize): void {
  for (const end = tile + height * lineBytes; tile < end; tile += lineBytes, source += sourceStride) {
    v128.store(tile, v128.load(source));
    v128.store(tile, v128.load(source, 16), 16);
    v128.store(tile, v128.load(source, 32), 32);
    v128.store(tile, v128.load(source, 48), 48);
  }
}

function transposeTile(tile: usize, height: usize, target: usize, targetStride: usize): void {
  for (let column: usize = 0; column < 16; column += 4) {
    for (let row: usize = 0; row < height; row += 4) {
      const from = tile + row * lineBytes + column * 4;
      transposeBlock(from, lineBytes, target + column * targetStride + row * 4, targetStride);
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

/**
 * Multiplies `count` floats in place, by a factor for each channel. They are those from position `first` on of a
 * tensor of shape [any, channels, inner].
 */
export function scale(
  data: usize,
  first: usize,
  count: usize,
  factors: usize,
  channels: usize,
  inner: usize,
): void {
  for (let done: usize = 0; done < count;) {
    const position = first + done;
    const channel = (position / inner) % channels;
    const run = min(count - done, inner == 1 ? channels - channel : inner - (position % inner));
    if (inner == 1) multiplyEach(data + done * 4, factors + channel * 4, run);
    else multiplyAll(data + done * 4, load<f32>(factors + channel * 4), run);
    done += run;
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

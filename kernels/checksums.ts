// Kernels that sum bytes up.

/** Four tables of 256 words: what each byte adds to a CRC's register once 0, 1, 2 or 3 more have followed it. */
export function fillChecksumTables(tables: usize, polynomial: u32): void {
  for (let byte: u32 = 0; byte < 256; byte++) {
    let register = byte;
    for (let table: usize = 0; table < 4; table++) {
      for (let bit = 0; bit < 8; bit++) register = (register >>> 1) ^ (register & 1 ? polynomial : 0);
      store<u32>(tables + table * 1024 + byte * 4, register);
    }
  }
}

/** A CRC's register after `length` more bytes. */
export function checksum(tables: usize, register: u32, data: usize, length: usize): u32 {
  const end = data + length;
  for (; data + 4 <= end; data += 4) {
    const word = register ^ load<u32>(data);
    const low = entry(tables, 3, word) ^ entry(tables, 2, word >>> 8);
    register = low ^ entry(tables, 1, word >>> 16) ^ entry(tables, 0, word >>> 24);
  }
  for (; data < end; data++) register = (register >>> 8) ^ entry(tables, 0, register ^ load<u8>(data));
  return register;
}

function entry(tables: usize, table: usize, lowByte: u32): u32 {
  return load<u32>(tables + table * 1024 + (lowByte & 0xff) * 4);
}

/**
 * Divides `words` of 16 bytes by x^degree + x^a + x^b + x^c + x^d + 1. If that is a multiple of a CRC's polynomial, it
 * leaves their checksum to the last `degree` words. Squaring the multiple gives another, so x can stand for a whole
 * word, and each step is five XORs where a table would take sixteen lookups. As many words before `data` must be zero.
 */
export function shortenForChecksum(
  data: usize,
  words: usize,
  degree: usize,
  a: usize,
  b: usize,
  c: usize,
  d: usize,
): void {
  const span = degree * 16;
  const remainder = data + words * 16 - span;
  let far = data - span;
  for (; far + span < remainder; far += 16) {
    const first = v128.xor(v128.load(far + a * 16), v128.load(far + b * 16));
    const second = v128.xor(v128.load(far + c * 16), v128.load(far + d * 16));
    const ends = v128.xor(v128.load(far), v128.load(far + span));
    v128.store(far + span, v128.xor(ends, v128.xor(first, second)));
  }
  // The remainder is not divided further, so only what lies before it reaches into it.
  for (far = remainder - span; far < remainder; far += 16) {
    const first = v128.xor(before(far + a * 16, remainder), before(far + b * 16, remainder));
    const second = v128.xor(before(far + c * 16, remainder), before(far + d * 16, remainder));
    const ends = v128.xor(v128.load(far), v128.load(far + span));
    v128.store(far + span, v128.xor(ends, v128.xor(first, second)));
  }
}

function before(at: usize, limit: usize): v128 {
  return at < limit ? v128.load(at) : i32x4.splat(0);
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

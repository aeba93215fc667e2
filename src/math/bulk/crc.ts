/** Cyclic redundancy checks. Every weight passes one, so a SIMD kernel first shortens long runs to some with the same sum. */

import { createCRC32, type IHasher } from "hash-wasm";
import { Workspace } from "./workspace.ts";

export interface Polynomial {
  /** Its coefficients, lowest power first. */
  readonly bits: number;
  /** The powers of x, besides 0, in a multiple of it that has only six terms. */
  readonly multiple: readonly [degree: number, a: number, b: number, c: number, d: number];
}

export const crc32: Polynomial = { bits: 0xedb88320, multiple: [203, 186, 123, 85, 79] };
export const crc32c: Polynomial = { bits: 0x82f63b78, multiple: [209, 144, 54, 39, 14] };

/** What `shortenForChecksum` works in. */
const wordBytes = 16;
/** Stays in the second-level cache between the copy and the kernel. */
const pieceBytes = 1 << 18;

export class Crc {
  private readonly hasher: IHasher;
  private readonly multiple: Polynomial["multiple"];
  private readonly remainderBytes: number;

  private constructor(hasher: IHasher, { multiple }: Polynomial) {
    this.hasher = hasher;
    this.multiple = multiple;
    this.remainderBytes = multiple[0] * wordBytes;
  }

  static async create(polynomial: Polynomial): Promise<Crc> {
    return new Crc(await createCRC32(polynomial.bits), polynomial);
  }

  /** The checksum of `bytes`, and of any ahead of them whose own is `before`. So streams may interleave. */
  of(bytes: Uint8Array, before = 0): number {
    if (before === 0 && bytes.length <= 2 * this.remainderBytes) return this.plainly(bytes);
    const workspace = Workspace.lease(this.remainderBytes + pieceBytes);
    let register = ~before;
    for (let at = 0; at < bytes.length; at += pieceBytes) {
      register = this.registerAfter(register, bytes.subarray(at, at + pieceBytes), workspace);
    }
    workspace.release();
    return ~register >>> 0;
  }

  private registerAfter(register: number, piece: Uint8Array, workspace: Workspace): number {
    const { remainderBytes } = this;
    const memory = workspace.bytesAt(0, remainderBytes + piece.length).fill(0, 0, remainderBytes);
    memory.set(piece, remainderBytes);
    // Starting from a register is the same as starting from zero with it added to the first bytes.
    const added = Math.min(4, piece.length);
    for (let at = 0; at < added; at++) memory[remainderBytes + at] ^= register >>> (8 * at);
    const words = Math.floor(piece.length / wordBytes);
    const start = Math.max(words * wordBytes, remainderBytes);
    if (start > remainderBytes) workspace.kernels.shortenForChecksum(remainderBytes, words, ...this.multiple);
    // Four bytes of ones bring the hasher's own start to zero.
    const rest = memory.fill(0xff, start - 4, start).subarray(start - 4);
    return ~this.plainly(rest) ^ (added < 4 ? register >>> (8 * added) : 0);
  }

  private plainly(bytes: Uint8Array): number {
    return Number.parseInt(this.hasher.init().update(bytes).digest("hex"), 16);
  }
}

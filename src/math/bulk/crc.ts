/** Cyclic redundancy checks. Every weight passes one, so a SIMD kernel first shortens long runs to some with the same sum. */

import { lazy } from "../../support/lists.ts";
import { Workspace } from "./workspace.ts";

/** The powers of x, besides 0, in a multiple of a polynomial that has only six terms. */
type Multiple = readonly [degree: number, a: number, b: number, c: number, d: number];

/** The checksum of `bytes`, and of any ahead of them whose own is `before`. So streams may interleave. */
export type Crc = (bytes: Uint8Array, before?: number) => number;

/** What `fillChecksumTables` takes, at the start of the workspace. */
const tableBytes = 4096;
/** What `shortenForChecksum` works in. */
const wordBytes = 16;
/** Stays in the second-level cache between the copy and the kernel. */
const pieceBytes = 1 << 18;

/** `polynomial` has the coefficients, lowest power first. */
function crc(polynomial: number, multiple: Multiple): Crc {
  const remainderBytes = multiple[0] * wordBytes;
  // Zeros lie between the tables and the data, as the shortening needs.
  const data = tableBytes + remainderBytes;
  const prepared = lazy(() => {
    const workspace = Workspace.lease(data + pieceBytes);
    const memory = workspace.bytesAt(0, data + pieceBytes).fill(0, tableBytes, data);
    workspace.kernels.fillChecksumTables(0, polynomial);
    return { kernels: workspace.kernels, memory };
  });

  function registerAfter(register: number, piece: Uint8Array): number {
    const { kernels, memory } = prepared();
    memory.set(piece, data);
    if (piece.length <= 2 * remainderBytes) return kernels.checksum(0, register, data, piece.length);
    // Starting from a register is the same as starting from zero with it added to the first bytes.
    for (let at = 0; at < 4; at++) memory[data + at] ^= register >>> (8 * at);
    const words = Math.floor(piece.length / wordBytes);
    kernels.shortenForChecksum(data, words, ...multiple);
    const skipped = words * wordBytes - remainderBytes;
    return kernels.checksum(0, 0, data + skipped, piece.length - skipped);
  }

  return (bytes, before = 0) => {
    let register = ~before;
    for (let at = 0; at < bytes.length; at += pieceBytes) {
      register = registerAfter(register, bytes.subarray(at, at + pieceBytes));
    }
    return ~register >>> 0;
  };
}

export const crc32: Crc = crc(0xedb88320, [203, 186, 123, 85, 79]);
export const crc32c: Crc = crc(0x82f63b78, [209, 144, 54, 39, 14]);

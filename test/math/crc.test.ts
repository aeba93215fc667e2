import fc from "fast-check";
import { crc32 as plainly } from "hash-wasm";
import { expect, test } from "vitest";
import { crc32, crc32c } from "../../src/math/bulk/crc.ts";
import { randomSource } from "../support/tensors.ts";

const random = randomSource(1);
const noise = new Uint8Array(600_000).map(() => 256 * random());

test.each([
  { crc: crc32, polynomial: 0xedb88320, remainder: 16 * 203 },
  { crc: crc32c, polynomial: 0x82f63b78, remainder: 16 * 209 },
])(
  "the shortened checksum is the plain one, at any length and wherever the stream is cut: %#",
  async ({ crc, polynomial, remainder }) => {
    const nearEdges = fc
      .tuple(fc.constantFrom(0, remainder - 4, 2 * remainder - 8, 262_140), fc.nat(24))
      .map(([edge, more]) => edge + more);
    const length = fc.oneof(nearEdges, fc.nat(noise.length / 2));
    const property = fc.asyncProperty(length, length, async (first, second) => {
      const expected = Number.parseInt(await plainly(noise.subarray(0, first + second), polynomial), 16);
      expect(crc(noise.subarray(first, first + second), crc(noise.subarray(0, first)))).toBe(expected);
    });
    await fc.assert(property, { seed: 1, numRuns: 400 });
  },
);

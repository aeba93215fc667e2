import { crc32c } from "../../math/bulk/crc.ts";

const maskDelta = 0xa282ead8;

/** CRC-32C in the masked form that checkpoints store. `before` is the plain `crc32c` of any bytes ahead of these. */
export function maskedChecksum(bytes: Uint8Array, before?: number): number {
  const plain = crc32c(bytes, before);
  return (((plain >>> 15) | (plain << 17)) + maskDelta) >>> 0;
}

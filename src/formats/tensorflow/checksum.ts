/** CRC-32C, in the masked form that checkpoints store. */

import { Crc, crc32c } from "../../math/bulk/crc.ts";

const maskDelta = 0xa282ead8;

/** The plain checksum so far. The caller holds this, so that streams may interleave. */
export type Progress = number;

export class Checksummer {
  private readonly crc: Crc;

  private constructor(crc: Crc) {
    this.crc = crc;
  }

  static async create(): Promise<Checksummer> {
    return new Checksummer(await Crc.create(crc32c));
  }

  /** Takes in bytes that are not the last. */
  extend(bytes: Uint8Array, before?: Progress): Progress {
    return this.crc.of(bytes, before);
  }

  /** The checksum of all that ends with `bytes`. */
  finish(bytes: Uint8Array, before?: Progress): number {
    const plain = this.crc.of(bytes, before);
    return (((plain >>> 15) | (plain << 17)) + maskDelta) >>> 0;
  }
}

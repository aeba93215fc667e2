/** Zip archives. A stored entry stays a range of the file, which is why the directory is read here. */

import { Inflate, inflateSync } from "fflate";
import { crc32 } from "../../math/bulk/crc.ts";
import { diagnosed } from "../../support/errors.ts";
import { type ByteSource, chunksOf, readAll } from "../../support/io.ts";
import { limits } from "../../support/limits.ts";
import { bytesSource } from "../../support/memory.ts";
import { printable, quote } from "../../support/text.ts";
import {
  checkEntryCount,
  checkExpansion,
  damaged,
  type Entry,
  piecesOf,
  rangeOf,
  refuse,
  type StreamedEntry,
} from "./entries.ts";

const signatures = { end: 0x06054b50, locator64: 0x07064b50, listing: 0x02014b50, local: 0x04034b50 };
const recordBytes = { end: 22, locator64: 20, end64: 56, listing: 46, local: 30 };
const methods = { stored: 0, deflated: 8 };
const longestComment = 0xffff;
/** In a 32-bit field, this says that the value is in the Zip64 extension. */
const overflowed = 0xffffffff;
/** Small, as a piece can unpack to a thousand times its size. */
const packedPieceBytes = 1 << 14;

interface Listing {
  readonly path: string;
  readonly isEncrypted: boolean;
  readonly method: number;
  readonly checksum: number;
  readonly size: number;
  readonly packedSize: number;
  readonly offset: number;
}

export function zipEntries(file: ByteSource, name: string): Entry[] {
  const listings = filesOf(file);
  const unpacked = listings.reduce((total, { size }) => total + size, 0);
  checkExpansion(file.size, unpacked);
  return listings.map((listing) => ({
    path: listing.path,
    open() {
      try {
        return openEntry(file, listing);
      } catch (error) {
        throw diagnosed(error, { file: printable(name) });
      }
    },
  }));
}

/** For a reader that needs no file in memory all at once, which is why they may unpack to any size. */
export function zipStreams(file: ByteSource): StreamedEntry[] {
  return filesOf(file).map((listing) => ({
    path: listing.path,
    size: listing.size,
    pieces: () => streamEntry(file, listing),
  }));
}

function filesOf(file: ByteSource): Listing[] {
  return readDirectory(file).filter(({ path }) => !/[/\\]$/.test(path));
}

function viewOf(file: ByteSource, start: number, size: number): DataView {
  return new DataView(readAll(rangeOf(file, start, size)).buffer);
}

const read64 = (view: DataView, at: number): number => Number(view.getBigUint64(at, true));

function findDirectory(file: ByteSource): DataView {
  const length = Math.min(file.size, recordBytes.locator64 + recordBytes.end + longestComment);
  const tail = viewOf(file, file.size - length, length);
  let end = length - recordBytes.end;
  while (end >= 0 && tail.getUint32(end, true) !== signatures.end) end--;
  if (end < 0) damaged("its directory is missing");
  const locator = end - recordBytes.locator64;
  if (locator < 0 || tail.getUint32(locator, true) !== signatures.locator64) {
    return viewOf(file, tail.getUint32(end + 16, true), tail.getUint32(end + 12, true));
  }
  const end64 = viewOf(file, read64(tail, locator + 8), recordBytes.end64);
  return viewOf(file, read64(end64, 48), read64(end64, 40));
}

function readDirectory(file: ByteSource): Listing[] {
  const directory = findDirectory(file);
  const listings: Listing[] = [];
  const part = (start: number, size: number): DataView =>
    start + size <= directory.byteLength
      ? new DataView(directory.buffer, start, size)
      : damaged("its directory ends early");
  for (let at = 0; at < directory.byteLength;) {
    const fixed = part(at, recordBytes.listing);
    if (fixed.getUint32(0, true) !== signatures.listing) damaged("its directory is not valid");
    const [nameBytes, extraBytes, commentBytes] = [28, 30, 32].map((field) => fixed.getUint16(field, true));
    const name = part(at + recordBytes.listing, nameBytes);
    const wide = zip64Values(part(name.byteOffset + nameBytes, extraBytes));
    const [size, packedSize, offset] = [24, 20, 42].map((field) => {
      const value = fixed.getUint32(field, true);
      return value === overflowed ? (wide.shift() ?? value) : value;
    });
    const path = new TextDecoder().decode(name);
    const isEncrypted = (fixed.getUint16(8, true) & 1) === 1;
    const [method, checksum] = [fixed.getUint16(10, true), fixed.getUint32(16, true)];
    checkEntryCount(listings.push({ path, isEncrypted, method, checksum, size, packedSize, offset }));
    at += recordBytes.listing + nameBytes + extraBytes + commentBytes;
  }
  return listings;
}

function zip64Values(extra: DataView): number[] {
  for (let at = 0; at + 4 <= extra.byteLength; at += 4 + extra.getUint16(at + 2, true)) {
    if (extra.getUint16(at, true) !== 1) continue;
    const length = Math.min(extra.getUint16(at + 2, true), extra.byteLength - at - 4);
    return Array.from({ length: length >> 3 }, (_, index) => read64(extra, at + 4 + 8 * index));
  }
  return [];
}

function packedBytesOf(file: ByteSource, listing: Listing): ByteSource {
  const name = quote(listing.path);
  if (listing.isEncrypted) refuse(`${name} is encrypted`);
  if (!Object.values(methods).includes(listing.method)) refuse(`${name} is compressed by an unusual method`);
  const header = viewOf(file, listing.offset, recordBytes.local);
  if (header.getUint32(0, true) !== signatures.local) damaged(`${name} is not where the directory says`);
  const start = listing.offset + recordBytes.local + header.getUint16(26, true) + header.getUint16(28, true);
  return rangeOf(file, start, listing.packedSize);
}

function openEntry(file: ByteSource, listing: Listing): ByteSource {
  const packed = packedBytesOf(file, listing);
  const contents = listing.method === methods.stored ? packed : inflate(packed, listing);
  // For a .keras file, this is the only check that its weights get.
  if (checksumOf(contents) !== listing.checksum) damaged(`${quote(listing.path)} fails its checksum`);
  return contents;
}

function inflate(packed: ByteSource, { path, size }: Listing): ByteSource {
  if (size > limits.arrayBytes) refuse(`${quote(path)} is compressed and over 2 GB`);
  const bytes = readAll(packed);
  try {
    return bytesSource(inflateSync(bytes, { out: new Uint8Array(size) }));
  } catch {
    return damaged(`${quote(path)} cannot be unpacked`);
  }
}

function* streamEntry(file: ByteSource, listing: Listing): Generator<Uint8Array> {
  const packed = packedBytesOf(file, listing);
  let checksum = 0;
  let left = listing.size;
  for (const piece of listing.method === methods.stored ? piecesOf(packed) : inflatePieces(packed, listing)) {
    checksum = crc32(piece, checksum);
    left -= piece.length;
    // Checked ahead of the last piece, as a reader that has all it needs does not come back.
    if (left <= 0 && checksum !== listing.checksum) {
      damaged(`${quote(listing.path)} fails its checksum`);
    }
    yield piece;
  }
}

function* inflatePieces(packed: ByteSource, { path }: Listing): Generator<Uint8Array> {
  const ready: Uint8Array[] = [];
  const inflater = new Inflate((piece) => ready.push(piece));
  let left = packed.size;
  for (const piece of piecesOf(packed, packedPieceBytes)) {
    try {
      inflater.push(piece, (left -= piece.length) === 0);
    } catch {
      damaged(`${quote(path)} cannot be unpacked`);
    }
    yield* ready.splice(0);
  }
}

function checksumOf(file: ByteSource): number {
  let checksum = 0;
  for (const chunk of chunksOf(file)) checksum = crc32(chunk, checksum);
  return checksum;
}

/** The sorted table, in LevelDB's layout, that is a checkpoint's index. */

import { unsupported } from "../../support/errors.ts";
import { sameItems } from "../../support/lists.ts";
import type { Checksummer } from "./checksum.ts";
import { Cursor, damaged } from "./protobuf.ts";

const footerBytes = 48;
const magic = [0x57, 0xfb, 0x80, 0x8b, 0x24, 0x75, 0x47, 0xdb];
/** After each block come its kind of compression and its checksum. */
const trailerBytes = 5;

const keyDecoder = new TextDecoder("latin1");

/** A key, which need not be text, as a string with a character for each byte. */
export function tableKey(bytes: Uint8Array): string {
  return keyDecoder.decode(bytes);
}

/** Every value, by `tableKey`. */
export function readTable(file: Uint8Array, checksummer: Checksummer): Map<string, Uint8Array> {
  if (file.length < footerBytes || !sameItems(file.subarray(-magic.length), magic)) {
    damaged("it does not end as a checkpoint's index does");
  }
  const footer = Cursor.over(file.subarray(-footerBytes));
  // The first handle leads to metadata, of which a checkpoint has none.
  readHandle(footer);
  const table = new Map<string, Uint8Array>();
  let end = 0;
  for (const [, value] of readBlock(file, readHandle(footer), checksummer)) {
    const handle = readHandle(Cursor.over(value));
    if (handle.offset < end) damaged("its blocks overlap");
    end = handle.offset + handle.size + trailerBytes;
    for (const [key, entry] of readBlock(file, handle, checksummer)) table.set(key, entry);
  }
  return table;
}

interface Handle {
  readonly offset: number;
  readonly size: number;
}

function readHandle(cursor: Cursor): Handle {
  return { offset: cursor.readInteger(), size: cursor.readInteger() };
}

function readBlock(
  file: Uint8Array,
  { offset, size }: Handle,
  checksummer: Checksummer,
): [string, Uint8Array][] {
  if (offset < 0 || size < 4 || offset + size + trailerBytes > file.length)
    damaged("a block lies outside it");
  const block = file.subarray(offset, offset + size + trailerBytes);
  const view = new DataView(block.buffer, block.byteOffset, block.length);
  if (checksummer.finish(block.subarray(0, size + 1)) !== view.getUint32(size + 1, true)) {
    damaged("a block fails its checksum");
  }
  if (block[size] !== 0) unsupported("the checkpoint's index is compressed, which TensorFlow does not write");

  // The block ends with a count of restart points and then those, which only a search needs.
  const entriesEnd = size - 4 * (view.getUint32(size - 4, true) + 1);
  if (entriesEnd < 0) damaged("a block is too short");
  const cursor = Cursor.over(block.subarray(0, entriesEnd));
  const text = tableKey(block);
  const entries: [string, Uint8Array][] = [];
  let key = "";
  while (cursor.remaining > 0) {
    const sharedLength = cursor.readInteger();
    const ownLength = cursor.readInteger();
    const valueLength = cursor.readInteger();
    if (sharedLength < 0 || sharedLength > key.length) damaged("a key is cut short");
    const start = cursor.skip(ownLength);
    key = key.slice(0, sharedLength) + text.slice(start, start + ownLength);
    entries.push([key, cursor.readBytes(valueLength)]);
  }
  return entries;
}

/** The sorted table, in LevelDB's layout, that is a checkpoint's index. */

import { unsupported } from "../../support/errors.ts";
import { sameItems } from "../../support/lists.ts";
import { quote } from "../../support/text.ts";
import { maskedChecksum } from "./checksum.ts";
import { Cursor, damaged, Message } from "./protobuf.ts";

const footerBytes = 48;
const magic = [0x57, 0xfb, 0x80, 0x8b, 0x24, 0x75, 0x47, 0xdb];
/** After each block come its kind of compression and its checksum. */
const trailerBytes = 5;

const keyDecoder = new TextDecoder("latin1");

/** A key, which need not be text, as a string with a character for each byte. */
export function tableKey(bytes: Uint8Array): string {
  return keyDecoder.decode(bytes);
}

/** A key for a message. */
export function quoteKey(key: Uint8Array): string {
  return quote(new TextDecoder().decode(key));
}

/** Every value, by `tableKey`. */
export function readTable(file: Uint8Array): Map<string, Message> {
  if (file.length < footerBytes || !sameItems(file.subarray(-magic.length), magic)) {
    damaged("it does not end as a checkpoint's index does");
  }
  const footer = Cursor.over(file.subarray(-footerBytes));
  // The first handle leads to metadata, of which a checkpoint has none.
  readHandle(footer);
  const table = new Map<string, Message>();
  let end = 0;
  const whole = Message.of(file);
  visitBlock(file, readHandle(footer), (_, handleStart, handleEnd) => {
    const handle = readHandle(Cursor.over(file.subarray(handleStart, handleEnd)));
    if (handle.offset < end) damaged("its blocks overlap");
    end = handle.offset + handle.size + trailerBytes;
    visitBlock(file, handle, (key, from, to) => table.set(key, whole.part(from, to)));
  });
  return table;
}

interface Handle {
  readonly offset: number;
  readonly size: number;
}

function readHandle(cursor: Cursor): Handle {
  return { offset: cursor.readInteger(), size: cursor.readInteger() };
}

/** `visit` hears each key, and where in the file its value lies. */
function visitBlock(
  file: Uint8Array,
  { offset, size }: Handle,
  visit: (key: string, start: number, end: number) => void,
): void {
  if (offset < 0 || size < 4 || offset + size + trailerBytes > file.length)
    damaged("a block lies outside it");
  const block = file.subarray(offset, offset + size + trailerBytes);
  const view = new DataView(block.buffer, block.byteOffset, block.length);
  if (maskedChecksum(block.subarray(0, size + 1)) !== view.getUint32(size + 1, true)) {
    damaged("a block fails its checksum");
  }
  if (block[size] !== 0) unsupported("the checkpoint's index is compressed, which TensorFlow does not write");

  // The block ends with a count of restart points and then those, which only a search needs.
  const entriesEnd = size - 4 * (view.getUint32(size - 4, true) + 1);
  if (entriesEnd < 0) damaged("a block is too short");
  const cursor = Cursor.over(block.subarray(0, entriesEnd));
  const text = tableKey(block);
  let key = "";
  while (cursor.remaining > 0) {
    const sharedLength = cursor.readInteger();
    const ownLength = cursor.readInteger();
    const valueLength = cursor.readInteger();
    if (sharedLength < 0 || sharedLength > key.length) damaged("a key is cut short");
    const start = cursor.skip(ownLength);
    key = key.slice(0, sharedLength) + text.slice(start, start + ownLength);
    const valueStart = offset + cursor.skip(valueLength);
    visit(key, valueStart, valueStart + valueLength);
  }
}

/** A TensorFlow checkpoint: an index of tensors by name, and the shards that hold their bytes. */

import { ConversionError, diagnosed, invalid, unsupported } from "../../support/errors.ts";
import { type ByteSource, displayPath, type ModelSource, readAll } from "../../support/io.ts";
import { limits } from "../../support/limits.ts";
import { memoized, product, sameItems } from "../../support/lists.ts";
import { Pages } from "../../support/pages.ts";
import { Constant } from "../../tensor/constant.ts";
import { dtypes } from "../../tensor/dtype.ts";
import { damaged, type Message } from "./protobuf.ts";
import { BundleEntry, BundleHeader, Extent, TensorSlice } from "./schema.ts";
import { numericStorage, type Shard, stringStorage } from "./shard.ts";
import {
  assemble,
  lengthsOf,
  parseSlice,
  type Piece,
  type Slice,
  sliceKey,
  wholeAxis,
  wholeOf,
  within,
} from "./slices.ts";
import { quoteKey, readTable, tableKey } from "./table.ts";
import { readStoredShape, storedDType } from "./tensors.ts";

export class Checkpoint {
  private readonly source: ModelSource;
  private readonly prefix: string;
  private readonly entries: ReadonlyMap<string, Message>;
  private readonly shardCount: number;
  private readonly shards = new Map<number, Shard>();
  private readonly tensors = new Map<string, Constant>();

  /** Reads the index. The files' paths in `source` all start with `prefix`. */
  constructor(source: ModelSource, prefix: string) {
    this.source = source;
    this.prefix = prefix;
    try {
      this.entries = readTable(readAll(this.open(`${prefix}.index`)));
      const header = this.entries.get("") ?? damaged("it has no header");
      if (header.integer(BundleHeader.isBigEndian))
        unsupported("the checkpoint is from a big-endian machine");
      this.shardCount = header.integer(BundleHeader.shardCount);
    } catch (error) {
      throw this.inIndex(error);
    }
  }

  has(key: Uint8Array): boolean {
    return this.entries.has(tableKey(key));
  }

  /** A tensor, or the part of it that `slice` spells as a restore op does. Its bytes are not read yet. */
  tensor(key: Uint8Array, slice: string): Constant {
    try {
      return memoized(this.tensors, `${slice}\n${tableKey(key)}`, () => this.find(key, slice));
    } catch (error) {
      throw this.inIndex(error);
    }
  }

  private find(key: Uint8Array, slice: string): Constant {
    const entry = this.entry(key);
    const slices = entry.children(BundleEntry.slices);
    if (slices.length === 0 && slice === "") return this.stored(entry, key);
    const dtype = storedDType(entry.integer(BundleEntry.dtype));
    const shape = readStoredShape(entry.child(BundleEntry.shape));
    const pieces = slices.map((message): Piece => {
      const spelled = readSlice(message);
      const part = within(spelled, shape) ?? damaged(`a slice lies outside the tensor ${quoteKey(key)}`);
      const load = (): Constant => {
        const value = this.stored(this.entry(key, spelled), key);
        const isRight = value.dtype === dtype && sameItems(value.shape, lengthsOf(part));
        return isRight ? value : damaged(`a slice of the tensor ${quoteKey(key)} has the wrong type`);
      };
      return { slice: part, load };
    });
    if (pieces.length === 0) pieces.push({ slice: wholeOf(shape), load: () => this.stored(entry, key) });
    return assemble(dtype, parseSlice(slice, shape), pieces);
  }

  /** That of a tensor, or of one of its slices. */
  private entry(key: Uint8Array, slice?: Slice): Message {
    const entry = this.entries.get(tableKey(slice ? sliceKey(key, slice) : key));
    if (entry) return entry;
    throw new ConversionError(`the tensor ${quoteKey(key)} is missing from the checkpoint`, {
      hint: "The variables folder may be another model's. Export the model again.",
    });
  }

  private stored(entry: Message, key: Uint8Array): Constant {
    const dtype = storedDType(entry.integer(BundleEntry.dtype));
    const shape = readStoredShape(entry.child(BundleEntry.shape));
    const count = product(shape);
    const offset = entry.integer(BundleEntry.offset);
    const size = entry.integer(BundleEntry.size);
    if (offset < 0 || (dtype === "string" ? size < count : size !== count * dtypes[dtype].bytes)) {
      damaged(`the size of the tensor ${quoteKey(key)} does not match its shape`);
    }
    const shard = this.shard(entry.integer(BundleEntry.shard));
    if (offset + size > shard.file.size) {
      damaged(
        `it has ${shard.file.size} bytes, but the tensor ${quoteKey(key)} ends at ${offset + size}`,
        shard.path,
      );
    }
    const range = { shard, key, offset, size, checksum: entry.find(BundleEntry.checksum)?.fixed32() ?? 0 };
    if (dtype !== "string") return Constant.deferred(dtype, shape, numericStorage(range, dtype));
    if (size > limits.arrayBytes) invalid(`the strings of ${quoteKey(key)} are over the limit of 2 GB`);
    return Constant.deferred(dtype, shape, stringStorage(range, count));
  }

  private shard(index: number): Shard {
    return memoized(this.shards, index, () => {
      if (index < 0 || index >= this.shardCount) damaged(`it refers to shard ${index} of ${this.shardCount}`);
      const digits = (number: number): string => String(number).padStart(5, "0");
      const path = `${this.prefix}.data-${digits(index)}-of-${digits(this.shardCount)}`;
      // A model has many small tensors, such as biases, and they lie side by side.
      return {
        file: new Pages(this.open(path)),
        path: displayPath(this.source, path),
      };
    });
  }

  private open(path: string): ByteSource {
    const file = this.source.open(path);
    if (file) return file;
    throw new ConversionError("the file is missing, and the model's variables need it", {
      file: displayPath(this.source, path),
      hint: "A SavedModel is a whole folder. Copy its variables folder too, with every file in it.",
    });
  }

  private inIndex(error: unknown): unknown {
    return diagnosed(error, { file: displayPath(this.source, `${this.prefix}.index`) });
  }
}

function readSlice(message: Message): Slice {
  return message.children(TensorSlice.extents).map((extent) => ({
    start: extent.integer(Extent.start),
    length: extent.find(Extent.length)?.integer() ?? wholeAxis,
  }));
}

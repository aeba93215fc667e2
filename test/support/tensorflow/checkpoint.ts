import { maskedChecksum } from "../../../src/formats/tensorflow/checksum.ts";
import { BundleEntry, BundleHeader, Extent, TensorSlice } from "../../../src/formats/tensorflow/schema.ts";
import { lengthsOf, type Slice, sliceKey } from "../../../src/formats/tensorflow/slices.ts";
import { product, range } from "../../../src/support/lists.ts";
import { concatenate } from "../../../src/support/memory.ts";
import { Constant } from "../../../src/tensor/constant.ts";
import { bytesOf, take } from "../../../src/tensor/data.ts";
import { shapeProto, typeCode } from "./attributes.ts";
import { message, utf8, varints } from "./protobuf.ts";

export interface CheckpointOptions {
  /** How many data files the tensors are dealt over. */
  readonly shards?: number;
  /** The parts in which to store some tensors, by key. */
  readonly slices?: Record<string, readonly Slice[]>;
}

type Row = readonly [key: Uint8Array, value: Uint8Array];

const rowsPerBlock = 16;
const uint32s = (...values: number[]) => bytesOf(Uint32Array.from(values));

/** The files of a SavedModel's `variables` folder. */
export async function checkpoint(
  tensors: Record<string, Constant>,
  { shards = 1, slices = {} }: CheckpointOptions = {},
): Promise<Record<string, Uint8Array>> {
  const contents = range(0, shards).map(() => ({ chunks: [] as Uint8Array[], size: 0 }));
  const rows: Row[] = [[utf8(""), message({ [BundleHeader.shardCount]: shards })]];
  const typeOf = (value: Constant) => ({
    [BundleEntry.dtype]: typeCode(value.dtype),
    [BundleEntry.shape]: shapeProto(value.shape),
  });
  const store = (key: Uint8Array, value: Constant) => {
    const shard = rows.length % shards;
    const { bytes, checksum } = serialize(value);
    const entry = message({
      ...typeOf(value),
      [BundleEntry.shard]: shard,
      [BundleEntry.offset]: contents[shard].size,
      [BundleEntry.size]: bytes.length,
      [BundleEntry.checksum]: { fixed32: checksum },
    });
    rows.push([key, entry]);
    contents[shard].chunks.push(bytes);
    contents[shard].size += bytes.length;
  };

  for (const [name, value] of Object.entries(tensors)) {
    if (!Object.hasOwn(slices, name)) {
      store(utf8(name), value);
      continue;
    }
    for (const slice of slices[name]) store(sliceKey(utf8(name), slice), sliceOf(value, slice));
    rows.push([
      utf8(name),
      message({ ...typeOf(value), [BundleEntry.slices]: slices[name].map(sliceProto) }),
    ]);
  }

  const digits = (number: number) => String(number).padStart(5, "0");
  const files: Record<string, Uint8Array> = { "variables/variables.index": table(rows) };
  contents.forEach(({ chunks }, shard) => {
    files[`variables/variables.data-${digits(shard)}-of-${digits(shards)}`] = concatenate(chunks);
  });
  return files;
}

function serialize(value: Constant) {
  if (value.dtype !== "string") {
    const bytes = value.bytes();
    return { bytes, checksum: maskedChecksum(bytes) };
  }
  const lengths = value.strings().map((string) => string.length);
  const rest = concatenate([uint32s(maskedChecksum(uint32s(...lengths))), ...value.strings()]);
  const checksum = maskedChecksum(concatenate([uint32s(...lengths), rest]));
  return { bytes: concatenate([varints(lengths), rest]), checksum };
}

function sliceProto(slice: Slice): Uint8Array {
  const extents = slice.map(({ start, length }) =>
    message({ [Extent.start]: start, [Extent.length]: length }),
  );
  return message({ [TensorSlice.extents]: extents });
}

function sliceOf(value: Constant, slice: Slice): Constant {
  let offsets = [0];
  slice.forEach(({ start, length }, axis) => {
    const stride = product(value.shape.slice(axis + 1));
    offsets = offsets.flatMap((outer) => range(start, start + length).map((index) => outer + index * stride));
  });
  return Constant.fromData(value.dtype, lengthsOf(slice), take(value.dtype, value.data(), offsets));
}

/** How many bytes two keys start with in common. */
function sharedLength(a: Uint8Array, b: Uint8Array): number {
  const differs = a.findIndex((byte, at) => byte !== b[at]);
  return differs < 0 ? a.length : differs;
}

function table(rows: readonly Row[]): Uint8Array {
  const chunks: Uint8Array[] = [];
  let size = 0;
  /** Returns the block's handle. */
  const addBlock = (blockRows: readonly Row[]): Uint8Array => {
    const entries = blockRows.flatMap(([key, value], index) => {
      const shared = index === 0 ? 0 : sharedLength(key, blockRows[index - 1][0]);
      return [varints([shared, key.length - shared, value.length]), key.subarray(shared), value];
    });
    // One restart point, at the start, and no compression.
    const block = concatenate([...entries, uint32s(0, 1), Uint8Array.of(0)]);
    const handle = varints([size, block.length - 1]);
    chunks.push(block, uint32s(maskedChecksum(block)));
    size += block.length + 4;
    return handle;
  };

  const sorted = rows.toSorted(([a], [b]) => (a[sharedLength(a, b)] ?? -1) - (b[sharedLength(a, b)] ?? -1));
  const index = range(0, Math.ceil(rows.length / rowsPerBlock)).map((number): Row => {
    const blockRows = sorted.slice(number * rowsPerBlock, (number + 1) * rowsPerBlock);
    return [blockRows.at(-1)![0], addBlock(blockRows)];
  });
  const footer = new Uint8Array(48);
  footer.set(concatenate([addBlock([]), addBlock(index)]));
  footer.set(uint32s(0x8b80fb57, 0xdb477524), 40);
  return concatenate([...chunks, footer]);
}

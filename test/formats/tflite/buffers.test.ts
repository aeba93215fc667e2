import { expect, test } from "vitest";
import { QConst } from "../../../src/dialects/tfl/constants.ts";
import { writeTflite } from "../../../src/formats/tflite/index.ts";
import { TypeAttribute } from "../../../src/ir/attribute.ts";
import { range } from "../../../src/support/lists.ts";
import { Constant } from "../../../src/tensor/constant.ts";
import { tensorType } from "../../../src/tensor/type.ts";
import { Add, apply, bytesOf, entry, floats, pair, Reshape, valuesOf } from "../../support/builtins.ts";
import { runTflite } from "../../support/litert.ts";
import { readTflite } from "../../support/read-tflite.ts";

const giving = (constants, key?, module?) => entry({}, () => ({ ...constants }), key, module);

async function outputsOf(module) {
  const { subgraphs } = readTflite(await bytesOf(module));
  return subgraphs.flatMap(({ outputs, tensors }) => outputs.map((index) => ({ index, ...tensors[index] })));
}

/** A constant that can only be streamed, through one array that is overwritten each time. */
function streamed(dtype, chunkBytes, chunkCount) {
  return Constant.deferred(dtype, [chunkBytes * chunkCount], {
    read: () => expect.unreachable("it was read whole"),
    *chunks() {
      const chunk = new Uint8Array(chunkBytes);
      for (let index = 1; index <= chunkCount; index++) yield chunk.fill(index);
    },
  });
}

function quantized(b, value, parameters) {
  const type = tensorType({ kind: "quantized", storage: "i8", expressed: "f32", ...parameters }, value.shape);
  return apply(b, QConst, [], type, { qtype: new TypeAttribute(type), value });
}

test.each(
  Object.entries({
    f32: 0,
    f16: 1,
    i32: 2,
    ui8: 3,
    i64: 4,
    i1: 6,
    i16: 7,
    c64: 8,
    i8: 9,
    f64: 10,
    c128: 11,
    ui64: 12,
    ui32: 15,
    ui16: 16,
    bf16: 18,
  }),
)("%s is type %i", async (dtype, type) => {
  const constant = Constant.filled(dtype as never, [3], 1);
  expect(await outputsOf(giving([constant]))).toMatchObject([{ type, shape: [3], data: constant.bytes() }]);
});

test("strings follow their count and offsets", async () => {
  const strings = Constant.fromData(
    "string",
    [3],
    [Uint8Array.of(97, 98), Uint8Array.of(), Uint8Array.of(99)],
  );
  const header = new Uint8Array(Int32Array.of(3, 20, 22, 22, 23).buffer);
  expect(await outputsOf(giving([strings]))).toMatchObject([
    { type: 5, data: Uint8Array.of(...header, 97, 98, 99) },
  ]);
});

test("4-bit integers are packed low half first, also across chunks", async () => {
  const [small, large] = await outputsOf(
    giving([Constant.vector("i4", [-8, 7, -1]), streamed("i4", 9001, 3)]),
  );
  expect(small).toMatchObject({ type: 17, data: Uint8Array.of(0x78, 0x0f) });
  expect(large.data).toHaveLength(13502);
  expect([0, 4500, 9000, 9001, 13501].map((at) => large.data![at])).toEqual([0x11, 0x21, 0x22, 0x33, 0x03]);
});

test("quantized constants share their integers, but not their scales", async () => {
  const value = Constant.of("i8", [1, 2], [1, -2]);
  const perTensor = { scales: [0.5], zeroPoints: [-128] };
  const perAxis = { scales: [0.25, 2], zeroPoints: [0, 3], axis: 1 };
  const kinds = [perTensor, perAxis, perTensor, { ...perTensor, storage: "i4" }];
  const [a, b, again, narrow] = await outputsOf(
    entry({}, (b) => Object.fromEntries(kinds.map((kind, at) => [at, quantized(b, value, kind)]))),
  );
  expect([a, b]).toMatchObject([
    { type: 9, quantization: perTensor },
    { quantization: perAxis, buffer: a.buffer },
  ]);
  expect(again.index).toBe(a.index);
  expect(narrow).toMatchObject({ type: 17, data: Uint8Array.of(0xe1) });
});

test("equal constants share a buffer, and with equal types a tensor", async () => {
  const large = streamed("ui8", 20_000, 1);
  const small = (last) => Constant.vector("f32", [...range(0, 999), last]);
  const module = giving([large, large.reshape([2, 10_000]), small(1), small(1), small(2)]);
  const [a, reshaped, c, equal, different, elsewhere] = await outputsOf(giving([large], "other", module));
  expect([reshaped.buffer, elsewhere.buffer]).toEqual([a.buffer, a.buffer]);
  expect(reshaped.shape).toEqual([2, 10_000]);
  expect(equal.index).toBe(c.index);
  expect(different.buffer).not.toBe(c.buffer);
});

test("an empty constant is a constant as an operand, and has no buffer as an output", async () => {
  const empty = Constant.vector("i32", []);
  const inputs = { x: tensorType("f32", [1]) };
  const module = entry(inputs, (b, x) => ({ y: apply(b, Reshape, [x, empty], tensorType("f32", [])) }));
  for (const flatBytes of [undefined, 0]) {
    const bytes = await bytesOf(module, { flatBytes });
    expect(readTflite(bytes).subgraphs[0].tensors[1].data).toHaveLength(0);
    expect(valuesOf(await runTflite(bytes, [floats(3)]))).toEqual([[3]]);
  }
  expect(await outputsOf(giving([empty]))).toMatchObject([{ shape: [0], buffer: 0 }]);
});

test.each([undefined, 0])(
  "buffers are aligned, and clear of the file's end (flatBytes %s)",
  async (flatBytes) => {
    const constants = range(1, 40).map((length) => Constant.filled("ui8", [length], length));
    const bytes = await bytesOf(giving(constants), { flatBytes });
    const { buffers, subgraphs } = readTflite(bytes);
    expect(subgraphs[0].tensors.map(({ data }) => data)).toEqual(constants.map((each) => each.bytes()));
    for (const { position, data } of buffers.slice(1)) {
      expect(position! % 16).toBe(0);
      expect(position! + data!.length + 16).toBeLessThanOrEqual(bytes.length);
    }
  },
);

test("a file past the limit, and no other, gives its buffers by offset", async () => {
  const module = entry({ x: pair }, (b, x) => ({ y: apply(b, Add, [x, floats(10, 20)], pair) }));
  const flat = await bytesOf(module);
  expect(readTflite(flat).buffers.some(({ isByOffset }) => isByOffset)).toBe(false);
  const bytes = await bytesOf(module, { flatBytes: flat.length - 1 });
  const { buffers, metadata } = readTflite(bytes);
  expect(buffers[1].isByOffset).toBe(true);
  expect(metadata.get("min_runtime_version")).toMatch(/^2\.14\.0\0/);
  expect(valuesOf(await runTflite(bytes, [floats(1, 2)]))).toEqual([[11, 22]]);
});

test("large constants are streamed, and gathered with the small ones", async () => {
  const small = range(0, 3000).map((index) => Constant.filled("f32", [100], index));
  const module = giving([...small, streamed("ui8", 100_000, 3), streamed("ui8", 10_000, 3)]);
  const [sizes, progress] = [[] as number[], [] as number[][]];
  const sink = { write: async (chunk) => void sizes.push(chunk.length) };
  const { bytes } = await writeTflite(module, sink, { onProgress: (...report) => progress.push(report) });
  expect(sizes.length).toBeLessThan(5);
  expect(new Set(sizes.slice(0, -1))).toEqual(new Set([1 << 19]));
  expect(progress.at(-1)).toEqual([bytes, bytes]);
  for (const { data } of (await outputsOf(module)).slice(-2)) {
    expect([0, 1, 2].map((third) => data![(third * data!.length) / 3])).toEqual([1, 2, 3]);
  }
});

test("a constant that gives too few bytes stops the writing", async () => {
  const short = Constant.deferred("ui8", [20_000], { read: () => new Uint8Array(1) });
  await expect(bytesOf(giving([short]))).rejects.toThrow("20000 bytes gave 1");
});

import { expect, test } from "vitest";
import { readTflite } from "../../src/formats/tflite/reader.ts";
import { writeTflite } from "../../src/formats/tflite/writer.ts";
import { type ConvertOptions, memorySink } from "../../src/index.ts";
import { bytesSource } from "../../src/support/memory.ts";
import { toHex } from "../../src/text/hex.ts";
import { litesmith } from "../support/command.ts";
import { convertModel, type Model } from "../support/convert.ts";
import { runTflite } from "../support/litert.ts";
import { dense, denseModel } from "../support/models.ts";
import { scratchFolder } from "../support/scratch-folder.ts";
import { savedModel } from "../support/tensorflow/index.ts";
import { expectClose, randomTensor } from "../support/tensors.ts";
import { writeFiles } from "../support/write-files.ts";

async function converted(model: Model, options?: ConvertOptions) {
  const { report, bytes } = await convertModel(model, options);
  return { ...report, file: bytes };
}

/** A function of `%x`, in which `body` defines `%y`. */
function model(input: string, output: string, body: string) {
  return new TextEncoder().encode(
    `func.func @main(%x: tensor<${input}>) -> tensor<${output}> {\n${body}\nreturn %y : tensor<${output}>\n}`,
  );
}

const gelu = model("2x3xf32", "2x3xf32", '%y = "tfl.gelu"(%x) : (tensor<2x3xf32>) -> tensor<2x3xf32>');

test.each([
  { name: "GELU", minRuntime: "2.8", shape: [2, 3], source: gelu },
  {
    name: "a dense layer that keeps its axes",
    minRuntime: "1.15",
    shape: [2, 3, 2],
    source: model(
      "2x3x2xf32",
      "2x3x2xf32",
      `%w = arith.constant dense<[[1.0, 2.0], [3.0, -4.0]]> : tensor<2x2xf32>
      %y = "tf.BatchMatMulV2"(%x, %w) : (tensor<2x3x2xf32>, tensor<2x2xf32>) -> tensor<2x3x2xf32>`,
    ),
  },
  {
    name: "an activation in a transposed convolution",
    minRuntime: "2.12",
    shape: [1, 2, 2, 1],
    source: model(
      "1x2x2x1xf32",
      "1x4x4x1xf32",
      `%s = arith.constant dense<[1, 4, 4, 1]> : tensor<4xi32>
      %w = arith.constant dense<[[[[1.0]], [[-2.0]]], [[[3.0]], [[4.0]]]]> : tensor<2x2x1x1xf32>
      %c = "tf.Conv2DBackpropInput"(%s, %w, %x) {padding = "SAME", strides = [1, 2, 2, 1]}
        : (tensor<4xi32>, tensor<2x2x1x1xf32>, tensor<1x2x2x1xf32>) -> tensor<1x4x4x1xf32>
      %y = "tf.Relu"(%c) : (tensor<1x4x4x1xf32>) -> tensor<1x4x4x1xf32>`,
    ),
  },
])(
  "$name is spelled otherwise for $minRuntime, from the source or from a file",
  async ({ source, minRuntime, shape }) => {
    const isOldEnough = (version = "") =>
      version.localeCompare(`${minRuntime}.0`, "en", { numeric: true }) <= 0;
    const usual = await converted(source);
    expect(isOldEnough(usual.minRuntimeVersion)).toBe(false);
    const inputs = [randomTensor("f32", shape)];
    for (const each of [source, usual.file]) {
      const old = await converted(each, { minRuntime });
      expect(isOldEnough(old.minRuntimeVersion)).toBe(true);
      expectClose(await runTflite(old.file, inputs), await runTflite(usual.file, inputs));
    }
  },
);

test("a runtime that has everything changes nothing", async () => {
  expect((await converted(gelu, { minRuntime: "2.9" })).file).toEqual((await converted(gelu)).file);
});

test("what cannot be respelled is named, with the runtime that it needs", async () => {
  const source = model(
    "2xi32",
    "2xi32",
    '%y = "tfl.right_shift"(%x, %x) : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32> loc("shift")',
  );
  await expect(converted(source, { minRuntime: "2.3" })).rejects.toThrow(
    /node "shift": TFLite 2.3 has no RIGHT_SHIFT.*needs 2.13/,
  );
});

test.each([
  [0.5, "1.14.0"],
  [0.25, "1.15.0"],
])("a product of halves with the scale %f needs %s", async (scale, needed) => {
  const [x, y] = [0.5, scale].map((each) => `2x!quant.uniform<i8:f32, ${each}>`);
  const source = model(x, y, `%y = "tfl.mul"(%x, %x) : (tensor<${x}>, tensor<${x}>) -> tensor<${y}>`);
  expect((await converted(source)).minRuntimeVersion).toBe(needed);
});

test("several signatures and buffers by offset need newer runtimes", async () => {
  const files = await savedModel({ a: dense, b: { ...dense, inputs: { features: ["f32", [2, 3]] } } });
  await expect(converted(files, { minRuntime: "2.6" })).rejects.toThrow(
    "2 signatures in one file need TFLite 2.7",
  );
  const { file } = await converted(files, { minRuntime: "2.6", signatures: ["a"] });
  const writing = writeTflite(readTflite(bytesSource(file)), memorySink(), {
    flatBytes: 0,
    minRuntime: "2.13",
  });
  await expect(writing).rejects.toThrow("needs TFLite 2.14");
});

test.each(["2.x", "2", "1.4", "", 2.1])("%j is no version of the runtime", async (minRuntime) => {
  await expect(converted(gelu, { minRuntime: minRuntime as string })).rejects.toThrow('such as "2.3"');
});

test("--min-runtime reaches the conversion", async () => {
  const path = scratchFolder();
  const source = writeFiles(path("model"), await denseModel());
  const run = (version: string) =>
    litesmith("convert", source, "-o", path("out"), "--min-runtime", version).status;
  expect([run("2.3"), run("latest")]).toEqual([0, 2]);
});

/** A dense layer with enough weights to be quantized. */
const wideDense = model(
  "2x64xf32",
  "2x32xf32",
  `%w = arith.constant dense<"0x${toHex(randomTensor("f32", [64, 32]).bytes())}"> : tensor<64x32xf32>
  %y = "tf.MatMul"(%x, %w) : (tensor<2x64xf32>, tensor<64x32xf32>) -> tensor<2x32xf32>`,
);

test.each([
  { blockSize: 32, needed: "2.20.0", minRuntime: "2.19" },
  { blockSize: undefined, needed: "2.17.0", minRuntime: "2.16" },
])(
  "4-bit weights that need $needed become floats for $minRuntime",
  async ({ blockSize, needed, minRuntime }) => {
    const options = { quantize: "dynamic", weightBits: 4, blockSize } as const;
    const [recent, old] = [
      await converted(wideDense, options),
      await converted(wideDense, { ...options, minRuntime }),
    ];
    expect(recent.minRuntimeVersion).toBe(needed);
    // A convolution is older, but has no kernel for such weights.
    expect(old).toMatchObject({ minRuntimeVersion: "1.5.0", operators: { FULLY_CONNECTED: 1 } });
    const inputs = [randomTensor("f32", [2, 64], 1)];
    expectClose(await runTflite(old.file, inputs), await runTflite(recent.file, inputs), 0.02);
  },
);

test("weights in blocks are warned of only if the file has them", async () => {
  const options = { quantize: "dynamic", weightBits: 4, blockSize: 32 } as const;
  const warnsOfBlocks = async (more: object) =>
    (await converted(wideDense, { ...options, ...more })).warnings.some((text) =>
      text.includes("2.19 and earlier crash"),
    );
  expect(await warnsOfBlocks({})).toBe(true);
  expect(await warnsOfBlocks({ targets: ["GPU", "CPU"] })).toBe(false);
});

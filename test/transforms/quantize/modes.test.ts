import { expect, test } from "vitest";
import * as m from "../../../src/math/index.ts";
import { Constant } from "../../../src/tensor/constant.ts";
import type { Program } from "../../support/graphs.ts";
import { readTflite } from "../../support/read-tflite.ts";
import { randomTensor } from "../../support/tensors.ts";
import { dense, elementOf, quantized, uniform, weights } from "./support.ts";

const window = { strides: [1, 1, 1, 1], padding: "SAME" };

const network: Program = (g, image) => {
  const wide = g.one("Relu", [
    g.one("AddV2", [g.one("Conv2D", [image, weights([3, 3, 4, 128], 1)], window), weights([128], 2)]),
  ]);
  const deep = g.one("Relu6", [
    g.one("AddV2", [
      g.one("DepthwiseConv2dNative", [wide, weights([3, 3, 128, 1], 3)], window),
      weights([128], 4),
    ]),
  ]);
  return [dense(g, g.one("Mean", [deep, [1, 2]]), "head", weights([128, 16], 5), weights([16], 6))];
};
const image = uniform(1, 6, 6, 4);

test.each([
  [{ quantize: "float16" }, 60, 0.65],
  [{ quantize: "weight-only" }, 40, 0.6],
  [{ quantize: "dynamic" }, 35, 0.6],
  [{ quantize: "dynamic", weightBits: 4 }, 18, 0.55],
  [{ quantize: "dynamic", weightBits: 4, blockSize: 32 }, 18, 0.55],
  [{ quantize: "int8" }, 30, 0.7],
  [{ quantize: "int8", weightBits: 4 }, 18, 0.6],
  [{ quantize: "int16x8" }, 45, 0.75],
] as const)("%j is smaller, and close", async (options, least, share) => {
  const float = await quantized(
    network,
    image,
    { recipe: { version: 1, rules: [{ mode: "float32" }] } },
    { samples: 0 },
  );
  const { sqnr, bytes, warnings, report } = await quantized(network, image, options);
  expect(await sqnr()).toBeGreaterThan(least);
  expect(bytes.length).toBeLessThan(share * float.bytes.length);
  expect(warnings).toEqual([]);
  expect(report.outputs[0].sqnr).toBeGreaterThan(least);
});

test("in int8, only the edges are float", async () => {
  const { operators, report } = await quantized(network, image, { quantize: "int8", integerOnly: true });
  expect(operators).toEqual({
    QUANTIZE: 1,
    CONV_2D: 1,
    DEPTHWISE_CONV_2D: 1,
    MEAN: 1,
    FULLY_CONNECTED: 1,
    DEQUANTIZE: 1,
  });
  expect(report.floatOperators).toEqual([]);
});

test.each([
  ["int8", "int8", "i8", 0],
  ["int8", "uint8", "ui8", 2],
  ["int16x8", "int16", "i16", 0],
] as const)("%s takes and gives %s", async (quantize, ioType, storage, conversions) => {
  const { module, operators, report } = await quantized(network, image, { quantize, ioType });
  const [body] = module.entries()[0].regions;
  expect([...body.arguments, ...body.yielded].map((value) => elementOf(value).storage)).toEqual([
    storage,
    storage,
  ]);
  expect([operators.QUANTIZE ?? 0, operators.DEQUANTIZE]).toEqual([conversions, undefined]);
  expect(report.outputs[0].sqnr).toBeGreaterThan(30);
});

test("a layer's filter and bias are both float16, or neither", async () => {
  const typesWith = async (bias: Constant) => {
    const { opsNamed } = await quantized(
      (g, x) => [dense(g, x, "a", weights([64, 4]), bias)],
      uniform(1, 64),
      { quantize: "float16" },
      { samples: 0 },
    );
    return opsNamed("fully_connected")[0]
      .operands.slice(1)
      .map(({ producer }) => producer!.record.name);
  };
  expect(await typesWith(weights([4]))).toEqual(["tfl.dequantize", "tfl.dequantize"]);
  expect(await typesWith(Constant.vector("f32", [1e5, 0, 0, 0]))).toEqual([
    "arith.constant",
    "arith.constant",
  ]);
});

test.each([1e6, 1e-7])("weights of about %d stay out of float16", async (scale) => {
  const { operators } = await quantized(
    (g, x) => [dense(g, x, "a", weights([64, 4], 0, scale))],
    uniform(1, 64),
    { quantize: "float16" },
    { samples: 0 },
  );
  expect(operators).toEqual({ FULLY_CONNECTED: 1 });
});

test("a table is looked up in integers, and only the rows that are picked become floats", async () => {
  const draw = (seed: number) => [randomTensor("i32", [5], seed)];
  const { opsNamed, sqnr } = await quantized(
    (g, ids) => [g.one("GatherV2", [weights([300, 32]), ids, 0])],
    draw,
    { quantize: "dynamic" },
    { samples: 0 },
  );
  expect(opsNamed("dequantize").map(({ result }) => result.type.shape)).toEqual([[5, 32]]);
  expect(await sqnr()).toBeGreaterThan(40);
});

test("rows of a table that calibration never picks fit its scale too", async () => {
  const table = m.concat([weights([3, 8]), Constant.filled("f32", [1, 8], 50)], 0) as Constant;
  const draw = (seed: number) => [randomTensor("i32", [5], seed)];
  const { opsNamed } = await quantized((g, ids) => [g.one("GatherV2", [table, ids, 0])], draw, {
    quantize: "int8",
  });
  expect(elementOf(opsNamed("gather")[0].result).scales[0]).toBeGreaterThan(50 / 255);
});

test("shared weights are stored once, with a bias for each user's scale", async () => {
  const [kernel, bias] = [weights([80, 80]), weights([80], 1)];
  const twice: Program = (g, x) => [
    dense(g, g.one("Tanh", [dense(g, x, "a", kernel, bias)]), "b", kernel, bias),
  ];
  for (const effort of ["fast", "default", "best"] as const) {
    const { bytes, sqnr } = await quantized(twice, uniform(4, 80), { quantize: "int8", effort });
    const [{ tensors, operators }] = readTflite(bytes).subgraphs;
    const [first, second] = operators
      .filter(({ code }) => code === 9)
      .map(({ inputs }) => inputs.map((index) => tensors[index]));
    expect(first[1].buffer).toBe(second[1].buffer);
    for (const [input, filter, stored] of [first, second].map((operands) =>
      operands.map((each) => each.quantization!.scales![0]),
    )) {
      expect(stored / input / filter).toBeCloseTo(1, 6);
    }
    expect(await sqnr()).toBeGreaterThan(20);
  }
});

test("a dead channel's bias does not overflow", async () => {
  const kernel = m.mul(weights([8, 2]), Constant.vector("f32", [1, 1e-20])) as Constant;
  const { sqnr } = await quantized(
    (g, x) => [dense(g, x, "a", kernel, Constant.vector("f32", [0, 3]))],
    uniform(4, 8),
    { quantize: "int8" },
  );
  expect(await sqnr()).toBeGreaterThan(30);
});

test("weights that are not finite are refused, by their layer", async () => {
  const kernel = m.mul(weights([8, 2]), Constant.vector("f32", [1, NaN])) as Constant;
  await expect(
    quantized((g, x) => [dense(g, x, "broken", kernel)], uniform(1, 8), { quantize: "int8" }),
  ).rejects.toThrow(/"broken".*NaN/);
});

test("LiteRT and the interpreter calibrate alike", async () => {
  const scalesWith = async (usesLiteRt: boolean) => {
    const { opsNamed } = await quantized(network, image, { quantize: "int8" }, { usesLiteRt, samples: 4 });
    return ["conv_2d", "mean", "fully_connected"].map(
      (name) => elementOf(opsNamed(name)[0].result).scales[0],
    );
  };
  const [fast, slow] = [await scalesWith(true), await scalesWith(false)];
  fast.forEach((scale, index) => expect(scale / slow[index]).toBeCloseTo(1, 4));
});

test("samples of several sizes calibrate a model whose sizes stay open", async () => {
  const draw = (seed: number) => uniform(1, 4 + (seed % 3), 5, 4)(seed);
  const { sqnr, warnings } = await quantized(
    network,
    draw,
    { quantize: "int8" },
    { open: [0, 1, 2], samples: 6 },
  );
  expect(warnings).toEqual([]);
  expect(await sqnr()).toBeGreaterThan(25);
});

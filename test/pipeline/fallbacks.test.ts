import { expect, test } from "vitest";
import { Declarations } from "../../src/formats/tensorflow/declarations.ts";
import { Graph } from "../../src/formats/tensorflow/graph.ts";
import { Message } from "../../src/formats/tensorflow/protobuf.ts";
import { ArgDef, AttrDef, AttrValue, GraphDef, OpDef } from "../../src/formats/tensorflow/schema.ts";
import { writeNode } from "../../src/formats/tensorflow/write-node.ts";
import { readAttribute } from "../../src/formats/tensorflow/attributes.ts";
import { customOptions } from "../../src/formats/tflite/custom-options.ts";
import { elementAttribute } from "../../src/ir/attribute-specs.ts";
import { type Attribute, ShapeAttribute, TypedNumber } from "../../src/ir/attribute.ts";
import { convert } from "../../src/pipeline/convert.ts";
import { memorySink, memorySource } from "../../src/support/memory.ts";
import { Constant } from "../../src/tensor/constant.ts";
import { graphDef, message, type } from "../support/tensorflow/index.ts";

function converted(op: string, options, attributes = { T: type("f32") }) {
  const bytes = graphDef((g) => g.op("Relu", [g.op(op, [g.placeholder("x", "f32", [2])], attributes)]));
  return convert({ ...memorySource({ "model.pb": bytes }), entry: "model.pb" }, memorySink(), options);
}

test("an unknown op is refused, with the ways to pass it on", async () => {
  await expect(converted("HouseBlur", {})).rejects.toThrow(/--allow-custom-ops.*--allow-flex/);
  await expect(converted("HouseBlur", { allowFlex: true })).rejects.toThrow("needs --allow-custom-ops");
  await expect(converted("CollectiveReduce", { allowCustomOps: true })).rejects.toThrow("needs --allow-flex");
});

test.each([
  ["HouseBlur", "HouseBlur", "kernels for the custom operators"],
  ["CollectiveReduce", "FlexCollectiveReduce", "the Flex delegate"],
])("%s is passed on as %s, with a warning", async (op, name, warning) => {
  const report = await converted(op, { allowCustomOps: true, allowFlex: true });
  expect(report.operators).toEqual({ [name]: 1, RELU: 1 });
  expect(report.warnings).toEqual([expect.stringContaining(warning)]);
});

test("an op that has a builtin is not passed on", async () => {
  expect(await converted("Tanh", { allowFlex: true })).toMatchObject({
    operators: { TANH: 1 },
    warnings: [],
  });
});

test("an op whose builtin lacks its type is passed on, and its neighbours are not", async () => {
  const bytes = graphDef((g) => {
    const x = g.placeholder("x", "f64", [1, 2, 2, 2]);
    g.op("Conv2D", [x, x], { T: type("f64"), strides: [1, 1, 1, 1], padding: "SAME" });
    g.op("Transpose", [g.placeholder("y", "f32", [2, 3]), g.constant(Constant.vector("i32", [1, 0]))]);
  });
  const source = { ...memorySource({ "model.pb": bytes }), entry: "model.pb" };
  const { operators } = await convert(source, memorySink(), { allowFlex: true });
  expect(operators).toEqual({ FlexConv2D: 1, TRANSPOSE: 1 });
});

test("an op whose results have no stated type is refused", async () => {
  await expect(converted("HouseBlur", { allowCustomOps: true }, {})).rejects.toThrow(
    "does not say what its results are",
  );
});

const attributes = new Map<string, Attribute>([
  ["radius", -3],
  ["gain", new TypedNumber(2.5, "f32")],
  ["exact", true],
  ["mode", "hé"],
  ["T", elementAttribute("i32")],
  ["sizes", [1, -2]],
  ["window", new ShapeAttribute([3, 4])],
]);

/** The `flatbuffers` package cannot read offsets that are 8 bytes wide. */
function decode(bytes: Uint8Array) {
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const word = (at: number) => Number(view.getBigInt64(at, true));
  const valueAt = (at: number, kind: number) => {
    if (kind === 1) return view.getBigInt64(at, true);
    if (kind === 3) return view.getFloat64(at, true);
    if (kind === 26) return word(at) !== 0;
    const start = at - word(at);
    if (kind === 4 || kind === 5)
      return new TextDecoder().decode(bytes.subarray(start, bytes.indexOf(0, start)));
    const length = word(start - 8);
    const items = Array.from({ length }, (_, index) =>
      valueAt(start + 8 * index, kind > 10 ? kind - 10 : bytes[start + 8 * length + index] >> 2),
    );
    return kind === 9
      ? Object.fromEntries(valueAt(start - 24, 14).map((key, index) => [key, items[index]]))
      : items;
  };
  return valueAt(bytes.length - 10, bytes.at(-2)! >> 2);
}

test("a custom operator's options are a FlexBuffer map", () => {
  const options = decode(customOptions(attributes));
  const expected = {
    radius: -3n,
    gain: 2.5,
    exact: true,
    mode: "hé",
    T: 2n,
    sizes: [1n, -2n],
    window: [3n, 4n],
  };
  expect(options).toEqual(expected);
});

test("a Flex operator's node reads back as it was written", () => {
  const given = new Map([...attributes, ["seed", 2n ** 63n - 1n]]);
  const [node] = new Graph(Message.of(message({ [GraphDef.nodes]: writeNode("Blur", 2, given) }))).nodes();
  expect([node.op, node.inputs.length]).toEqual(["Blur", 2]);
  const back = Array.from(node.allAttributes(), ([name, value]) => [name, readAttribute(value, () => "")]);
  expect(back).toEqual([...given]);
});

test("results follow the op's definition, with the defaults that were stripped", () => {
  const definition = message({
    [OpDef.name]: "Cut",
    [OpDef.outputs]: [
      message({ [ArgDef.name]: "parts", [ArgDef.typeAttribute]: "T", [ArgDef.countAttribute]: "N" }),
      message({ [ArgDef.name]: "total", [ArgDef.dtype]: 9 }),
    ],
    [OpDef.attributes]: message({
      [AttrDef.name]: "N",
      [AttrDef.fallback]: message({ [AttrValue.integer]: 2 }),
    }),
  });
  const graph = new Graph(Message.of(graphDef((g) => g.op("Cut", [], { T: type("i1") }))));
  const { groups, types } = new Declarations([Message.of(definition)]).resultsOf(graph.nodes()[0], []);
  expect(groups).toEqual([
    { name: "parts", count: 2 },
    { name: "total", count: 1 },
  ]);
  expect(types.map((each) => each.element)).toEqual(["i1", "i1", "i64"]);
});

import { expect, test } from "vitest";
import * as tf from "../../src/dialects/tf/index.ts";
import { loadLiteRtWasm } from "../../src/node/litert.ts";
import { Executor } from "../../src/pipeline/quantization/executor.ts";
import { split } from "../../src/pipeline/quantization/split.ts";
import { Lanes } from "../../src/runtime/lanes.ts";
import { Constant } from "../../src/tensor/constant.ts";
import { unknownType } from "../../src/tensor/type.ts";
import { probesFor } from "../../src/transforms/quantize/probes.ts";
import { compile } from "../support/compile.ts";
import { type Graph, moduleFor, type Program } from "../support/graphs.ts";
import { expectClose, f32, i32, randomTensor } from "../support/tensors.ts";

const weights = randomTensor("f32", [4, 4], 7);
const cell = (g: Graph, x) => g.one("Tanh", [g.one("MatMul", [x, weights])]);
const zeros = Constant.filled("f32", [2, 4], 0);

const recurrence: Program = (g, x, count) => [
  cell(g, g.loop(count, [zeros], (_, state) => [cell(g, g.one("AddV2", [state, g.one("Exp", [x])]))])[0]),
];

const untilSmall: Program = (g, x) => {
  const regions = [
    g.region([unknownType], tf.Yield, ([y]) => [
      g.one("Greater", [g.one("Max", [g.one("Abs", [y]), [0, 1]]), f32(0.01)]),
    ]),
    g.region([unknownType], tf.Yield, ([y]) => [g.one("Mul", [g.one("Sin", [y]), f32(0.5)])]),
  ];
  return g.create(tf.WhileRegion, { operands: [x], types: [unknownType], regions }).results;
};

/** Each with whether all of it runs in LiteRT. */
const programs: [string, Program, boolean][] = [
  ["a recurrence of any length, even none", recurrence, true],
  ["a condition on floats", untilSmall, true],
  ["variables that swap", (g, x, count) => g.loop(count, [x, zeros], (_, a, b) => [cell(g, b), a]), true],
  [
    "a variable that is set to a constant",
    (g, x, n) => g.loop(n, [x, x], (_, a) => [zeros, cell(g, a)]),
    true,
  ],
  [
    "a loop in a loop",
    (g, x, count) => g.loop(count, [x], (step, y) => g.loop(step, [cell(g, y)], (_, z) => [cell(g, z)])),
    true,
  ],
  [
    "a variable that grows",
    (g, x, count) => g.loop(count, [cell(g, x)], (_, y) => [g.one("ConcatV2", [cell(g, y), x, 0])]),
    false,
  ],
  [
    "a slice at a computed place",
    (g, x) =>
      g.loop(2, [cell(g, x)], (step, y) => {
        const row = g.one("Slice", [y, g.one("Pack", [step, 0]), [1, 4]]);
        return [g.one("AddV2", [y, cell(g, row)])];
      }),
    false,
  ],
  [
    "a branch in a loop",
    (g, x, count) =>
      g.loop(count, [cell(g, x)], (step, y) => [
        g.choose(
          g.one("Less", [step, 1]),
          () => cell(g, y),
          () => g.one("Exp", [y]),
        ),
      ]),
    false,
  ],
];

test.each(programs)("LiteRT measures a loop as the interpreter does: %s", async (_, program, isWhole) => {
  const calls = [3, 0, 1].map((count) => ({
    entry: 0,
    inputs: [randomTensor("f32", [2, 4], count), i32(count)],
  }));
  const module = moduleFor(program, calls[0].inputs, program === recurrence ? [0] : []);
  await compile(module);
  const probes = probesFor(module, { measures: ["extent", "inputSums"] });
  const [entry] = module.entries();
  const { rest } = split(entry, [[2, 4], []], probes, new Set(entry.regions[0].yielded));
  expect(rest.length === 0).toBe(isWhole);

  async function measure(lanes?: Lanes) {
    const executor = new Executor(module, { lanes, probes, warn: (warning) => expect.fail(warning) });
    const outputs: Constant[] = [];
    for await (const { values } of executor.run(calls)) outputs.push(...values);
    const statistics = [...(await executor.statistics())].sort(([a], [b]) => a.localeCompare(b));
    const totals = statistics.map(([, { extent = [], inputSums = [] }]) =>
      Constant.vector("f32", [...extent, ...inputSums]),
    );
    return { names: statistics.map(([name]) => name), numbers: [...outputs, ...totals] };
  }
  const [expected, actual] = [await measure(), await measure(new Lanes({ loadWasm: loadLiteRtWasm }))];
  expect(actual.names).toEqual(expected.names);
  expectClose(actual.numbers, expected.numbers);
});

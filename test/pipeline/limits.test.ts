import { expect, test } from "vitest";
import { convert, memorySource } from "../../src/index.ts";
import { TensorProto } from "../../src/formats/tensorflow/schema.ts";
import { type GraphBuilder, graphDef, tensor, type } from "../support/tensorflow/index.ts";

/** A few bytes of file that stand for a constant of any size. */
function filled(g: GraphBuilder, ...sizes: number[]) {
  return g.op("Const", [], { dtype: type("i32"), value: tensor("i32", sizes, { [TensorProto.ints]: 7 }) });
}

function convertGraph(build: (g: GraphBuilder) => unknown, write: (chunk: Uint8Array) => void = () => {}) {
  return convert(memorySource(graphDef((g) => g.op("Identity", [build(g) as string], {}, "y"))), { write });
}

test("a large constant of one value is written in small pieces", async () => {
  let largest = 0;
  const { bytes } = await convertGraph(
    (g) => filled(g, 5000, 5000),
    (chunk) => (largest = Math.max(largest, chunk.length)),
  );
  expect(bytes).toBeGreaterThan(1e8);
  expect(largest).toBeLessThanOrEqual(1 << 22);
});

test("a constant over 2 GB is refused", async () => {
  await expect(convertGraph((g) => filled(g, 50_000, 50_000))).rejects.toThrow(
    /\[50000, 50000\] is over the limit/,
  );
});

test("computing a constant past the limit is refused", async () => {
  await expect(convertGraph((g) => g.op("Neg", [filled(g, 20_000, 20_000)]))).rejects.toThrow(
    /limit for one that is computed/,
  );
});

import { expect, test, vi } from "vitest";
import { loadLiteRtWasm } from "../../src/node/litert.ts";
import { elementTypes } from "../../src/runtime/bindings.ts";
import { startRuntime } from "../../src/runtime/litert.ts";
import { Constant } from "../../src/tensor/constant.ts";
import { Open } from "../../src/tensor/size.ts";
import { tensorType } from "../../src/tensor/type.ts";
import {
  Add,
  apply,
  AssignVariable,
  bytesOf,
  entry,
  floats,
  Gather,
  pair,
  ReadVariable,
  Reshape,
  valuesOf,
  VarHandle,
} from "../support/builtins.ts";
import { runTflite, withTflite } from "../support/litert.ts";

const doubling = (type) => bytesOf(entry({ x: type }, (b, x) => ({ y: apply(b, Add, [x, x], type) })));

test.each([...elementTypes.values()])("%s goes in and comes out", async (dtype) => {
  const shape = Constant.vector("i32", [1, 3]);
  const module = entry({ x: tensorType(dtype, [3]) }, (b, x) => ({
    y: apply(b, Reshape, [x, shape], tensorType(dtype, [1, 3])),
  }));
  const input = Constant.filled(dtype, [3], 7);
  const [output] = await runTflite(await bytesOf(module), [input]);
  expect([output.dtype, output.shape, output.bytes()]).toEqual([dtype, [1, 3], input.bytes()]);
});

test("outputs may be each other, an input or a constant", async () => {
  const module = entry({ x: pair }, (b, x) => {
    const sum = apply(b, Add, [x, floats(5, 6)], pair);
    return { input: x, sum, again: sum, constant: floats(5, 6), same: floats(5, 6) };
  });
  expect(valuesOf(await runTflite(await bytesOf(module), [floats(1, 2)])).join(" ")).toBe(
    "1,2 6,8 6,8 5,6 5,6",
  );
});

test("open sizes take the size of the input", async () => {
  const bytes = await doubling(tensorType("f32", [Open.size(), 2]));
  const [output] = await runTflite(bytes, [floats(1, 2, 3, 4, 5, 6).reshape([3, 2])]);
  expect([output.shape, ...valuesOf([output])]).toEqual([
    [3, 2],
    [2, 4, 6, 8, 10, 12],
  ]);
  await expect(runTflite(bytes, [Constant.filled("f32", [2, 3], 0)])).rejects.toThrow("[?, 2], not [2, 3]");
});

test("variables persist between calls and signatures", async () => {
  const handleOf = (b) =>
    apply(b, VarHandle, [], tensorType({ kind: "resource", subtypes: [] }, []), { name: "v" });
  const set = (b, x) => {
    b.create(AssignVariable, { operands: [handleOf(b), x] });
    return { y: x };
  };
  const add = (b, x) => set(b, apply(b, Add, [apply(b, ReadVariable, [handleOf(b)], pair), x], pair));
  const module = entry({ x: pair }, add, "add", entry({ x: pair }, set, "set"));
  await withTflite(await bytesOf(module), (model) => {
    model.run("set", [floats(10, 20)]);
    expect(valuesOf(model.run("add", [floats(1, 2)]))).toEqual([[11, 22]]);
    expect(valuesOf(model.run("add", [floats(1, 2)]))).toEqual([[12, 24]]);
  });
});

test("a wrong call is refused", async () => {
  await withTflite(await doubling(pair), (model) => {
    const call =
      (...inputs) =>
      () =>
        model.run("serving_default", inputs);
    expect(() => model.run("serving_defualt", [])).toThrow('Did you mean "serving_default"?');
    expect(call()).toThrow("takes 1 input, not 0");
    expect(call(Constant.vector("i32", [1, 2]))).toThrow('"x" must be f32[2], not i32[2]');
    expect(call(floats(1))).toThrow('"x" must be f32[2], not f32[1]');
    expect(valuesOf(call(floats(1, 2))())).toEqual([[2, 4]]);
  });
});

test("an output that LiteRT would leave unwritten is refused", async () => {
  const inputs = { x: pair, shape: tensorType("i32", [2]) };
  const module = entry(inputs, (b, x, shape) => ({
    y: apply(b, Reshape, [x, shape], tensorType("f32", [2, 1])),
  }));
  const run = runTflite(await bytesOf(module), [floats(1, 2), Constant.vector("i32", [2, 1])]);
  await expect(run).rejects.toThrow("an output whose size");
});

test("a damaged file is refused", async () => {
  const bytes = await doubling(pair);
  for (const damaged of [new Uint8Array(0), new Uint8Array(100), bytes.subarray(0, 200)]) {
    await expect(runTflite(damaged, [floats(1, 2)])).rejects.toThrow("damaged");
  }
});

test("a kernel's failure is thrown in its own words, and nothing is printed", async () => {
  const printers = (["log", "warn", "error"] as const).map((name) => vi.spyOn(console, name));
  const module = entry({ i: tensorType("i32", [2]) }, (b, i) => ({
    y: apply(b, Gather, [floats(1, 2), i], pair),
  }));
  const model = await (await startRuntime(loadLiteRtWasm)).load(await bytesOf(module));
  const run = (...indices) => model.run("serving_default", [Constant.vector("i32", indices)]);
  expect(() => run(0, 5)).toThrow("gather index out of bounds");
  expect(valuesOf(run(1, 0))).toEqual([[2, 1]]);
  for (const printer of printers) expect(printer).not.toHaveBeenCalled();
  vi.restoreAllMocks();
});

test("memory is freed", async () => {
  let wasm;
  const runtime = await startRuntime(async (settings) => (wasm = await loadLiteRtWasm(settings)));
  const input = Constant.fromData("f32", [500_000], new Float32Array(500_000));
  const bytes = await bytesOf(entry({ x: input.type }, (b, x) => ({ y: apply(b, Add, [x, input], x.type) })));
  const heapAfter = async (rounds) => {
    for (let round = 0; round < rounds; round++) {
      const model = await runtime.load(bytes);
      model.run("serving_default", [input]);
      model.dispose();
    }
    return wasm.HEAPU8.length;
  };
  const settled = await heapAfter(3);
  expect(await heapAfter(20)).toBe(settled);
});

test("the outputs of a run that fails are freed", async () => {
  let wasm;
  const runtime = await startRuntime(async (settings) => (wasm = await loadLiteRtWasm(settings)));
  const outOfBounds = Constant.filled("i32", [1_000_000], 5);
  const module = entry({ i: outOfBounds.type }, (b, i) => ({
    y: apply(b, Gather, [floats(1, 2), i], tensorType("f32", outOfBounds.shape)),
  }));
  const model = await runtime.load(await bytesOf(module));
  const heapAfter = (rounds) => {
    for (let round = 0; round < rounds; round++) {
      expect(() => model.run("serving_default", [outOfBounds])).toThrow("gather index out of bounds");
    }
    return wasm.HEAPU8.length;
  };
  const settled = heapAfter(3);
  expect(heapAfter(30)).toBe(settled);
});

import { describe, expect, it } from "vitest";
import { Checkpoint } from "../../../src/formats/tensorflow/checkpoint.ts";
import { maskedChecksum } from "../../../src/formats/tensorflow/checksum.ts";
import { sliceKey } from "../../../src/formats/tensorflow/slices.ts";
import { range } from "../../../src/support/lists.ts";
import { concatenate, memorySource } from "../../../src/support/memory.ts";
import { Constant } from "../../../src/tensor/constant.ts";
import { checkpoint, stringVector, utf8 } from "../../support/tensorflow/index.ts";
import { elementsOf } from "./reading.ts";

const index = "variables/variables.index";
const data = "variables/variables.data-00000-of-00001";

function open(files: Record<string, Uint8Array>) {
  const opened = new Checkpoint(memorySource(files), "variables/variables");
  return (name: string, slice = "") => opened.tensor(utf8(name), slice);
}

const counting = (...shape: number[]) =>
  Constant.of(
    "i32",
    shape,
    range(
      0,
      shape.reduce((a, b) => a * b),
    ),
  );
const part = (...extents: [number, number][]) => extents.map(([start, length]) => ({ start, length }));
const flipped = (bytes: Uint8Array, at: number) => bytes.with(at, bytes.at(at)! ^ 1);

it("masks CRC-32C as TensorFlow does", () => {
  // The standard check value is 0xe3069283.
  expect(maskedChecksum(utf8("123456789"))).toBe(0xc78ab0e5);
});

it("reads many tensors from several shards", async () => {
  const tensors = Object.fromEntries(
    range(0, 50).map((n) => [`layer/é${n}`, Constant.vector("i32", [n, -n])]),
  );
  const tensor = open(await checkpoint(tensors, { shards: 3 }));
  for (const [name, value] of Object.entries(tensors))
    expect(elementsOf(tensor(name))).toEqual(elementsOf(value));
});

it("reads strings, and checks them", async () => {
  const words = ["", "a", "b".repeat(300)];
  const files = await checkpoint({ words: stringVector(words) });
  expect(elementsOf(open(files)("words"))).toEqual(words);
  expect(() => open({ ...files, [data]: flipped(files[data], -1) })("words").data()).toThrow(/checksum/);
});

describe("a large tensor", async () => {
  const a = counting(600_000);
  const b = Constant.of("i32", [600_000], range(5, 600_005));
  const files = await checkpoint({ a, b });
  const isSame = (x: Uint8Array, y: Uint8Array) =>
    x.length === y.length && x.every((byte, at) => byte === y[at]);

  it("streams while another does", () => {
    const tensor = open(files);
    const streams = ["a", "b"].map((name) => tensor(name).chunks()[Symbol.iterator]());
    const pieces: Uint8Array[][] = [[], []];
    for (let steps = streams.map((s) => s.next()); !steps[0].done; steps = streams.map((s) => s.next())) {
      steps.forEach((step, which) => pieces[which].push(step.value.slice()));
    }
    expect(pieces[0]).toHaveLength(3);
    expect([a, b].map((value, which) => isSame(concatenate(pieces[which]), value.bytes()))).toEqual([
      true,
      true,
    ]);
  });

  it("is read into the start of the caller's memory", () => {
    const target = new Uint8Array(b.byteLength + 8);
    open(files)("b").readInto(target);
    expect(isSame(target.subarray(0, -8), b.bytes())).toBe(true);
  });

  it("is checked however it is read, and not before", () => {
    const value = open({ ...files, [data]: flipped(files[data], 10) })("a");
    const expected = /variables.data-00000-of-00001: .*"a" fails its checksum/;
    expect(() => value.data()).toThrow(expected);
    expect(() => value.readInto(new Uint8Array(value.byteLength))).toThrow(expected);
    expect(() => [...value.chunks()]).toThrow(expected);
  });
});

describe("slices", () => {
  const pieces = [part([0, 3], [0, 1]), part([0, 1], [1, 3]), part([1, 2], [1, 3])];

  it("have TensorFlow's keys", () => {
    const key = sliceKey(Uint8Array.of(97, 0, 0xff), part([63, -1], [64, 8192]));
    expect([...key]).toEqual([0, 97, 0, 0xff, 0xff, 0, 0, 1, 1, 2, 0xbf, 0x7f, 0xc0, 0x40, 0xe0, 0x20, 0]);
  });

  it.each([
    ["", range(0, 12)],
    ["3 4 -:0,1", [0, 4, 8]],
    ["3 4 0,2:0,3", [0, 1, 2, 4, 5, 6]],
  ])("give the part %j, however the tensor is stored", async (slice, expected) => {
    for (const slices of [{}, { m: pieces }]) {
      const tensor = open(await checkpoint({ m: counting(3, 4) }, { slices, shards: 2 }));
      expect(elementsOf(tensor("m", slice))).toEqual(expected);
    }
  });

  it("join strings", async () => {
    const files = await checkpoint(
      { s: stringVector(["a", "b", "c"]) },
      { slices: { s: [part([2, 1]), part([0, 2])] } },
    );
    expect(elementsOf(open(files)("s"))).toEqual(["a", "b", "c"]);
  });

  it.each([
    ["a gap", [part([0, 1]), part([2, 2])]],
    ["an overlap that hides a gap", [part([0, 2]), part([1, 2])]],
  ])("are refused with %s", async (_, v) => {
    const tensor = open(await checkpoint({ v: counting(4) }, { slices: { v } }));
    expect(() => tensor("v")).toThrow(/do not fit together/);
  });

  it.each(["4 3,2", "5 0,1", "4 a"])("are refused if %j is asked for", async (slice) => {
    const tensor = open(await checkpoint({ v: counting(4) }));
    expect(() => tensor("v", slice)).toThrow(/is no part of/);
  });
});

it("says which file is damaged or missing, before any tensor is read", async () => {
  const files = await checkpoint({ v: counting(4) });
  expect(() => open({})).toThrow(/variables.index: the file is missing/);
  expect(() => open({ [index]: files[index] })("v")).toThrow(/data-00000-of-00001: the file is missing/);
  expect(() => open({ ...files, [data]: files[data].subarray(1) })("v")).toThrow(
    /00001: .*truncated: it has 15 bytes/,
  );
  expect(() => open({ ...files, [index]: files[index].subarray(0, -1) })).toThrow(/index: .*truncated/);
  expect(() => open({ ...files, [index]: flipped(files[index], 8) })).toThrow(/index: .*checksum/);
  expect(() => open(files)("w")).toThrow(/index: the tensor "w" is missing/);
});

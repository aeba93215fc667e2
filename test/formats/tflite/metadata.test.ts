import { unzipSync } from "fflate";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { reportMetadata } from "../../../src/formats/tflite/metadata-reader.ts";
import { readTflite } from "../../../src/formats/tflite/reader.ts";
import { writeTflite } from "../../../src/formats/tflite/writer.ts";
import {
  ConversionError,
  convert,
  type ConvertOptions,
  memorySink,
  memorySource,
} from "../../../src/index.ts";
import { bytesSource } from "../../../src/support/memory.ts";
import { litesmith } from "../../support/command.ts";
import { runTflite } from "../../support/litert.ts";
import { denseModel } from "../../support/models.ts";
import { mutator } from "../../support/mutate.ts";
import { readTflite as decode } from "../../support/read-tflite.ts";
import { scratchFolder } from "../../support/scratch-folder.ts";
import { savedModel } from "../../support/tensorflow/index.ts";
import { expectClose, f32, i32 } from "../../support/tensors.ts";
import { writeFiles } from "../../support/write-files.ts";

type Model = Parameters<typeof memorySource>[0];

async function described(model: Model, metadata: ConvertOptions["metadata"], options: ConvertOptions = {}) {
  const sink = memorySink();
  const { warnings } = await convert(memorySource(model), sink, { ...options, metadata });
  const bytes = sink.bytes();
  return { bytes, warnings, report: reportMetadata(readTflite(bytesSource(bytes))) };
}

const imageModel = () =>
  savedModel({
    serving_default: {
      inputs: { image: ["f32", [1, 4, 4, 3]], weight: ["f32", [1, 5]] },
      body: (g, { image, weight }) => ({
        colors: g.op("Mean", [image, g.constant(i32([1, 2]))]),
        other: g.op("Neg", [weight]),
      }),
    },
  });

const labels = ["red", "", "grün"];
const normalization = { mean: [1, 2, 3], std: [0.5] };

test("labels go to the output that they fit, and normalization to the image", async () => {
  const { bytes, report, warnings } = await described(await imageModel(), {
    labels,
    normalization,
    description: "hues",
  });
  expect(warnings).toEqual([]);
  expect(report).toEqual({
    description: "hues",
    inputs: [{ name: "image", normalization: { mean: [1, 2, 3], std: [0.5, 0.5, 0.5] } }, { name: "weight" }],
    outputs: [{ name: "colors", labels }, { name: "other" }],
    files: [{ name: "labels.txt", bytes: 11 }],
  });
  const methods: number[] = [];
  const files = unzipSync(bytes, { filter: ({ compression }) => methods.push(compression) > 0 });
  expect([new TextDecoder().decode(files["labels.txt"]), methods]).toEqual(["red\n\ngrün\n", [0]]);
});

test("a file's own metadata and files are kept where nothing replaces them", async () => {
  const first = await described(await imageModel(), { labels, normalization, description: "hues" });
  const five = ["a", "b", "c", "d", "e"];
  const { report } = await described(first.bytes, { labels: five, normalization: { mean: [0], std: [2] } });
  expect(report).toMatchObject({
    description: "hues",
    inputs: [{ normalization: { mean: [0], std: [2] } }, {}],
    outputs: [{ labels }, { labels: five }],
    files: [{ name: "labels.txt" }, { name: "labels_2.txt" }],
  });
});

test("labels for a float image with no normalization get a warning", async () => {
  const { warnings } = await described(await imageModel(), { labels });
  expect(warnings).toEqual([expect.stringMatching(/MediaPipe Tasks need --normalization-mean.*"image"/)]);
});

test("metadata with nothing in it writes none", async () => {
  expect((await described(await denseModel(), { labels: undefined })).report).toBeUndefined();
});

test.each<[unknown, RegExp]>([
  [{ labels: ["a"] }, /no output has 1 label along its last axis: "colors" \[1, 3\], "other" \[1, 5\]/],
  [{ labels: ["a", "b"] }, /One is missing/],
  [{ labels: ["a", "b\nc", "d"] }, /each of one line/],
  [{ labels: "abc" }, /list of texts/],
  [{ label: [] }, /Did you mean "labels"/],
  [{ normalization: { mean: [1, 2], std: [1] } }, /2 values, but the input is "image" \[1, 4, 4, 3\]/],
  [{ normalization: { mean: [1, 2], std: [1, 2, 3] } }, /2 values for mean, but 3 for std/],
  [{ normalization: { mean: [1], std: [0] } }, /cannot be 0/],
  [{ normalization: { mean: 1, std: 1 } }, /lists of numbers/],
  [{ description: 3 }, /must be text/],
])("%j is refused", async (metadata, message) => {
  await expect(described(await imageModel(), metadata as {})).rejects.toThrow(message);
});

test("text output takes no metadata", async () => {
  await expect(described(await denseModel(), { description: "x" }, { to: "mlir" })).rejects.toThrow(
    "applies only",
  );
});

test("damaged metadata is read or refused, and nothing else", async () => {
  const { bytes } = await described(await imageModel(), { labels, normalization });
  const { buffers } = decode(bytes);
  const original = buffers.find(
    ({ data }) => new TextDecoder().decode(data?.subarray(4, 8)) === "M001",
  )!.data!;
  const mutate = mutator(5);
  let refusals = 0;
  for (let trial = 0; trial < 150; trial++) {
    const sink = memorySink();
    const notes = [{ name: "TFLITE_METADATA", contents: () => mutate(original) }];
    await writeTflite(readTflite(bytesSource(bytes)), sink, { notes });
    await described(sink.bytes(), { labels, normalization }).catch((error: unknown) => {
      expect(error).toBeInstanceOf(ConversionError);
      refusals++;
    });
  }
  expect(refusals).toBeGreaterThan(30);
});

async function convertWithLabels(contents: string | Uint8Array) {
  const path = scratchFolder();
  writeFileSync(path("labels.txt"), contents);
  const model = writeFiles(path("model"), await denseModel());
  const flags = ["--labels", path("labels.txt"), "--normalization-std", "255", "--description", "pets"];
  return { output: path("out.tflite"), ...litesmith("convert", model, "-o", path("out.tflite"), ...flags) };
}

test.each(["cat\nbig dog", "\ufeffcat \r\nbig dog\r\n\r\n", "cat\rbig dog\r"])(
  "the label file %j",
  async (text) => {
    const bytes = new Uint8Array(readFileSync((await convertWithLabels(text)).output));
    const expected = {
      labels: ["cat", "big dog"],
      normalization: { mean: [0], std: [255] },
      description: "pets",
    };
    expect(bytes).toEqual((await described(await denseModel(), expected)).bytes);
    expectClose(await runTflite(bytes, [f32([[1, 0, 1]])]), [f32([[6, 8]])]);
  },
);

test.each([
  [Buffer.from("\ufeffcat\ndog", "utf16le"), "labels.txt: cannot read it: it is not UTF-8 text"],
  ["\n", "it holds no labels"],
  ["cat,dog", "no output has 1 label"],
])("a label file that cannot be used is named, with the cause (%#)", async (contents, message) => {
  const { status, stderr, output } = await convertWithLabels(contents);
  expect([status, existsSync(output)]).toEqual([1, false]);
  expect(stderr).toContain(message);
});

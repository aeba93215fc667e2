/** Writes labels, normalization and a description as MediaPipe Tasks and Android Studio read them. */

import { zipSync } from "fflate";
import { type Module, signatureOf } from "../../ir/module.ts";
import type { Value } from "../../ir/operation.ts";
import { ConversionError } from "../../support/errors.ts";
import { readAll } from "../../support/io.ts";
import { repeat } from "../../support/lists.ts";
import { bytesSource } from "../../support/memory.ts";
import { plural, quote } from "../../support/text.ts";
import { Constant } from "../../tensor/constant.ts";
import { formatShape } from "../../tensor/size.ts";
import type { Entry } from "../archives/entries.ts";
import { type Archive, findArchive } from "./archive.ts";
import { topFunctions } from "./carried.ts";
import { Table } from "./layout.ts";
import type { Metadata, Normalization } from "./metadata-fields.ts";
import { appendedFiles, metadataOf, normalizationOf } from "./metadata-reader.ts";
import * as schema from "./metadata-schema.ts";
import { Tables } from "./tables.ts";
import type { WriteOptions } from "./writer.ts";

/** An input or output, and what the metadata says of it. */
interface Port {
  readonly name: string;
  readonly value: Value;
  table: Table;
}

/** What the writer is to add. All that a `.tflite` file's own metadata says, and `given` does not, is kept. */
export function describeModel(
  module: Module,
  given: Metadata,
  warn: (warning: string) => void,
): Pick<WriteOptions, "notes" | "archive"> {
  const model = metadataOf(module) ?? new Table(schema.modelMetadata, { min_parser_version: "1.0.0" });
  const [subgraph = new Table(schema.subgraphMetadata, {}), ...others] = model.tables("subgraphs");
  const [main] = topFunctions(module);
  const portsOf = (side: "inputs" | "outputs", values: readonly Value[]): Port[] =>
    signatureOf(main)[side].map((name, index) => {
      const asImage = side === "inputs" && isImageInput(values[index], given);
      return {
        name,
        value: values[index],
        table: subgraph.tables(side).at(index) ?? tensorTable(name, values[index], asImage),
      };
    });
  const inputs = portsOf("inputs", main.regions[0].arguments);
  const outputs = portsOf("outputs", main.regions[0].yielded);

  if (given.normalization) normalize(inputs, given.normalization);
  const archive = given.labels && label(outputs, given.labels, appendedFiles(module));
  for (const { name, value, table } of inputs) {
    if (given.labels && isImage(table) && value.type.element === "f32" && !normalizationOf(table)) {
      warn(
        `MediaPipe Tasks need --normalization-mean and --normalization-std for the float image ${quote(name)}`,
      );
    }
  }

  const [inputTables, outputTables] = [inputs, outputs].map((ports) => ports.map(({ table }) => table));
  const described = model.with({
    description: given.description ?? model.text("description"),
    subgraphs: [subgraph.with({ inputs: inputTables, outputs: outputTables }), ...others],
  });
  const tables = new Tables();
  tables.finish(described.write(tables), schema.metadataIdentifier);
  return {
    notes: [{ name: schema.metadataName, contents: () => tables.asUint8Array() }],
    archive,
  };
}

function channelsOf({ type }: Value): unknown {
  return type.shape?.at(-1);
}

/** One channel is as likely a spectrogram, unless there is normalization for it. */
function isImageInput(input: Value, { normalization }: Metadata): boolean {
  const channels = input.type.shape?.length === 4 && channelsOf(input);
  return channels === 3 || (channels === 1 && normalization !== undefined);
}

function isImage(tensor: Table): boolean {
  return tensor.table("content")?.number("content_properties_type") === schema.contentTypes.image;
}

function tensorTable(name: string, value: Value, asImage: boolean): Table {
  const { contentTypes, colorSpaces } = schema;
  const color_space = channelsOf(value) === 3 ? colorSpaces.rgb : colorSpaces.grayscale;
  const content = new Table(schema.content, {
    content_properties_type: asImage ? contentTypes.image : contentTypes.feature,
    content_properties: asImage
      ? new Table(schema.imageProperties, { color_space })
      : new Table(schema.featureProperties, {}),
  });
  return new Table(schema.tensorMetadata, { name, content });
}

/** It is for the model's one input, or else for those that are images. */
function normalize(inputs: readonly Port[], { mean, std }: Normalization): void {
  const chosen = inputs.length === 1 ? inputs : inputs.filter(({ table }) => isImage(table));
  if (chosen.length === 0) {
    throw new ConversionError(
      `normalization needs one input, or an image, but the inputs are ${shapesOf(inputs)}`,
      {
        hint: "Leave it out, and normalize the inputs in the application.",
      },
    );
  }
  const count = Math.max(mean.length, std.length);
  // Readers want as many of the one as of the other.
  const filled = (values: readonly number[]): readonly number[] =>
    values.length === count ? values : repeat(values[0], count);
  const { normalization: options_type } = schema.processTypes;
  const options = new Table(schema.normalizationOptions, { mean: filled(mean), std: filled(std) });
  for (const input of chosen) {
    if (count > 1 && count !== channelsOf(input.value)) {
      throw new ConversionError(`normalization has ${count} values, but the input is ${shapesOf([input])}`, {
        hint: "Give one value, or one for each entry along the input's last axis.",
      });
    }
    const kept = input.table
      .tables("process_units")
      .filter((unit) => unit.number("options_type") !== options_type);
    const unit = new Table(schema.processUnit, { options_type, options });
    input.table = input.table.with({ process_units: [unit, ...kept] });
  }
}

/** Labels each output whose last axis they fit, and returns the files to append. */
function label(outputs: readonly Port[], labels: readonly string[], earlier: readonly Entry[]): Archive {
  const count = labels.length;
  const chosen = outputs.filter(({ value }) => channelsOf(value) === count);
  if (chosen.length === 0) {
    const lacksOne = outputs.some(({ value }) => channelsOf(value) === count + 1);
    throw new ConversionError(
      `no output has ${plural(count, "label")} along its last axis: ${shapesOf(outputs)}`,
      {
        hint: lacksOne
          ? 'One is missing. Many models have a first class "background", which lists of labels leave out.'
          : "Give one label for each class, in order, each on a line of its own.",
      },
    );
  }
  // Another tensor may refer to an earlier file, so each keeps its name and contents.
  const files = new Map(earlier.map((entry) => [entry.path, readAll(entry.open())]));
  let name = "labels.txt";
  for (let number = 2; files.has(name); number++) name = `labels_${number}.txt`;
  files.set(name, new TextEncoder().encode(labels.map((each) => `${each}\n`).join("")));

  const { axisLabels: type } = schema.fileTypes;
  for (const output of chosen) {
    const kept = output.table.tables("associated_files").filter((file) => file.number("type") !== type);
    output.table = output.table.with({
      associated_files: [new Table(schema.associatedFile, { name, type }), ...kept],
    });
  }
  return archiveOf(files);
}

function shapesOf(ports: readonly Port[]): string {
  return (
    ports.map(({ name, value }) => `${quote(name)} ${formatShape(value.type.shape)}`).join(", ") || "none"
  );
}

function archiveOf(files: ReadonlyMap<string, Uint8Array>): Archive {
  // MediaPipe reads only stored entries. The date is fixed so that the same input gives the same bytes.
  const zip = zipSync(Object.fromEntries(files), { level: 0, mtime: new Date(1980, 0, 1) });
  const range = (start: number, size: number): Constant =>
    Constant.fromData("ui8", [size], zip.subarray(start, start + size));
  return findArchive(bytesSource(zip), range)!;
}

/** Reads the `TFLITE_METADATA` of a module that was a `.tflite` file, and the files that were appended to it. */

import type { Module } from "../../ir/module.ts";
import { ConversionError } from "../../support/errors.ts";
import { readAll } from "../../support/io.ts";
import { bytesSource, concatenate } from "../../support/memory.ts";
import type { Entry } from "../archives/entries.ts";
import { zipEntries } from "../archives/zip.ts";
import { archiveChunks } from "./archive.ts";
import { carriedModel } from "./carried.ts";
import { Decoder } from "./decoder.ts";
import type { Table } from "./layout.ts";
import { parseLabels } from "./metadata-fields.ts";
import {
  fileTypes,
  metadataIdentifier,
  metadataName,
  modelMetadata,
  processTypes,
} from "./metadata-schema.ts";

/** What the metadata says, as plain JSON. */
export interface MetadataReport {
  readonly name?: string;
  readonly description?: string;
  readonly version?: string;
  readonly author?: string;
  readonly license?: string;
  readonly inputs: readonly TensorMetadataReport[];
  readonly outputs: readonly TensorMetadataReport[];
  readonly files: readonly { readonly name: string; readonly bytes: number }[];
}

export interface TensorMetadataReport {
  readonly name?: string;
  readonly description?: string;
  readonly normalization?: { readonly mean: readonly number[]; readonly std: readonly number[] };
  readonly labels?: readonly string[];
}

export function metadataOf(module: Module): Table | undefined {
  const bytes = carriedModel(module)
    ?.metadata.find(([name]) => name === metadataName)?.[1]
    .bytes();
  if (bytes === undefined) return undefined;
  try {
    const identifier = new TextDecoder().decode(bytes.subarray(4, 8));
    if (identifier === metadataIdentifier) return new Decoder(bytesSource(bytes)).root(modelMetadata);
  } catch (error) {
    if (!(error instanceof ConversionError)) throw error;
  }
  throw new ConversionError(`its ${metadataName} is damaged, or newer than version 1.5.0 of that schema`, {
    hint: "To add metadata, convert the model's source.",
  });
}

export function appendedFiles(module: Module): Entry[] {
  const archive = carriedModel(module)?.archive;
  if (archive === undefined) return [];
  const chunks = Array.from(archiveChunks(archive, 0), (chunk) => chunk.slice());
  return zipEntries(bytesSource(concatenate(chunks)), "the files appended to the model");
}

export function normalizationOf(tensor: Table): TensorMetadataReport["normalization"] {
  const units = tensor.tables("process_units");
  const options = units
    .find((unit) => unit.number("options_type") === processTypes.normalization)
    ?.table("options");
  return options && { mean: options.numbers("mean"), std: options.numbers("std") };
}

export function reportMetadata(module: Module): MetadataReport | undefined {
  const model = metadataOf(module);
  if (model === undefined) return undefined;
  const files = new Map(appendedFiles(module).map((entry) => [entry.path, entry.open()]));
  const reportTensor = (tensor: Table): TensorMetadataReport => {
    const holdsLabels = (file: Table): boolean =>
      Object.values<number>(fileTypes).includes(file.number("type"));
    const labels = files.get(tensor.tables("associated_files").find(holdsLabels)?.text("name") ?? "");
    return {
      name: tensor.text("name"),
      description: tensor.text("description"),
      normalization: normalizationOf(tensor),
      labels: labels && parseLabels(new TextDecoder().decode(readAll(labels))),
    };
  };
  const subgraph = model.tables("subgraphs").at(0);
  return {
    name: model.text("name"),
    description: model.text("description"),
    version: model.text("version"),
    author: model.text("author"),
    license: model.text("license"),
    inputs: subgraph?.tables("inputs").map(reportTensor) ?? [],
    outputs: subgraph?.tables("outputs").map(reportTensor) ?? [],
    files: Array.from(files, ([name, { size }]) => ({ name, bytes: size })),
  };
}

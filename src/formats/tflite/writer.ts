import type { Module } from "../../ir/module.ts";
import { ConversionError } from "../../support/errors.ts";
import type { ByteSink } from "../../support/io.ts";
import { pour } from "../../support/pour.ts";
import { type Archive, archiveChunks } from "./archive.ts";
import { carriedModel } from "./carried.ts";
import { type EncodedModel, encodeModel } from "./model.ts";
import type { Note } from "./notes.ts";
import type { OperatorCode } from "./operators.ts";
import { isLater } from "./versions.ts";

export interface TfliteSummary {
  /** The size of the file. */
  readonly bytes: number;
  /** How many operators there are of each builtin, in all subgraphs. */
  readonly operators: Readonly<Record<string, number>>;
  readonly minRuntimeVersion: string;
}

export interface WriteOptions {
  /** Hears how long the file will be, ahead of its first byte. */
  onStart?(totalBytes: number): Promise<void>;
  onProgress?(writtenBytes: number, totalBytes: number): void;
  /** The longest file that is one FlatBuffer. A longer one gives its buffers by offset, as older runtimes cannot. */
  readonly flatBytes?: number;
  /** The oldest runtime that must read the file. Its operators are for the caller to check. */
  readonly minRuntime?: string;
  readonly notes?: readonly Note[];
  /** The files to append, in place of any that the model came with. */
  readonly archive?: Archive;
}

/** FlatBuffers' verifier takes nothing longer. */
const longestFlatBuffer = 2 ** 31 - 2;

/** Writes a module that holds only builtins and constants. It neither closes nor aborts the sink. */
export async function writeTflite(
  module: Module,
  sink: ByteSink,
  options: WriteOptions = {},
): Promise<TfliteSummary> {
  const archive = options.archive ?? carriedModel(module)?.archive;
  const appendedBytes = archive ? archive.entries.byteLength + archive.directory.length : 0;
  const model = encodeModel(module, (options.flatBytes ?? longestFlatBuffer) - appendedBytes, options.notes);
  const bytes = model.tables.length + model.buffers.byteLength + appendedBytes;
  if (options.minRuntime && isLater(model.minRuntimeVersion, options.minRuntime)) {
    throw new ConversionError(`a file of ${bytes} bytes needs TFLite ${model.minRuntimeVersion}`, {
      hint: "Bring it below 2 GB by quantizing it, or raise --min-runtime.",
    });
  }
  await options.onStart?.(bytes);
  await pour(chunksOf(model, archive), bytes, sink, (written) => options.onProgress?.(written, bytes));
  return { bytes, operators: countsByName(model.codes), minRuntimeVersion: model.minRuntimeVersion };
}

/** What `writeTflite` would report. No large weight is read. */
export function minRuntimeVersionOf(module: Module): string {
  return encodeModel(module, longestFlatBuffer).minRuntimeVersion;
}

function* chunksOf({ tables, buffers }: EncodedModel, archive: Archive | undefined): Iterable<Uint8Array> {
  yield tables;
  yield* buffers.chunks();
  if (archive) yield* archiveChunks(archive, tables.length + buffers.byteLength);
}

function countsByName(codes: readonly OperatorCode[]): Record<string, number> {
  const counts = new Map<string, number>();
  for (const { builtin, customCode: name = builtin.name, count } of codes)
    counts.set(name, (counts.get(name) ?? 0) + count);
  return Object.fromEntries(counts);
}

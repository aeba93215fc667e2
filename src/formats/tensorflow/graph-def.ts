/** A GraphDef by itself. It has no signature, so its inputs and outputs are named by the user or found. */

import type { Module } from "../../ir/module.ts";
import { ConversionError } from "../../support/errors.ts";
import type { ReadOptions } from "../format.ts";
import { Declarations } from "./declarations.ts";
import { Graph } from "./graph.ts";
import { Importer } from "./importer.ts";
import { Library } from "./library.ts";
import { cutEntry, goalOf } from "./ports.ts";
import { Message } from "./protobuf.ts";
import { AttrValue } from "./schema.ts";
import { isSpelledOut } from "./tensors.ts";
import { findAssignments, noSavedValue } from "./variables.ts";

export async function readGraphDef(bytes: Uint8Array, options: ReadOptions): Promise<Module> {
  const message = Message.of(bytes);
  const graph = new Graph(message);
  rejectStrippedWeights(graph);
  const library = new Library(message);
  const entry = cutEntry(graph, message, options);

  const importer = new Importer(library, options.keepsDeclarations ? new Declarations([]) : undefined);
  await importer.import(graph, [entry]);
  if (importer.variables.size > 0) {
    const assigned = findAssignments(graph, library, goalOf(entry.outputs));
    const unset = [...importer.variables.values()].find((variable) => !assigned.has(variable.identity));
    if (unset)
      throw noSavedValue(unset, "A GraphDef holds no variables. Freeze it, or convert a SavedModel.");
  }
  return importer.module;
}

/** A constant with no values is zeros. If all are like that, their values were moved out, as TF.js's converter does. */
function rejectStrippedWeights(graph: Graph): void {
  const constants = graph.nodes().filter((node) => node.op === "Const");
  const tensors = constants.flatMap((node) => node.attribute("value")?.child(AttrValue.tensor) ?? []);
  if (tensors.length < 2 || tensors.some(isSpelledOut)) return;
  throw new ConversionError(
    "the graph's constants have no values: it is an architecture without its weights",
    {
      hint: "If it is from TF.js, put its weights_manifest.json and shards beside it.",
    },
  );
}

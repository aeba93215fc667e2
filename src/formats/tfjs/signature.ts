/** The inputs and outputs of a graph model, in the order in which TF.js takes and gives them. */

import { defaultSignatureKey } from "../../ir/module.ts";
import { tensorType } from "../../tensor/type.ts";
import type { ReadOptions } from "../format.ts";
import type { Graph } from "../tensorflow/graph.ts";
import type { Entry, Input, Output } from "../tensorflow/importer.ts";
import { cutEntry } from "../tensorflow/ports.ts";
import type { Message } from "../tensorflow/protobuf.ts";
import { TensorInfo } from "../tensorflow/schema.ts";
import { readShape } from "../tensorflow/tensors.ts";
import { isTable } from "../tensorflow/variables.ts";
import { jsonToMessage } from "./json-format.ts";
import { type JsonObject, objectAt } from "./json.ts";

interface Port extends Output {
  readonly info: Message;
}

/** Where a file has both, TF.js takes the one in the metadata. */
export function signatureOf(model: JsonObject): JsonObject | undefined {
  return objectAt(model, "userDefinedMetadata", "signature") ?? objectAt(model, "signature");
}

export function readEntry(
  graph: Graph,
  graphDef: Message,
  signature: JsonObject | undefined,
  options: ReadOptions,
): Entry {
  const inputs = portsOf(signature, "inputs", graph).filter(isFed);
  const outputs = portsOf(signature, "outputs", graph);
  const entry = cutEntry(graph, graphDef, options, {
    key: defaultSignatureKey,
    inputs: inputs.length > 0 ? inputs : undefined,
    outputs: outputs.length > 0 ? outputs : undefined,
  });
  return { ...entry, inputs: entry.inputs.map((input) => withRank(input, inputs)) };
}

function portsOf(signature: JsonObject | undefined, side: "inputs" | "outputs", graph: Graph): Port[] {
  return Object.entries(objectAt(signature, side) ?? {}).map(([key, json]) => {
    const info = jsonToMessage(json, "TensorInfo");
    // A port that had no name of its own goes by its tensor's.
    return {
      name: key.replace(/:0$/, ""),
      endpoint: graph.endpoint(info.string(TensorInfo.name) || key),
      info,
    };
  });
}

/** A signature also lists what the function had captured, which has since been frozen or pruned, or is a table. */
function isFed({ endpoint: { node } }: Port): boolean {
  return !node.isAbsent && node.op !== "Const" && !isTable(node);
}

/** TF.js holds an input to its placeholder's shape, so the signature's counts only where there is none. */
function withRank(input: Input, ports: readonly Port[]): Input {
  if (input.type.shape) return input;
  const { node, index } = input.endpoint;
  const port = ports.find(({ endpoint }) => endpoint.node === node && endpoint.index === index);
  const shape = port?.info.find(TensorInfo.shape)?.message();
  return { ...input, type: tensorType(input.type.element, shape && readShape(shape)) };
}

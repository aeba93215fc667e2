/** A SavedModel's signatures, with their inputs and outputs in the order that the author gave them. */

import { defaultSignatureKey } from "../../ir/module.ts";
import { ConversionError } from "../../support/errors.ts";
import { quote, quoteAll, suggest } from "../../support/text.ts";
import { tensorType } from "../../tensor/type.ts";
import type { Endpoint, Graph, Node } from "./graph.ts";
import type { Entry, Input, Output } from "./importer.ts";
import type { Library } from "./library.ts";
import { rootFunctions } from "./object-graph.ts";
import type { Message } from "./protobuf.ts";
import * as schema from "./schema.ts";
import { elementOf, readShape } from "./tensors.ts";

const initKey = "__saved_model_init_op";
const internalKeys = [initKey, "__saved_model_train_op"];
/** Where TensorFlow 1 keeps the initializer. The first that is present counts. */
const initCollections = ["saved_model_main_op", "legacy_init_op"];

export function hasSignatures(metaGraph: Message): boolean {
  return [...metaGraph.messageMap(schema.MetaGraphDef.signatures).keys()].some(
    (key) => !internalKeys.includes(key),
  );
}

/** The signatures with these keys, or else all that serve. */
export function readSignatures(
  metaGraph: Message,
  graph: Graph,
  library: Library,
  keys: readonly string[] | undefined,
): Entry[] {
  const signatures = metaGraph.messageMap(schema.MetaGraphDef.signatures);
  const serving = [...signatures.keys()]
    .filter((key) => !internalKeys.includes(key))
    .sort(
      (a, b) => Number(b === defaultSignatureKey) - Number(a === defaultSignatureKey) || compareNames(a, b),
    );
  if (serving.length === 0) throw noSignature(metaGraph);
  return [...new Set(keys ?? serving)].map((key) => {
    if (serving.includes(key)) return inDeclaredOrder(readEntry(key, signatures.get(key)!, graph), library);
    throw new ConversionError(`there is no signature ${quote(key)}`, { hint: suggest(key, serving) });
  });
}

/** The nodes that run once the checkpoint has been restored. */
export function initializersOf(metaGraph: Message): string[] {
  const signature = metaGraph.messageMap(schema.MetaGraphDef.signatures).get(initKey);
  const outputs = signature?.messageMap(schema.SignatureDef.outputs).values();
  if (outputs) return Array.from(outputs, (info) => info.string(schema.TensorInfo.name));
  const collections = metaGraph.messageMap(schema.MetaGraphDef.collections);
  const collection = initCollections.map((name) => collections.get(name)).find((each) => each !== undefined);
  return collection?.child(schema.CollectionDef.nodeList).strings(schema.NodeList.names) ?? [];
}

function readEntry(key: string, signature: Message, graph: Graph): Entry {
  const readOutput = ([name, info]: [string, Message]): Output => {
    if (info.has(schema.TensorInfo.sparse) || info.has(schema.TensorInfo.composite)) {
      throw new ConversionError(
        `${quote(name)} of the signature ${quote(key)} is a sparse or ragged tensor`,
        {
          hint: "A .tflite file takes and gives only dense tensors. Export a signature with its parts as those.",
        },
      );
    }
    return { name, endpoint: graph.endpoint(info.string(schema.TensorInfo.name)) };
  };
  const readInput = ([name, info]: [string, Message]): Input => {
    const shape = info.find(schema.TensorInfo.shape)?.message();
    const type = tensorType(elementOf(info.integer(schema.TensorInfo.dtype)), shape && readShape(shape));
    return { ...readOutput([name, info]), type };
  };
  const ports = (field: number): [string, Message][] =>
    [...signature.messageMap(field)].sort(([a], [b]) => compareNames(a, b));
  return {
    key,
    inputs: ports(schema.SignatureDef.inputs).map(readInput),
    outputs: ports(schema.SignatureDef.outputs).map(readOutput),
  };
}

/** Alphabetical, except that `output_10` comes after `output_9`. */
function compareNames(a: string, b: string): number {
  const padded = (name: string): string =>
    `${name.replace(/\d+/g, (digits) => digits.padStart(20, "0"))}\0${name}`;
  return Number(padded(a) > padded(b)) - Number(padded(a) < padded(b));
}

/**
 * TensorFlow 2 serves a function through a wrapper that sorts everything by name. The wrapper's one call, to the
 * author's function, still has the declared order. Without such a wrapper, the order stays that of the names.
 */
function inDeclaredOrder(entry: Entry, library: Library): Entry {
  const outer = entry.outputs.at(0)?.endpoint.node;
  const wrapper = outer && library.calleeOf(outer);
  const calls = wrapper?.graph.nodes().filter((node) => library.calleeOf(node));
  if (!outer || !wrapper || calls?.length !== 1) return entry;
  const [inner] = calls;

  const operandPositions = (call: Node): Map<Node, number> =>
    new Map(call.inputs.map((input, position) => [input.node, position]));
  const [outerPositions, innerPositions] = [outer, inner].map(operandPositions);
  const inputRank = ({ endpoint }: Input): number | undefined => {
    const parameter = wrapper.parameters.at(outerPositions.get(endpoint.node) ?? Infinity);
    return parameter && innerPositions.get(parameter);
  };
  const results = wrapper.results().map(behindIdentity);
  const outputRank = ({ endpoint }: Output): number | undefined => {
    const result = endpoint.node === outer ? results.at(endpoint.index) : undefined;
    return result?.node === inner ? result.index : undefined;
  };
  return {
    key: entry.key,
    inputs: ranked(entry.inputs, inputRank),
    outputs: ranked(entry.outputs, outputRank),
  };
}

/** The entry with its outputs in the order of `names`, if those are its outputs' names. */
export function withOutputOrder(entry: Entry, names: readonly unknown[]): Entry {
  if (!entry.outputs.every((output) => names.includes(output.name))) return entry;
  return { ...entry, outputs: ranked(entry.outputs, (output) => names.indexOf(output.name)) };
}

function behindIdentity(endpoint: Endpoint): Endpoint {
  const { node } = endpoint;
  return (node.op === "Identity" && node.inputs.at(0)) || endpoint;
}

/** Those without a rank come last, in the order that they had. */
function ranked<T>(items: readonly T[], rankOf: (item: T) => number | undefined): T[] {
  const rank = (item: T): number => rankOf(item) ?? Number.MAX_SAFE_INTEGER;
  return items.toSorted((a, b) => rank(a) - rank(b));
}

function noSignature(metaGraph: Message): ConversionError {
  const functions = rootFunctions(metaGraph);
  const offer = functions.length > 0 ? ` Its functions are ${quoteAll(functions)}.` : "";
  return new ConversionError("the model has no serving signature", {
    hint: `Save it again with tf.saved_model.save(model, path, signatures=...), or with Keras's model.export(path).${offer}`,
  });
}

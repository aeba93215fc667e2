/** A TF.js graph model: a GraphDef in JSON, whose constants have been moved out into the weights. */

import { SessionInitializer } from "../../dialects/tf-saved-model.ts";
import { Builder } from "../../ir/builder.ts";
import { nodeLocation } from "../../ir/location.ts";
import type { Module } from "../../ir/module.ts";
import * as m from "../../math/index.ts";
import { ConversionError, invalid } from "../../support/errors.ts";
import type { ByteSource } from "../../support/io.ts";
import { sameItems } from "../../support/lists.ts";
import type { Constant } from "../../tensor/constant.ts";
import { formatShape } from "../../tensor/size.ts";
import type { ModelFile, ReadOptions } from "../format.ts";
import { Declarations } from "../tensorflow/declarations.ts";
import { Graph, type Node } from "../tensorflow/graph.ts";
import { Importer } from "../tensorflow/importer.ts";
import { Library } from "../tensorflow/library.ts";
import { Message } from "../tensorflow/protobuf.ts";
import { AttrValue, TensorProto } from "../tensorflow/schema.ts";
import { readStoredShape, readTensor, storedDType } from "../tensorflow/tensors.ts";
import { jsonToMessage } from "./json-format.ts";
import { type JsonObject, parseJson } from "./json.ts";
import { linkResources } from "./resources.ts";
import { readEntry, signatureOf } from "./signature.ts";
import { readWeights } from "./weights.ts";

interface GraphModel {
  readonly main: Message;
  /** The initializer's graph, which may be empty. */
  readonly setup: Message;
  readonly signature?: JsonObject;
  readonly weights: ReadonlyMap<string, Constant>;
}

export function readGraphModel(
  json: JsonObject,
  { source, folder }: ModelFile,
  options: ReadOptions,
): Promise<Module> {
  const weights = readWeights(json.weightsManifest ?? [], source, folder);
  const signature = signatureOf(json);
  const [main, setup] = linkResources(json, signature).map((each) => jsonToMessage(each, "GraphDef"));
  return importModel({ main, setup, signature, weights }, options);
}

/**
 * Before 1.0, the converter wrote a binary GraphDef with the manifest beside it. Read by itself, that would have
 * zeros for weights. A GraphDef that has all its values gives undefined.
 */
export async function readEarlyGraphModel(
  bytes: Uint8Array,
  manifest: ByteSource,
  { source, folder }: ModelFile,
  options: ReadOptions,
): Promise<Module | undefined> {
  const main = Message.of(bytes);
  const nodes = new Graph(main).nodes();
  if (!nodes.some((node) => node.op === "Const" && isStripped(tensorOf(node)))) return undefined;
  const weights = readWeights(parseJson(manifest), source, folder);
  return importModel({ main, setup: Message.of(new Uint8Array()), weights }, options);
}

async function importModel(
  { main, setup, signature, weights }: GraphModel,
  options: ReadOptions,
): Promise<Module> {
  const graph = new Graph(main);
  const declarations = options.keepsDeclarations ? new Declarations([]) : undefined;
  const importer = new Importer(new Library(setup, main), declarations, (node) => constantOf(node, weights));
  await importer.import(graph, [readEntry(graph, main, signature, options)]);
  if (importer.tables.size + importer.variables.size > 0) await addInitializer(importer, new Graph(setup));
  return importer.module;
}

/** TF.js runs the whole of the initializer's graph as the model loads. */
async function addInitializer(importer: Importer, graph: Graph): Promise<void> {
  const targets = graph.nodes();
  if (targets.length === 0) return;
  const initializer = await importer.importInitializer(graph, targets, []);
  const builder = new Builder(importer.module.body);
  builder.location = nodeLocation(targets[0].name);
  builder.create(SessionInitializer, { attributes: { initializers: [initializer] } });
}

/** The node keeps its type and shape. The weights have only 32-bit numbers, so other types are cast back. */
function constantOf(node: Node, weights: ReadonlyMap<string, Constant>): Constant {
  const tensor = tensorOf(node);
  const shape = readStoredShape(tensor.child(TensorProto.shape));
  const weight = weights.get(node.name);
  if (!weight) {
    if (!isStripped(tensor)) return readTensor(tensor);
    throw new ConversionError("its value is not among the model's weights", {
      hint: "The weightsManifest is incomplete. Export the model again.",
    });
  }
  if (!sameItems(shape, weight.shape)) {
    invalid(`it has the shape ${formatShape(shape)}, but its weights have ${formatShape(weight.shape)}`);
  }
  const dtype = storedDType(tensor.integer(TensorProto.dtype));
  if ((dtype === "string") !== (weight.dtype === "string")) invalid("its weights are of another type");
  return m.cast(weight, dtype) as Constant;
}

function tensorOf(node: Node): Message {
  return (node.attribute("value") ?? invalid("a constant lacks the attribute value")).child(AttrValue.tensor);
}

/** To TensorFlow a tensor with no values is all zeros, but here it is one whose values were moved out. */
function isStripped(tensor: Message): boolean {
  const field = tensor.fields();
  while (field.next()) if (field.number >= TensorProto.content && field.payload().length > 0) return false;
  return !readStoredShape(tensor.child(TensorProto.shape)).includes(0);
}

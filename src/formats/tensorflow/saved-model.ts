/** A SavedModel: one of its graphs, the signatures of that, and the checkpoint beside it. */

import { Asset, GlobalTable, GlobalTensor, SessionInitializer } from "../../dialects/tf-saved-model.ts";
import { Builder } from "../../ir/builder.ts";
import { nodeLocation } from "../../ir/location.ts";
import type { Module } from "../../ir/module.ts";
import { ConversionError } from "../../support/errors.ts";
import type { ModelSource } from "../../support/io.ts";
import { lazy, sameItems } from "../../support/lists.ts";
import { quote, quoteAll } from "../../support/text.ts";
import type { ReadOptions } from "../format.ts";
import { readAssets } from "./assets.ts";
import { Checkpoint } from "./checkpoint.ts";
import { Declarations } from "./declarations.ts";
import { Graph } from "./graph.ts";
import { Importer } from "./importer.ts";
import { kerasOutputNames } from "./keras-metadata.ts";
import { Library } from "./library.ts";
import { cutEntry } from "./ports.ts";
import { damaged, Message } from "./protobuf.ts";
import { SavedValues } from "./saved-values.ts";
import { Feeds, reach } from "./schedule.ts";
import * as schema from "./schema.ts";
import { hasSignatures, initializersOf, readSignatures, withOutputOrder } from "./signatures.ts";

const defaultTags = ["serve"];

/** `folder` is where the model lies in `source`: empty, or a path that ends in `/`. */
export async function readSavedModel(
  bytes: Uint8Array,
  options: ReadOptions,
  source: ModelSource,
  folder: string,
): Promise<Module> {
  const metaGraph = chooseMetaGraph(Message.of(bytes).children(schema.SavedModel.metaGraphs), options.tags);
  const graphDef = metaGraph.child(schema.MetaGraphDef.graph);
  const graph = new Graph(graphDef);
  const library = new Library(graphDef);
  const kerasOutputs = lazy(() => kerasOutputNames(source, folder));
  const isCut = options.inputs !== undefined || options.outputs !== undefined;
  const signatures =
    isCut && !hasSignatures(metaGraph) ? [] : readSignatures(metaGraph, graph, library, options.signatures);
  if (isCut && (options.signatures?.length ?? 0) > 1) {
    throw new ConversionError("inputs and outputs can be chosen for only one signature", {
      hint: "Name just one.",
    });
  }
  const entries = isCut
    ? [cutEntry(graph, graphDef, options, signatures.at(0))]
    : signatures.map((entry) => (entry.outputs.length > 1 ? withOutputOrder(entry, kerasOutputs()) : entry));
  const opList = metaGraph.child(schema.MetaGraphDef.info).child(schema.MetaInfoDef.ops);
  const declarations = options.keepsDeclarations
    ? new Declarations(opList.children(schema.OpList.ops))
    : undefined;
  const importer = new Importer(library, declarations);
  await importer.import(graph, entries);
  const { variables, tables } = importer;
  if (variables.size === 0 && tables.size === 0) return importer.module;

  const openCheckpoint = (): Checkpoint => new Checkpoint(source, `${folder}variables/variables`);
  const values = new SavedValues(metaGraph, graph, library, entries, openCheckpoint);
  const targets = initializersOf(metaGraph).map((name) => graph.endpoint(name).node);
  const initializing = reach(graph, new Feeds(), { outputs: [], targets });
  const mustInitialize = initializing.nodes.some((node) => node.op !== "NoOp");
  const assets = mustInitialize ? readAssets(metaGraph, graph, source, folder) : [];
  const initializer = mustInitialize ? await importer.importInitializer(graph, targets, assets) : undefined;

  const builder = new Builder(importer.module.body);
  addSavedValues(builder, importer, values);
  builder.location = nodeLocation(targets.at(0)?.name ?? "");
  for (const { filename, contents } of assets) builder.create(Asset, { attributes: { filename, contents } });
  if (initializer) builder.create(SessionInitializer, { attributes: { initializers: [initializer] } });
  return importer.module;
}

function addSavedValues(builder: Builder, { variables, tables }: Importer, saved: SavedValues): void {
  for (const [sym_name, variable] of variables) {
    const value = saved.of(variable);
    builder.location = nodeLocation(variable.node.name);
    if (value) builder.create(GlobalTensor, { attributes: { sym_name, value } });
  }
  for (const [sym_name, table] of tables) {
    const [keys, values] = saved.entriesOf(table) ?? [];
    builder.location = nodeLocation(table.node.name);
    if (keys) builder.create(GlobalTable, { attributes: { sym_name, keys, values } });
  }
}

function chooseMetaGraph(metaGraphs: readonly Message[], tags: readonly string[] | undefined): Message {
  if (metaGraphs.length === 0) damaged("it holds no graph");
  if (tags === undefined && metaGraphs.length === 1) return metaGraphs[0];
  const asSet = (names: readonly string[]): string[] => [...new Set(names)].sort();
  const tagSets = metaGraphs.map((each) =>
    asSet(each.child(schema.MetaGraphDef.info).strings(schema.MetaInfoDef.tags)),
  );
  const wanted = asSet(tags ?? defaultTags);
  const index = tagSets.findIndex((tagSet) => sameItems(tagSet, wanted));
  if (index >= 0) return metaGraphs[index];
  throw new ConversionError(`no graph has the tag set ${quote(wanted.join())}`, {
    hint: `Choose the tags from ${quoteAll(tagSets.map((tagSet) => tagSet.join()))}.`,
  });
}

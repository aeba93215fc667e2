/** The files in a SavedModel's `assets` folder. A loader feeds each one's path to a tensor of the graph. */

import { ConversionError } from "../../support/errors.ts";
import { displayPath, type ModelSource, readAll } from "../../support/io.ts";
import { printable, quote } from "../../support/text.ts";
import { Constant } from "../../tensor/constant.ts";
import type { Endpoint, Graph } from "./graph.ts";
import type { Message } from "./protobuf.ts";
import { Any, AnyList, AssetFileDef, CollectionDef, MetaGraphDef, TensorInfo } from "./schema.ts";

export interface AssetFile {
  readonly endpoint: Endpoint;
  readonly filename: string;
  /** Its bytes. A file that is missing or out of bounds is an error only once they are read. */
  readonly contents: Constant;
}

export function readAssets(
  metaGraph: Message,
  graph: Graph,
  source: ModelSource,
  folder: string,
): AssetFile[] {
  const listed = metaGraph.children(MetaGraphDef.assets);
  const collection = metaGraph.messageMap(MetaGraphDef.collections).get("saved_model_assets");
  const collected = collection?.child(CollectionDef.anyList).children(AnyList.values) ?? [];
  return (listed.length > 0 ? listed : collected.map((each) => each.child(Any.value))).map((asset) => {
    const filename = asset.string(AssetFileDef.filename);
    const endpoint = graph.endpoint(asset.child(AssetFileDef.tensor).string(TensorInfo.name));
    return { endpoint, filename, contents: assetContents(source, `${folder}assets/`, filename) };
  });
}

/** The bytes of a file that the model names, relative to `folder`. */
export function assetContents(source: ModelSource, folder: string, filename: string): Constant {
  const path = folder + filename;
  const leaves = /^[/\\]|^[a-z]:/i.test(filename) || filename.split(/[/\\]/).includes("..");
  const file = leaves ? undefined : source.open(path);
  const read = (): Uint8Array => {
    if (file) return readAll(file);
    if (leaves) throw new ConversionError(`the asset ${quote(filename)} lies outside the model's folder`);
    throw new ConversionError("this asset of the model is missing", {
      file: printable(displayPath(source, path)),
      hint: "Copy the whole SavedModel folder, with its assets.",
    });
  };
  return Constant.deferred("ui8", [file?.size ?? 0], { read });
}

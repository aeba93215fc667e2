/**
 * The Python objects that TensorFlow 2 saves beside the graph. They are large, so they are read only where the
 * graph itself does not tell enough.
 */

import type { Checkpoint } from "./checkpoint.ts";
import type { Entry } from "./importer.ts";
import type { Library } from "./library.ts";
import { Message } from "./protobuf.ts";
import * as schema from "./schema.ts";
import { isVariable, variableOf } from "./variables.ts";

const checkpointObjectsKey = "_CHECKPOINTABLE_OBJECT_GRAPH";

function objectsOf(metaGraph: Message): Message[] {
  return metaGraph.child(schema.MetaGraphDef.objects).children(schema.ObjectGraph.objects);
}

/** The ids of an object's children by name, in the model's objects or in the checkpoint's. */
function childrenOf(object: Message | undefined): Map<string, number> {
  const { name, id } = schema.ObjectReference;
  const references = object?.children(schema.SavedObject.children) ?? [];
  return new Map(references.map((reference) => [reference.string(name), reference.integer(id)]));
}

/** The names of the saved object's own functions. */
export function rootFunctions(metaGraph: Message): string[] {
  const objects = objectsOf(metaGraph);
  const isFunction = (object: Message | undefined): boolean =>
    object !== undefined &&
    (object.has(schema.SavedObject.function) || object.has(schema.SavedObject.concreteFunction));
  return [...childrenOf(objects[0])].filter(([, id]) => isFunction(objects[id])).map(([name]) => name);
}

/** The id of the object behind each variable that a signature captures, by the variable's identity. */
export function capturedObjects(
  metaGraph: Message,
  library: Library,
  entries: readonly Entry[],
): Map<string, number> {
  const functions = metaGraph.child(schema.MetaGraphDef.objects).messageMap(schema.ObjectGraph.functions);
  const captured = new Map<string, number>();
  for (const { inputs, outputs } of entries) {
    const call = outputs.at(0)?.endpoint.node;
    const callee = call && library.calleeOf(call);
    const ids = callee && functions.get(callee.name)?.integers(schema.SavedConcreteFunction.captures);
    // What a function captures is passed after its inputs.
    if (!call || !ids || inputs.length + ids.length !== call.inputs.length) continue;
    ids.forEach((id, index) => {
      const { node } = call.inputs[inputs.length + index];
      if (isVariable(node)) captured.set(variableOf(node, undefined).identity, Number(id));
    });
  }
  return captured;
}

/** The checkpoint key of each variable, by the id of its object. */
export function checkpointKeys(metaGraph: Message, checkpoint: Checkpoint): Map<number, Uint8Array> {
  const keys = new Map<number, Uint8Array>();
  const key = new TextEncoder().encode(checkpointObjectsKey);
  const serialized = checkpoint.has(key) ? checkpoint.tensor(key, "").strings().at(0) : undefined;
  if (!serialized) return keys;
  const objects = objectsOf(metaGraph);
  const saved = Message.of(serialized).children(schema.ObjectGraph.objects);

  // The two graphs number their objects apart, so they are matched by names, from the roots down.
  const matches = new Map([[0, 0]]);
  for (const [id, savedId] of matches) {
    const savedChildren = childrenOf(saved[savedId]);
    for (const [name, child] of childrenOf(objects[id])) {
      const savedChild = savedChildren.get(name);
      if (savedChild !== undefined && !matches.has(child)) matches.set(child, savedChild);
    }
    const value = saved[savedId]
      ?.children(schema.TrackableObject.tensors)
      .find((tensor) => tensor.string(schema.SerializedTensor.name) === "VARIABLE_VALUE")
      ?.find(schema.SerializedTensor.key);
    if (value) keys.set(id, value.payload());
  }
  return keys;
}

/**
 * The value that each variable of a SavedModel starts with.
 *
 * A server loads a model by running the saver's restore op and then the initializers. So what the first assigns is a
 * variable's saved value, whichever API wrote the model and however it named its keys. But when a Keras 3 model goes
 * through `tf.saved_model.save`, the saver restores only copies of its variables. For those we do as Python's
 * loader does, and follow the object graph.
 */

import { distinctEntries, type Entries } from "../../dialects/common/table-entries.ts";
import { ConversionError, diagnosed, invalid, unsupported } from "../../support/errors.ts";
import { lazy, memoized } from "../../support/lists.ts";
import { quote } from "../../support/text.ts";
import type { Constant } from "../../tensor/constant.ts";
import { describeType, refine, tensorType } from "../../tensor/type.ts";
import type { Checkpoint } from "./checkpoint.ts";
import type { Graph, Node } from "./graph.ts";
import type { Entry } from "./importer.ts";
import type { Library } from "./library.ts";
import { capturedObjects, checkpointKeys } from "./object-graph.ts";
import type { Message } from "./protobuf.ts";
import { AttrValue, MetaGraphDef, SaverDef } from "./schema.ts";
import { initializersOf } from "./signatures.ts";
import { elementOf, readShape, readTensor } from "./tensors.ts";
import { findAssignments, noSavedValue, type Origin, originOf, type Variable } from "./variables.ts";

type Assignments = ReadonlyMap<string, readonly Origin[]>;

const decoder = new TextDecoder();

export class SavedValues {
  private readonly restored: Assignments;
  private readonly initialized: Assignments;
  private readonly assignedWhenServing: () => Assignments;
  private readonly checkpoint: () => Checkpoint;
  private readonly objectIds: () => ReadonlyMap<string, number>;
  private readonly objectKeys: () => ReadonlyMap<number, Uint8Array>;
  /** One restore op lists the keys of all variables, so that list is decoded once. */
  private readonly constants = new Map<Node, Constant | undefined>();

  constructor(
    metaGraph: Message,
    graph: Graph,
    library: Library,
    entries: readonly Entry[],
    openCheckpoint: () => Checkpoint,
  ) {
    const assignedBy = (names: readonly string[]): Assignments =>
      findAssignments(graph, library, {
        outputs: [],
        targets: names.map((name) => graph.endpoint(name).node),
      });
    const restoreOp = metaGraph.child(MetaGraphDef.saver).string(SaverDef.restoreOp);
    const outputs = entries.flatMap((entry) => entry.outputs.map((output) => output.endpoint));
    this.restored = assignedBy(restoreOp === "" ? [] : [restoreOp]);
    this.initialized = assignedBy(initializersOf(metaGraph));
    this.assignedWhenServing = lazy(() => findAssignments(graph, library, { outputs, targets: [] }));
    this.checkpoint = lazy(openCheckpoint);
    this.objectIds = lazy(() => capturedObjects(metaGraph, library, entries));
    this.objectKeys = lazy(() => checkpointKeys(metaGraph, this.checkpoint()));
  }

  /** The entries of a table that the checkpoint holds. */
  entriesOf({ identity, name, node }: Variable): Entries | undefined {
    const restored = this.restored.get(identity)?.map((origin) => this.valueAt(origin));
    if (!restored) return undefined;
    const [keys, values] = restored;
    if (keys && values && restored.length === 2) return distinctEntries(keys, values);
    throw new ConversionError(`the table ${quote(name)} is not restored in one piece`, {
      node: node.describe(),
    });
  }

  /** Undefined for a variable that has none, but that the initializers or the signatures assign to. */
  of(variable: Variable): Constant | undefined {
    const { identity } = variable;
    try {
      const value = this.restoredValue(variable) ?? this.savedWithObject(variable);
      if (value) checkType(variable.node, value);
      if (value || this.initialized.has(identity) || this.assignedWhenServing().has(identity)) return value;
      throw noSavedValue(
        variable,
        "Make it an attribute of the object that is saved, and export the model again.",
      );
    } catch (error) {
      const isInCheckpoint = error instanceof ConversionError && error.diagnosis.file !== undefined;
      throw isInCheckpoint ? error : diagnosed(error, { node: variable.node.describe() });
    }
  }

  private restoredValue({ identity, name }: Variable): Constant | undefined {
    const origins = this.restored.get(identity);
    if (!origins) return undefined;
    const [value, ...others] = origins.map((origin) => this.valueAt(origin));
    if (!value)
      unsupported(`the variable ${quote(name)} is computed as the model loads, and has no saved value`);
    if (others.some((other) => other !== value))
      invalid(`the variable ${quote(name)} has several saved values`);
    return value;
  }

  private savedWithObject({ identity }: Variable): Constant | undefined {
    const id = this.objectIds().get(identity);
    const key = id === undefined ? undefined : this.objectKeys().get(id);
    return key && this.checkpoint().tensor(key, "");
  }

  private valueAt(origin: Origin): Constant | undefined {
    const { frame, node, index } = origin;
    if (node.op !== "RestoreV2" || node.inputs.length !== 3) return this.constantAt(origin);
    const listed = (operand: number): Uint8Array | undefined =>
      this.constantAt(originOf(frame, node.inputs[operand]))?.strings()[index];
    const key = listed(1);
    const slice = listed(2);
    return key && slice && this.checkpoint().tensor(key, slice.length > 0 ? decoder.decode(slice) : "");
  }

  private constantAt({ node }: Origin): Constant | undefined {
    return memoized(this.constants, node, () => {
      const value = node.op === "Const" ? node.attribute("value") : undefined;
      return value && readTensor(value.child(AttrValue.tensor));
    });
  }
}

function checkType(node: Node, value: Constant): void {
  const shape = node.attribute("shape");
  const declared = tensorType(
    elementOf(node.attribute("dtype")?.integer(AttrValue.dtype) ?? 0),
    shape && readShape(shape.child(AttrValue.shape)),
  );
  // Not `value.type`, which reads a small tensor's elements.
  const saved = tensorType(value.dtype, value.shape);
  if (!refine(declared, saved)) {
    invalid(`the variable is ${describeType(declared)}, but its saved value is ${describeType(saved)}`);
  }
}

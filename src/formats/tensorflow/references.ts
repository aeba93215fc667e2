/**
 * TensorFlow 1's reference variables, read as resource variables. An edge that carries a reference becomes a handle,
 * which is read just ahead of each op that takes a plain tensor there, as TensorFlow's executor does.
 */

import * as tf from "../../dialects/tf/index.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Value } from "../../ir/operation.ts";
import { unsupported } from "../../support/errors.ts";
import { unknownType } from "../../tensor/type.ts";

const makers = ["VariableV2", "Variable"];
/** An `Identity` shares the variable's memory, so its users too see every update that has run before them. */
const aliases = ["Identity", "RefIdentity"];
const scatters = [
  "Update",
  "Add",
  "Sub",
  "Mul",
  "Div",
  "Min",
  "Max",
  "NdUpdate",
  "NdAdd",
  "NdSub",
  "NdMin",
  "NdMax",
];

/** The resource op that stands for each op whose first operand is a reference. */
const resourceForms = new Map([
  ["Assign", "AssignVariableOp"],
  ["AssignAdd", "AssignAddVariableOp"],
  ["AssignSub", "AssignSubVariableOp"],
  ["StridedSliceAssign", "ResourceStridedSliceAssign"],
  ["IsVariableInitialized", "VarIsInitializedOp"],
  ...scatters.map((kind) => [`Scatter${kind}`, `ResourceScatter${kind}`] as const),
]);

/** The name of the op that is imported for a node's. */
export function resourceForm(op: string): string {
  return makers.includes(op) ? "VarHandleOp" : (resourceForms.get(op) ?? op);
}

export class References {
  private readonly handles = new Set<Value>();

  has(value: Value): boolean {
    return this.handles.has(value);
  }

  /** Notes that `to` is the same as `from`, and so a reference if that is one. */
  passOn(from: Value, to: Value): void {
    if (this.handles.has(from)) this.handles.add(to);
  }

  /** Whether a node of this op only passes on the reference that it is given. */
  isAlias(op: string, operands: readonly Value[]): boolean {
    return this.handles.has(operands[0]) && aliases.includes(op);
  }

  /** The operands of a node of this op, with each reference read unless the op takes it as one. */
  operandsOf(op: string, given: readonly Value[], builder: Builder): readonly Value[] {
    const takesReference = resourceForms.has(op);
    if (!takesReference && this.handles.size === 0) return given;
    if (takesReference && !this.handles.has(given[0])) {
      unsupported("it takes a reference that does not come straight from a variable");
    }
    return given.map((value, index) => (takesReference && index === 0 ? value : this.read(value, builder)));
  }

  /** The results of a node of this op, from those of its resource form. An update gives its reference back. */
  resultsOf(op: string, operands: readonly Value[], results: readonly Value[]): readonly Value[] {
    if (makers.includes(op)) this.handles.add(results[0]);
    return resourceForms.has(op) && results.length === 0 ? [operands[0]] : results;
  }

  read(value: Value, builder: Builder): Value {
    if (!this.handles.has(value)) return value;
    return builder.create(tf.ReadVariableOp, { operands: [value], types: [unknownType] }).result;
  }
}

/** Reduces every use of a variable to a read or an assignment, and keeps only the variables that must be. */

import { GlobalTensor } from "../../dialects/tf-saved-model.ts";
import * as tf from "../../dialects/tf/index.ts";
import { describeOp } from "../../ir/analysis.ts";
import type { Operation } from "../../ir/operation.ts";
import { usersOf } from "../../ir/queries.ts";
import type { OpRecord } from "../../ir/record.ts";
import type { Pass } from "../../rewrite/pass.ts";
import { Rewriter } from "../../rewrite/rewriter.ts";
import { ConversionError, diagnosed } from "../../support/errors.ts";
import { memoized } from "../../support/lists.ts";
import { Constant } from "../../tensor/constant.ts";
import { unknownType } from "../../tensor/type.ts";
import { forwardStores } from "./forward-stores.ts";

/**
 * A variable becomes a constant only if every use of every handle to it, in any signature, is a plain read. Any
 * other use, even by an op that we do not know, might write it.
 */
export const freezeVariables: Pass = {
  name: "freeze-variables",
  run(module) {
    const b = new Rewriter(module.body);
    const handles = new Map<string, Operation[]>();
    const globals = new Map<string, Operation>();
    let isWritten = false;
    for (const op of module.body.walk()) {
      const { record } = op;
      if (record === tf.VarHandleOp)
        memoized(handles, tf.VarHandleOp.view(op).shared_name, () => []).push(op);
      else if (record === GlobalTensor) globals.set(GlobalTensor.view(op).sym_name, op);
      else if (record === tf.DisableCopyOnRead) b.erase(op);
      else if (tf.pureForms.has(record)) separateAccess(op, b);
      isWritten ||= record === tf.AssignVariableOp || (tf.pureForms.has(record) && op.results.length === 0);
    }
    if (isWritten) forwardStores(module.body, b);
    for (const name of new Set([...globals.keys(), ...handles.keys()])) {
      simplifyVariable(handles.get(name) ?? [], globals.get(name), b);
    }
  },
};

/** An op that works on a variable in place becomes a read, a pure op, and perhaps an assignment. */
function separateAccess(op: Operation, b: Rewriter): void {
  const [resource, ...inputs] = op.operands;
  const pure = tf.pureForms.get(op.record)!;
  try {
    pure.checkOperandCount(op.operands.length);
  } catch (error) {
    throw diagnosed(error, { node: describeOp(op) });
  }
  b.moveBefore(op);
  const types = [unknownType];
  const read = b.create(tf.ReadVariableOp, { operands: [resource], types }).result;
  const { results } = b.create(pure, { operands: [read, ...inputs], attributes: op.attributes, types });
  if (op.results.length === 0) b.create(tf.AssignVariableOp, { operands: [resource, ...results] });
  b.replace(op, results.slice(0, op.results.length));
}

function simplifyVariable(handles: readonly Operation[], global: Operation | undefined, b: Rewriter): void {
  let users = usersOf(handles);
  const usedOnlyBy = (...records: OpRecord[]): boolean => users.every((op) => records.includes(op.record));
  const tests = users.filter((op) => op.record === tf.VarIsInitializedOp);
  if (
    global &&
    tests.length > 0 &&
    usedOnlyBy(tf.ReadVariableOp, tf.AssignVariableOp, tf.VarIsInitializedOp)
  ) {
    for (const test of tests) if (test.parent) b.replace(test, [Constant.scalar("i1", 1)]);
    users = usersOf(handles);
  }
  const isUnread = usedOnlyBy(tf.AssignVariableOp, tf.DestroyResourceOp);
  if (!isUnread && !(global && usedOnlyBy(tf.ReadVariableOp))) return;
  for (const user of users) {
    if (isUnread) b.erase(user);
    else if (user.parent) replaceRead(user, GlobalTensor.view(global!).value, b);
  }
  for (const handle of handles) b.erase(handle);
  if (global) b.erase(global);
}

function replaceRead(read: Operation, value: Constant, b: Rewriter): void {
  if ((tf.ReadVariableOp.view(read).dtype ?? value.dtype) !== value.dtype) {
    throw new ConversionError(`it reads a variable of type ${value.dtype} as another`, {
      node: describeOp(read),
    });
  }
  b.replace(read, [value]);
}

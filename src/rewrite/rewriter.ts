import { refineResult } from "../ir/analysis.ts";
import type { Attributes } from "../ir/attribute.ts";
import { Builder, type Input } from "../ir/builder.ts";
import { constantOf } from "../ir/core-ops.ts";
import { isDead } from "../ir/effects.ts";
import type { Block, Operation, Value } from "../ir/operation.ts";
import { withNested } from "../ir/queries.ts";
import { describeType, type TensorType } from "../tensor/type.ts";

/** The one door through which the IR changes. It tells `touched` about each op that is worth another look. */
export class Rewriter extends Builder {
  /** Replaces an op's results and erases it, along with whatever only it used. */
  replace(op: Operation, replacements: readonly Input[]): void {
    if (replacements.length !== op.results.length) {
      throw new Error(`${op.record.name} has ${op.results.length} results, but got ${replacements.length}`);
    }
    this.moveBefore(op);
    for (let index = 0; index < op.results.length; index++) {
      const result = op.results[index];
      if (result.uses.length > 0) this.replaceUses(result, this.value(replacements[index]));
    }
    this.erase(op);
  }

  /** Checks that the types agree: a fusion that forgot about broadcasting stops here. */
  replaceUses(old: Value, replacement: Value): void {
    if (old === replacement) return;
    const merged = refineResult(old.type, replacement.type);
    if (merged === undefined) {
      throw new Error(`a ${describeType(old.type)} was replaced by a ${describeType(replacement.type)}`);
    }
    const isConstant = constantOf(replacement) !== undefined;
    if (!isConstant && replacement.producer && replacement.uses.length === 0) replacement.type = merged;
    const isNews = isConstant || merged !== old.type;
    while (old.uses.length > 0) {
      const { user, index } = old.uses[old.uses.length - 1];
      user.setOperand(index, replacement);
      if (isNews) this.invalidate(user);
      else this.touched(user);
    }
  }

  setOperand(op: Operation, index: number, value: Value): void {
    const old = op.operands[index];
    op.setOperand(index, value);
    this.invalidate(op);
    this.lostUse(old);
  }

  /** Sets attributes that do not bear on the op's types, such as its device. */
  annotate(op: Operation, attributes: Attributes): void {
    op.setAttributes({ ...op.attributes, ...attributes });
  }

  /** Gives a value a type that says more, or for an input of the model, another one. */
  setType(value: Value, type: TensorType): void {
    if (type === value.type) return;
    value.type = type;
    for (let index = 0; index < value.uses.length; index++) this.invalidate(value.uses[index].user);
  }

  /** Erases an op whose results are unused, and then every op that this leaves dead. */
  erase(root: Operation): void {
    const doomed = [root];
    for (let op = doomed.pop(); op; op = doomed.pop()) {
      if (op.parent === undefined) continue;
      const ops = withNested(op);
      for (let index = 0; index < ops.length; index++) this.withdraw(ops[index]);
      for (let index = 0; index < ops.length; index++) this.release(ops[index].operands, doomed);
    }
  }

  /** Removes one op, and nothing in its regions. The ops that give its operands stay, used or not. */
  withdraw(op: Operation): void {
    op.parent!.remove(op);
    op.dropOperands();
  }

  /** Moves an op here from wherever it is. */
  move(op: Operation): void {
    op.parent!.remove(op);
    this.place(op);
  }

  /** Moves a block's ops here, with `inputs` for its arguments, and returns what it yielded. The block is spent. */
  moveBody(source: Block, inputs: readonly Value[]): readonly Value[] {
    source.arguments.forEach((argument, index) => this.replaceUses(argument, inputs[index]));
    for (const op of source.operations()) if (op !== source.last) this.move(op);
    return source.yielded.slice();
  }

  protected override place(op: Operation): void {
    super.place(op);
    this.touched(op);
  }

  protected touched(_op: Operation): void {}

  /** Has an op inferred again. */
  invalidate(user: Operation): void {
    // What a region yields decides the types of its owner's results.
    const op = (user.record.traits.terminator && user.parent?.owner) || user;
    op.isStale = true;
    this.touched(op);
  }

  /** Adds to `doomed` the ops that were needed only for these operands of an op that has gone. */
  private release(operands: readonly Value[], doomed: Operation[]): void {
    for (let index = 0; index < operands.length; index++) {
      const { producer } = operands[index];
      if (producer?.parent && isDead(producer)) doomed.push(producer);
      else this.lostUse(operands[index]);
    }
  }

  /** A value with fewer uses may now be dead, or have a sole user that can absorb its producer. */
  private lostUse(value: Value): void {
    if (value.uses.length === 1) this.touched(value.uses[0].user);
    else if (value.uses.length === 0 && value.producer) this.touched(value.producer);
  }
}

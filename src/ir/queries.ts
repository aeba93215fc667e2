/** What passes of every kind ask about ops and values. None of these changes the IR. */

import type { TensorType } from "../tensor/type.ts";
import type { Block, Operation, Value } from "./operation.ts";

export function typesOf(values: readonly Value[]): TensorType[] {
  return values.map((value) => value.type);
}

/** The operand that the op's record names so. No list of operands may come before it. */
export function operandNamed({ record, operands }: Operation, name: string): Value | undefined {
  return operands[record.operands.findIndex((slot) => slot.name === name)];
}

/** An entry for each use of the ops' first results. */
export function usersOf(ops: readonly Operation[]): Operation[] {
  const users: Operation[] = [];
  ops.forEach((op) => op.result.uses.forEach((use) => users.push(use.user)));
  return users;
}

/** The op, and those in its regions. */
export function withNested(op: Operation): Operation[] {
  const ops = [op];
  for (let index = 0; index < op.regions.length; index++) op.regions[index].walk(ops);
  return ops;
}

/** The ops around this one, from the inside out. */
export function* ancestorsOf(op: Operation): Iterable<Operation> {
  for (let owner = op.parent?.owner; owner; owner = owner.parent?.owner) yield owner;
}

/** The values that a region uses from outside, in the order of their first use. */
export function capturedBy(region: Block): Value[] {
  const used = region.walk().flatMap((op) => op.operands);
  return [...new Set(used)].filter((value) => !region.contains(value.block));
}

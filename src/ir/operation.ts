/**
 * Operations, values and blocks, as in MLIR. A region is always one block, since all control flow is structured.
 *
 * The methods that change the graph are for `Builder` and `Rewriter` alone. Going through those keeps the
 * worklist, the locations and the trace right.
 *
 * A conversion is over before V8 has optimized much of it, and until then each getter, callback and iterator is a
 * call. So what runs for every op in every pass, here and in the driver, uses fields and counted loops.
 */

import { none } from "../support/lists.ts";
import type { TensorType } from "../tensor/type.ts";
import type { Attributes } from "./attribute.ts";
import type { Location } from "./location.ts";
import type { OpRecord } from "./record.ts";

/** One operand of one op. */
export interface Use {
  readonly user: Operation;
  readonly index: number;
  /** Its position among the value's uses, so that it can be removed in constant time. */
  slot: number;
}

/** The result of an op, or an argument of a block. */
export class Value {
  type: TensorType;
  readonly owner: Operation | Block;
  /** Its position among its owner's results or arguments. */
  readonly index: number;
  /** The op that gives this value. Undefined for an argument. */
  readonly producer: Operation | undefined;
  /** In no order. Only `link` replaces the list. */
  uses: Use[] = [];

  constructor(type: TensorType, owner: Operation | Block, index: number) {
    this.type = type;
    this.owner = owner;
    this.index = index;
    this.producer = owner instanceof Operation ? owner : undefined;
  }

  /** The block in which the value is defined. */
  get block(): Block | undefined {
    return this.owner instanceof Operation ? this.owner.parent : this.owner;
  }
}

export class Operation {
  readonly record: OpRecord;
  readonly operands: readonly Value[];
  readonly results: readonly Value[];
  /** The first result, which for most ops is the only one. */
  readonly result: Value;
  /** The record's own attributes as plain values, with their defaults, and any others in MLIR's form. */
  readonly attributes: Attributes;
  readonly regions: readonly Block[];
  location: Location;
  /** Undefined once the op has been erased. */
  parent: Block | undefined = undefined;
  previous: Operation | undefined = undefined;
  next: Operation | undefined = undefined;
  /** Whether more may be known about the operands than when the results' types were inferred. */
  isStale = true;
  /** Whether the rule driver has it on its worklist. */
  isQueued = false;
  private readonly links: readonly Use[];

  constructor(
    record: OpRecord,
    operands: readonly Value[],
    attributes: Attributes,
    types: readonly TensorType[],
    regions: readonly Block[],
    location: Location,
  ) {
    this.record = record;
    this.operands = operands.length === 0 ? none : operands.slice();
    this.results = types.length === 1 ? [new Value(types[0], this, 0)] : valuesOf(this, types);
    this.result = this.results[0];
    this.attributes = attributes;
    this.regions = regions;
    this.location = location;
    this.links = operands.length === 0 ? none : linksOf(this, operands);
    for (let index = 0; index < regions.length; index++) regions[index].owner = this;
  }

  setOperand(index: number, value: Value): void {
    unlink(this.operands[index], this.links[index]);
    (this.operands as Value[])[index] = value;
    link(value, this.links[index]);
  }

  setAttributes(attributes: Attributes): void {
    (this as { attributes: Attributes }).attributes = attributes;
  }

  /** Takes the op off the use lists of its operands, for good. */
  dropOperands(): void {
    const { operands, links } = this;
    for (let index = 0; index < operands.length; index++) unlink(operands[index], links[index]);
  }
}

function valuesOf(owner: Operation | Block, types: readonly TensorType[]): Value[] {
  return types.map((type, index) => new Value(type, owner, index));
}

function linksOf(user: Operation, operands: readonly Value[]): Use[] {
  return operands.map((operand, index) => link(operand, { user, index, slot: 0 }));
}

function link(value: Value, use: Use): Use {
  use.slot = value.uses.length;
  // Most values have one use, and pushing the first would make room for 17.
  if (use.slot === 0) value.uses = [use];
  else value.uses.push(use);
  return use;
}

function unlink(value: Value, use: Use): void {
  const last = value.uses.pop()!;
  if (last === use) return;
  value.uses[use.slot] = last;
  last.slot = use.slot;
}

/** Ops in the order in which they run, which is also the order of their side effects. */
export class Block {
  readonly arguments: readonly Value[];
  /** The op of which this is a region. */
  owner: Operation | undefined = undefined;
  first: Operation | undefined = undefined;
  last: Operation | undefined = undefined;

  constructor(argumentTypes: readonly TensorType[] = []) {
    this.arguments = valuesOf(this, argumentTypes);
  }

  /** What the block gives back: the operands of its terminator. */
  get yielded(): readonly Value[] {
    return this.last?.record.traits.terminator ? this.last.operands : [];
  }

  /** A snapshot of the block's own ops, so the block may change while it is walked. */
  operations(): Operation[] {
    const list: Operation[] = [];
    for (let op = this.first; op; op = op.next) list.push(op);
    return list;
  }

  /** A snapshot of the ops at every depth, each ahead of those in its regions. */
  walk(list: Operation[] = []): Operation[] {
    for (let op = this.first; op; op = op.next) {
      list.push(op);
      for (let index = 0; index < op.regions.length; index++) op.regions[index].walk(list);
    }
    return list;
  }

  /** Whether `inner` is this block or lies somewhere inside it. */
  contains(inner: Block | undefined): boolean {
    while (inner !== undefined && inner !== this) inner = inner.owner?.parent;
    return inner === this;
  }

  /** Links `op` in ahead of `anchor`, or at the end. */
  insert(op: Operation, anchor: Operation | undefined): void {
    op.parent = this;
    op.next = anchor;
    op.previous = anchor ? anchor.previous : this.last;
    if (op.previous) op.previous.next = op;
    else this.first = op;
    if (anchor) anchor.previous = op;
    else this.last = op;
  }

  remove(op: Operation): void {
    if (op.previous) op.previous.next = op.next;
    else this.first = op.next;
    if (op.next) op.next.previous = op.previous;
    else this.last = op.previous;
    op.parent = op.previous = op.next = undefined;
  }
}

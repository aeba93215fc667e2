import { invalid } from "../support/errors.ts";
import { memoized } from "../support/lists.ts";
import { plural } from "../support/text.ts";
import { noneType, type TensorType, unknownType } from "../tensor/type.ts";
import { type Attribute, type Attributes, TypeAttribute } from "./attribute.ts";
import type { AttributeSpecs, Names, OpDefinition, Operands, Traits, View } from "./definition.ts";
import type { Operation, Value } from "./operation.ts";

interface Slot {
  readonly name: string;
  readonly arity: "one" | "optional" | "list";
}

function slotOf(spelling: string): Slot {
  if (spelling.startsWith("...")) return { name: spelling.slice(3), arity: "list" };
  if (spelling.endsWith("?")) return { name: spelling.slice(0, -1), arity: "optional" };
  return { name: spelling, arity: "one" };
}

/** One kind of op: its definition, and the bookkeeping that follows from it. */
// oxlint-disable-next-line typescript/no-explicit-any -- a record of any op must stand for every particular one
export class OpRecord<N extends Names = any, A extends AttributeSpecs = any> {
  /** With its dialect: `tf.Conv2D`. */
  readonly name: string;
  readonly dialect: string;
  readonly definition: OpDefinition<N, A>;
  readonly traits: Traits;
  readonly operands: readonly Slot[];
  readonly results: readonly Slot[];
  readonly attributes: AttributeSpecs;
  /** False for an op that a model uses and no dialect defines. Nothing is assumed of it. */
  readonly isDefined: boolean;
  private readonly lists: number;
  private readonly resultMirror: string | undefined;

  constructor(name: string, definition: OpDefinition<N, A>, isDefined = true) {
    this.name = name;
    this.dialect = name.split(".", 1)[0];
    this.definition = definition;
    this.traits = definition.traits ?? {};
    this.operands = (definition.operands ?? []).map(slotOf);
    this.results = (definition.results ?? ["output"]).map(slotOf);
    this.attributes = definition.attributes ?? {};
    this.isDefined = isDefined;
    this.lists = this.operands.filter((slot) => slot.arity === "list").length;
    this.resultMirror = Object.keys(this.attributes).find((each) => this.attributes[each].mirrorsResult);
  }

  static undefinedOp(name: string, refusal?: string): OpRecord {
    const definition = { operands: ["...inputs"], results: ["...outputs"], regions: "any" } as const;
    return new OpRecord(
      name,
      { ...definition, refusal, traits: { effect: refusal ? "read" : "write" } },
      false,
    );
  }

  /** Throws `InvalidOperation` unless the op can have `count` operands. */
  checkOperandCount(count: number): void {
    const spare = count - (this.operands.length - this.lists);
    if (this.lists === 0 ? spare !== 0 : spare < 0 || spare % this.lists !== 0) {
      const names = this.operands.map((slot) => slot.name).join(", ") || "none";
      invalid(`it has ${plural(count, "operand")}, but takes these: ${names}`);
    }
  }

  resultCount(attributes: Attributes, operandCount: number): number {
    return this.definition.resultCount?.(attributes as never, operandCount) ?? this.results.length;
  }

  /** Items in operand order, by name. An optional operand that is left out is undefined. */
  byName<T>(items: readonly (T | undefined)[]): Operands<N, T> {
    return this.nameInto({}, items) as Operands<N, T>;
  }

  /** The reverse of `byName`. */
  inOrder<T>(named: Operands<N, T>): (T | undefined)[] {
    const items: (T | undefined)[] = [];
    for (const { name, arity } of this.operands) {
      const item = (named as Record<string, unknown>)[name];
      if (arity === "list") for (const each of item as T[]) items.push(each);
      else items.push(item as T | undefined);
    }
    return items;
  }

  view(op: Operation): View<N, A> {
    const view: Record<string, unknown> = { op, result: op.result };
    for (const name in this.attributes) view[name] = op.attributes[name];
    return this.nameInto(view, op.operands.map(present)) as View<N, A>;
  }

  /** Plain attribute values, with the defaults filled in. */
  withDefaults(given: Attributes): Attributes {
    const attributes: Record<string, Attribute | undefined> = {};
    for (const name in this.attributes) {
      const { fallback, isOptional } = this.attributes[name];
      attributes[name] = given[name] ?? fallback;
      if (attributes[name] === undefined && !isOptional) invalid(`it lacks the attribute ${name}`);
    }
    for (const name in given) {
      // Spreading keeps names such as `__proto__`, which assignment would lose. Declared attributes come first.
      if (!Object.hasOwn(attributes, name)) return { ...attributes, ...given, ...attributes };
    }
    return attributes;
  }

  /** The attributes, with the one that mirrors the first result's type, if the record has such a one. */
  withResultType(attributes: Attributes, types: readonly TensorType[]): Attributes {
    const name = this.resultMirror;
    return name === undefined || attributes[name]
      ? attributes
      : { ...attributes, [name]: new TypeAttribute(types[0] ?? unknownType) };
  }

  /** From MLIR's form, as a reader has them, to what an op holds. */
  readAttributes(given: Attributes): Attributes {
    const attributes = { ...given };
    for (const name in this.attributes) {
      const attribute = given[name];
      if (attribute === undefined) continue;
      const spec = this.attributes[name];
      attributes[name] = spec.read(attribute) ?? invalid(`its attribute ${name} must be ${spec.expected}`);
    }
    return this.withDefaults(attributes);
  }

  /** The reverse of `readAttributes`. */
  writeAttributes(attributes: Attributes): Map<string, Attribute> {
    const written = new Map<string, Attribute>();
    for (const [name, value] of Object.entries(attributes)) {
      if (value === undefined || name === this.resultMirror) continue;
      written.set(name, Object.hasOwn(this.attributes, name) ? this.attributes[name].write(value) : value);
    }
    return written;
  }

  private nameInto(named: Record<string, unknown>, items: readonly unknown[]): unknown {
    const listLength = (items.length - (this.operands.length - this.lists)) / this.lists;
    let position = 0;
    for (let index = 0; index < this.operands.length; index++) {
      const { name, arity } = this.operands[index];
      named[name] = arity === "list" ? items.slice(position, (position += listLength)) : items[position++];
    }
    return named;
  }
}

/** The operand, or undefined if it stands for one that is left out. */
export function present(operand: Value): Value | undefined {
  return operand.type === noneType ? undefined : operand;
}

/** The ops that share a prefix. */
export class Dialect {
  readonly name: string;
  private readonly defined = new Map<string, OpRecord>();
  private readonly others = new Map<string, OpRecord>();

  constructor(name: string) {
    this.name = name;
  }

  op<const N extends Names = [], A extends AttributeSpecs = {}>(
    name: string,
    definition: OpDefinition<N, A>,
  ): OpRecord<N, A> {
    if (this.defined.has(name)) throw new Error(`${this.name}.${name} is defined twice`);
    const record = new OpRecord(`${this.name}.${name}`, definition);
    this.defined.set(name, record);
    return record;
  }

  /** Says why an op that has no record never will. It must write nothing, as it is dropped if it is unused. */
  refuse(name: string, reason: string): void {
    this.others.set(name, OpRecord.undefinedOp(`${this.name}.${name}`, reason));
  }

  /** The record for a name without the prefix, which need not be defined. */
  lookup(name: string): OpRecord {
    return (
      this.defined.get(name) ??
      memoized(this.others, name, () => OpRecord.undefinedOp(`${this.name}.${name}`))
    );
  }

  records(): OpRecord[] {
    return [...this.defined.values()];
  }
}

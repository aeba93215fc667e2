import { type Domain, isTraced, type Primitive, type Term, type Traced } from "../math/primitive.ts";
import { unsupported } from "../support/errors.ts";
import { none, repeat } from "../support/lists.ts";
import { Constant } from "../tensor/constant.ts";
import { detached, noneType, refine, type TensorType, unknownType } from "../tensor/type.ts";
import { analyze, type Fact, refineResult, typeOf } from "./analysis.ts";
import type { Attributes } from "./attribute.ts";
import { constantOf, ConstantOp, NoValue } from "./core-ops.ts";
import type { AttributeSpecs, AttributeValues, Names, Operands } from "./definition.ts";
import { fusedLocation, type Location, unknownLocation } from "./location.ts";
import { Block, Operation, Value } from "./operation.ts";
import { type OpRecord, present } from "./record.ts";

/** Anything that a builder takes as an operand. */
export type Input = Value | Term;

/** Builds the ops for one call of a primitive. Undefined leaves the call to the primitive's `define`. */
export type Lowering<P> = (
  b: Builder,
  operands: readonly Term[],
  parameters: P,
  result: TensorType,
) => Term | undefined;

/** How one dialect spells the primitives. */
export interface Lowerings {
  get<P>(primitive: Primitive<P>): Lowering<P> | undefined;
}

/** An op exactly as it is to be made. */
export interface OpParts {
  readonly operands?: readonly Value[];
  /** As an op holds them: from `record.readAttributes` or `record.withDefaults`. */
  readonly attributes?: Attributes;
  readonly types?: readonly TensorType[];
  readonly regions?: readonly Block[];
}

/** A value as a term: primitives called on it build ops. */
class Built implements Traced {
  readonly value: Value;
  readonly domain: Builder;

  constructor(value: Value, domain: Builder) {
    this.value = value;
    this.domain = domain;
  }

  get type(): TensorType {
    return this.value.type;
  }
}

/** Makes ops at one place in a block. It is also the domain in which `compute` becomes a lowering. */
export class Builder implements Domain {
  /** Given to every op that is made. */
  location: Location = unknownLocation;
  protected block: Block;
  private anchor: Operation | undefined = undefined;
  private readonly lowerings: Lowerings | undefined;

  /** Starts at the end of `block`. Without `lowerings`, it takes no calls of primitives. */
  constructor(block: Block, lowerings?: Lowerings) {
    this.block = block;
    this.lowerings = lowerings;
  }

  /** Goes on just ahead of `op`, with its location. */
  moveBefore(op: Operation): void {
    this.block = op.parent!;
    this.anchor = op;
    this.location = op.location;
  }

  /** Makes exactly the op described, inferring and folding nothing. This is what readers use. */
  create(
    record: OpRecord,
    { operands = none, attributes, types = none, regions = none }: OpParts = {},
  ): Operation {
    const op = new Operation(
      record,
      operands,
      record.withResultType(attributes ?? record.withDefaults({}), types),
      types,
      regions,
      this.location,
    );
    this.place(op);
    return op;
  }

  /** The result of an op, with its type inferred. No op is made if it folds or changes nothing. */
  op<N extends Names, A extends AttributeSpecs>(
    record: OpRecord<N, A>,
    operands: Operands<N, Input>,
    attributes?: Partial<AttributeValues<A>>,
    type?: TensorType,
  ): Term {
    return this.results(record, operands, attributes, type && [type])[0];
  }

  /** As `op`, for any number of results. `types` adds what inference cannot know, such as quantization. */
  results<N extends Names, A extends AttributeSpecs>(
    record: OpRecord<N, A>,
    operands: Operands<N, Input>,
    attributes: Partial<AttributeValues<A>> = {},
    types?: readonly TensorType[],
  ): Term[] {
    return this.build(record, record.inOrder(operands), record.withDefaults(attributes as Attributes), types);
  }

  /** The first result of an op like `op`, with some operands and attributes changed by name. */
  rebuild(
    op: Operation,
    operands: Readonly<Record<string, Input | undefined>>,
    attributes: Attributes = {},
  ): Term {
    const { record } = op;
    const merged = { ...record.byName<Input>(op.operands.map(present)), ...operands };
    const [result] = this.build(record, record.inOrder<Input>(merged as never), {
      ...op.attributes,
      ...attributes,
    });
    const made = record.traits.linear && result instanceof Built ? result.value.producer : undefined;
    if (made?.record === record) made.location = fusedLocation(op.location, this.location);
    return result;
  }

  /** As `results`, with operands in order and attributes as an op holds them. */
  build(
    record: OpRecord,
    inputs: readonly (Input | undefined)[],
    attributes: Attributes,
    declared?: readonly TensorType[],
  ): Term[] {
    const operands = inputs.map((input) => (input instanceof Constant ? input : input && this.value(input)));
    const known = operands.map((operand) => operand ?? noneType);
    const facts = analyze(record, known, attributes);
    if (facts && facts.length > 0 && !declared && facts.every(isSettled)) {
      return facts.map((fact) => (fact instanceof Value ? this.term(fact) : fact));
    }
    const inferred = facts?.map(typeOf) ?? repeat(unknownType, record.resultCount(attributes, inputs.length));
    const types = declared?.map((type, index) => refineResult(type, inferred[index] ?? unknownType) ?? type);
    const values = operands.map((operand) => (operand ? this.value(operand) : this.none()));
    const op = this.create(record, { operands: values, attributes, types: types ?? inferred });
    op.isStale = facts === undefined;
    return op.results.map((result) => new Built(result, this));
  }

  /** A block for a region of an op that is yet to be made. `fill` builds its ops, and returns what it yields. */
  region(
    argumentTypes: readonly TensorType[],
    terminator: OpRecord,
    fill: (blockArguments: readonly Value[]) => readonly Input[],
  ): Block {
    const { block, anchor } = this;
    const region = new Block(argumentTypes);
    [this.block, this.anchor] = [region, undefined];
    try {
      this.create(terminator, { operands: fill(region.arguments).map((input) => this.value(input)) });
    } finally {
      [this.block, this.anchor] = [block, anchor];
    }
    return region;
  }

  /** Copies a block's ops here, with `inputs` for its arguments, and returns what the copy yields. */
  copyBody(source: Block, inputs: readonly Value[], relocate = (location: Location) => location): Value[] {
    const copies = new Map(source.arguments.map((value, index) => [value, inputs[index]]));
    const { location } = this;
    const copyOps = (from: Block): Value[] => {
      const mapped = (values: readonly Value[]): Value[] => values.map((value) => copies.get(value) ?? value);
      for (let op = from.first; op && !op.record.traits.terminator; op = op.next) {
        const regions = op.regions.map(copyRegion);
        // A constant is never inferred again, so it must keep what is known of its elements.
        const types = op.results.map(({ type }) => (op.record === ConstantOp ? type : detached(type)));
        this.location = relocate(op.location);
        const copy = this.create(op.record, {
          operands: mapped(op.operands),
          attributes: op.attributes,
          types,
          regions,
        });
        op.results.forEach((result, index) => copies.set(result, copy.results[index]));
      }
      return mapped(from.yielded);
    };
    const copyRegion = (from: Block): Block => {
      const types = from.arguments.map((value) => detached(value.type));
      return this.region(types, from.last!.record, (blockArguments) => {
        from.arguments.forEach((value, index) => copies.set(value, blockArguments[index]));
        return copyOps(from);
      });
    };
    const yielded = copyOps(source);
    this.location = location;
    return yielded;
  }

  /** A value as a term for the functions of `math`: its constant if it is one. */
  term(input: Input): Term {
    return input instanceof Value ? (constantOf(input) ?? new Built(input, this)) : input;
  }

  /** A value as a term on which nothing folds, even if it is a constant. */
  opaqueTerm(value: Value): Term {
    return new Built(value, this);
  }

  value(input: Input): Value {
    if (input instanceof Value) return input;
    if (input instanceof Built) return input.value;
    if (isTraced(input)) throw new Error("a term of another domain reached a builder");
    const op = this.create(ConstantOp, { attributes: { value: input }, types: [input.type] });
    op.isStale = false;
    return op.result;
  }

  apply<P>(primitive: Primitive<P>, operands: readonly Term[], parameters: P, result: TensorType): Term {
    const term =
      this.lowerings?.get(primitive)?.(this, operands, parameters, result) ??
      primitive.define?.(operands, parameters, result) ??
      unsupported(`no builtin operator computes its ${primitive.name}`);
    // The primitive's own rule may know more than the ops that spell it out.
    if (term instanceof Built && term.value.uses.length === 0 && term.value.producer) {
      term.value.type = refine(term.type, result) ?? term.type;
    }
    return term;
  }

  /** Links in an op that is in no block. */
  protected place(op: Operation): void {
    this.block.insert(op, this.anchor);
  }

  private none(): Value {
    return this.create(NoValue, { types: [noneType] }).result;
  }
}

/** Whether a result needs no op to compute it. */
export function isSettled(fact: Fact): fact is Constant | Value {
  return fact instanceof Constant || fact instanceof Value;
}

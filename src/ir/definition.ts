/** Everything that can be said about an op in its record. */

import type { Primitive, Term } from "../math/primitive.ts";
import type { Constant } from "../tensor/constant.ts";
import type { DType } from "../tensor/dtype.ts";
import type { TensorType } from "../tensor/type.ts";
import type { AttributeSpec } from "./attribute-specs.ts";
import type { Operation, Value } from "./operation.ts";
import type { Quantization } from "./quantization.ts";

/** Names in order. `"bias?"` may be left out, and `"...values"` is a list. */
export type Names = readonly string[];
export type AttributeSpecs = Readonly<Record<string, AttributeSpec>>;

/** Something of type `T` for each operand, by name. */
export type Operands<N extends Names, T> = {
  readonly [
    Name in N[number] as Name extends `...${infer List}` ? List : Name extends `${string}?` ? never : Name
  ]: Name extends `...${string}` ? readonly T[] : T;
} & { readonly [Name in N[number] as Name extends `${infer Optional}?` ? Optional : never]?: T };

export type AttributeValues<A extends AttributeSpecs> = {
  readonly [Name in keyof A]: A[Name] extends AttributeSpec<infer T> ? T : never;
};

/** An op seen through its record: operands and attributes by name, with their types. */
export type View<N extends Names = [], A extends AttributeSpecs = {}> = Operands<N, Value> &
  AttributeValues<A> & { readonly op: Operation; readonly result: Value };

/** What passes may ask about an op, in place of its name. */
export interface Traits {
  /** Each result element depends only on the operands' elements at its position, after broadcasting. */
  readonly elementwise?: true;
  readonly commutative?: true;
  /** The result is the first operand's elements in the same order, in another shape. */
  readonly reshapes?: true;
  /** It ends a block, which gives back its operands. */
  readonly terminator?: true;
  /** Its regions use no value from outside. */
  readonly isolated?: true;
  /** A read depends on state, so it is never merged or moved. A write is never removed either. */
  readonly effect?: "read" | "write";
  /** It does nothing but fail unless its first operand is true. Any strings among the others say why. */
  readonly asserts?: true;
  /** It is a piece of patterns that the optimizer looks for, so it is decomposed only after they were tried. */
  readonly decomposesLate?: true;
  /**
   * It computes `activation(input ⋆ filter + bias)` with channels last, from operands and an attribute
   * `fused_activation_function` of those names. Output channels lie along `filterAxis` of the filter, and
   * input channels along `inputAxis`, by default the last.
   */
  readonly linear?: { readonly filterAxis: number; readonly inputAxis?: number };
  /** It slides a window over `input`, by the attributes `padding`, `stride_h` and `stride_w`. */
  readonly window?: "convolution" | "pool";
  /** Its kernel applies the attribute `fused_activation_function` to floats. */
  readonly fusesActivation?: true;
  /** It reduces `input` over the operand `axes`, by the attribute `keep_dims`. */
  readonly reduces?: true;
  /** It keeps part of something, and on ordinary inputs may keep nothing, so an open size of its result can be 0. */
  readonly mayGiveNothing?: true;
  /** No float that it gives is negative. */
  readonly nonNegative?: true;
  /** Its result jumps where an operand passes certain values, so the least error in that can change it wholly. */
  readonly jumps?: true;
  /** It rounds its first operand to a grid, by the attributes `num_bits` and `narrow_range`, as training had it. */
  readonly fakeQuantizes?: true;
  /** It clamps its operand to this range. */
  readonly clamps?: readonly [low: number, high: number];
  /**
   * In which other element types it gives the same result. By default, in any wider one that holds every value.
   * `moved` elements are only copied, so any type that can carry their bits will do. `wrapped` integers are added
   * and multiplied, so the sign does not matter. With `native`, the result depends on the type itself.
   */
  readonly elements?: "moved" | "wrapped" | "native";
}

/** Infers what a region gives back for arguments of these types. The last call fixes its arguments' types. */
export type RegionTyper = (argumentTypes: readonly TensorType[]) => readonly TensorType[];

/** What the interpreter lends to an op's `evaluate`. */
export interface Machine {
  /** How many regions the op has. */
  readonly regions: number;
  runRegion(index: number, inputs: readonly Constant[]): readonly Constant[];
  call(name: string, inputs: readonly Constant[]): readonly Constant[];
  /** Variables and tables by name, kept from call to call. A resource handle holds its name. */
  readonly state: Map<string, readonly Constant[]>;
}

/** How an op is stored in a `.tflite` file, and what the runtime's kernel for it takes. */
export interface Builtin<V> {
  /** Its name and number in the schema's `BuiltinOperator`. */
  readonly name: string;
  readonly code: number;
  /** The first runtime that has version 1. */
  readonly since: string;
  /**
   * Its table's number in the schema's `BuiltinOptions`, then the attribute in each of the table's slots, or null
   * for a slot that is not used, or false for a flag that is always off. An attribute's default is the slot's default. Each region becomes a subgraph,
   * and a slot named `"@0"`, `"@1"` and so on takes the index of that region's. The functions that
   * attributes name count as further regions.
   */
  readonly options?: readonly [table: number, ...slots: (string | null | false)[]];
  /** Set if that number is one in `BuiltinOptions2`, as the first union is full. */
  readonly inSecondUnion?: true;
  /** Later versions. The first that matches is written. */
  readonly versions?: readonly BuiltinVersion<V>[];
  /** The plain element types that the kernel takes in operand `typedOperand`, by default the first. */
  readonly types?: readonly DType[];
  readonly typedOperand?: number;
  /** What it takes in place of float32. Without this, it has no kernel for quantized tensors. */
  readonly quantization?: Quantization<V>;
  /** The highest rank that the kernel takes, in any operand or result. */
  readonly maxRank?: number;
  /** The highest rank at which its operands may differ in shape, where that is lower. */
  readonly maxBroadcastRank?: number;
  /** How to merge axes where there are too many. The traits `elementwise` and `reduces` say that already. */
  readonly axes?: AxisUse;
  /**
   * The weight that may be stored sparsely. `blockWidth` is that of the blocks which the kernel reads as they are
   * stored. Any other form is expanded by a `DENSIFY` first. `versions` are those that only sparsity asks for.
   */
  readonly sparse?: {
    readonly operand: string;
    blockWidth?(op: V): number | undefined;
    readonly versions?: readonly BuiltinVersion<V>[];
  };
  /** For the documentation: where the kernel differs from TensorFlow on values that only a run can show. */
  readonly caveat?: string;
  /**
   * Whether the kernel always sizes its results ahead of a run, or only in it. By default, an elementwise one does so
   * ahead, and so does any other whose integer operands are constants.
   */
  readonly sizes?: "early" | "late";
  /** The kernel resizes its result only if the file gives that no rank. */
  readonly resizesOnlyUnranked?: true;
  /** For the one builtin that stands for all operators which the schema does not list. */
  custom?(op: V): { readonly name: string; readonly version: number; readonly options: Uint8Array };
  /** Its result is a state tensor (`is_variable`), which the one operator that takes it changes in place. */
  readonly givesState?: true;
  /** Any other reason why the kernel would reject this op or get it wrong. */
  rejects?(op: V): string | undefined;
}

/** What an op does with the axes of its data. Names are those of its operands and attributes. */
export type AxisUse =
  /** It works on so many last axes of each leading operand. The axes before them are a batch, which broadcasts. */
  | { readonly trailing: readonly number[] }
  /** It works along the one axis that this names. */
  | { readonly along: string }
  /** It orders the axes of its first operand as this lists them. */
  | { readonly permutation: string }
  | PerAxis;

/** It treats each axis of its first operand apart from the others. */
export interface PerAxis {
  /** The lists and bit masks that have an entry for each axis, with the entry that leaves an axis as it is. */
  readonly neutral: Readonly<Record<string, number>>;
  /** The mask of the axes that it removes. */
  readonly drops?: string;
}

export interface BuiltinVersion<V> {
  readonly version: number;
  readonly since: string;
  when(op: V): boolean;
}

export interface OpDefinition<N extends Names, A extends AttributeSpecs> {
  /** Several lists share the operands equally. */
  readonly operands?: N;
  readonly attributes?: A;
  /** The default is one result. */
  readonly results?: Names;
  /** How many results there are in all, where `results` has a list. */
  resultCount?(attributes: AttributeValues<A>, operandCount: number): number;
  /** How many regions it has. The default is none. */
  readonly regions?: number | "any";
  readonly traits?: Traits;
  /** The op's meaning. It gives shape inference, folding, the interpreter, cost and decomposition. */
  compute?(operands: Operands<N, Term>, attributes: AttributeValues<A>): Term | readonly Term[];
  /** The results' types, for an op with no `compute`. */
  infer?(
    operands: Operands<N, TensorType>,
    attributes: AttributeValues<A>,
    regions: readonly RegionTyper[],
  ): readonly TensorType[];
  /** The results, for an op with no `compute`. */
  evaluate?(
    operands: Operands<N, Constant>,
    attributes: AttributeValues<A>,
    machine: Machine,
  ): readonly Constant[];
  /** Why nothing can compute this op, and the way out. */
  readonly refusal?: string;
  /** A primitive that this op is exactly, with its default attributes. It is then that primitive's lowering. */
  readonly implements?: Primitive;
  readonly builtin?: NoInfer<Builtin<View<N, A>>>;
}

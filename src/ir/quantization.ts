/** What an op's record says about its kernel on quantized tensors. */

/** The types in which activations are quantized. */
export type ActivationType = "i8" | "i16";

export type WeightBits = 4 | 8;

/** A kernel that only moves elements needs no entry: it takes the integers among its `types`, all at one scale. */
export interface Quantization<V> {
  /** The types in which the kernel takes everything that is otherwise float32. */
  readonly types: readonly ActivationType[];
  /**
   * `same` operands and results have one scale and zero point. A pair is a fixed scale and zero point for the
   * result. By default, each tensor has its own.
   */
  readonly scale?: "same" | Readonly<Partial<Record<ActivationType, FixedScale>>>;
  /** Past these ends, an operand changes no 8-bit result any more. The trait `clamps` says that already. */
  readonly saturates?: readonly [low: number, high: number];
  /** It takes the exponential of each element's distance from the greatest in its row, times the factor given. */
  sharpness?(op: V): number;
  /** It multiplies by the ratio of its result's step to that of `each` operand, or to their `product`. That is bounded. */
  readonly rescales?: "each" | "product";
  /** With the `same` scale: it only picks among its operands' elements. */
  readonly selects?: true;
  /** It writes whole numbers as they are, so one that does not fit wraps round. */
  readonly wraps?: true;
  readonly weights?: Weights;
  /** The highest rank that the kernel takes in a type, where that is lower than in float32. */
  readonly maxRank?: Readonly<Partial<Record<ActivationType, number>>>;
  /** Any other reason why the kernel would reject this op when it is quantized, or get it wrong. */
  rejects?(op: V): string | undefined;
}

export type FixedScale = readonly [scale: number, zeroPoint: number];

/** Weights have no zero point. With the trait `linear` they have a scale for each output channel, and else just one. */
export interface Weights {
  readonly operands: readonly string[];
  /** The widths that it takes beside integer activations. The default is 8 bits alone. */
  readonly integer?: Readonly<Partial<Record<ActivationType, readonly WeightBits[]>>>;
  /** The widths that it takes beside float activations, which it then quantizes as it runs. */
  readonly hybrid?: readonly WeightBits[];
  /** Beside float activations, it also takes 4-bit weights with a scale for each block of a row. */
  readonly blocks?: true;
}

/** Whether a kernel is listed as taking weights of this width beside activations of this type, or else floats. */
export function takesWidth(weights: Weights | undefined, bits: WeightBits, type?: ActivationType): boolean {
  return (type ? weights?.integer?.[type] : weights?.hybrid)?.includes(bits) ?? false;
}

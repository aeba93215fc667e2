/** Ranges that the source has already: from fake quantization in training, or as quantized types. */

import * as tfl from "../../dialects/tfl/index.ts";
import { resultList } from "../../ir/analysis.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import * as m from "../../math/index.ts";
import { constantOf, producer } from "../../rewrite/match.ts";
import { decline, type Rule, rule, ruleForAny } from "../../rewrite/rule.ts";
import { Constant } from "../../tensor/constant.ts";
import { deferredRealValues } from "../../tensor/quantized.ts";
import { isQuantized, type QuantizedElement, tensorType } from "../../tensor/type.ts";
import { elementWith, type Interval } from "./intervals.ts";
import { isFloat } from "./kernels.ts";
import type { Slot } from "./links.ts";

/** Far beyond any trained range, and still safe to compute with. */
const farAway = 2 ** 40;

/** The least and the greatest result of a fake quantization, if those are fixed, and the same for every channel. */
function trainedInterval({ record, operands, attributes }: Operation): Interval | undefined {
  const ends = operands.slice(1).map(constantOf);
  if (ends.some((end) => end?.count !== 1) || (attributes.axis ?? -1) !== -1) return undefined;
  const [low, high] = [-farAway, farAway].map((input) => {
    const given = record.byName([Constant.vector("f32", [input]), ...ends]);
    return (resultList(record.definition.compute!(given, attributes))[0] as Constant).numbers()[0];
  });
  return low < high && high - low < farAway / 2 ? [low, high] : undefined;
}

/** A fake quantization of 8 bits or fewer becomes a real one, which the ops around it then take their scales from. */
export function keepTrainedRange(isWanted: (op: Operation) => boolean): Rule {
  return ruleForAny("keep-trained-range", (record) => record.traits.fakeQuantizes === true, {
    match(op) {
      const [input] = op.operands;
      const { num_bits: bits, narrow_range: isNarrow } = op.attributes;
      if (!isWanted(op) || !isFloat(input)) return undefined;
      if (typeof bits !== "number" || bits > 8) return decline("it has more than 8 bits");
      const interval = trainedInterval(op);
      if (!interval) return decline("its range varies");
      const scale = (interval[1] - interval[0]) / (2 ** bits - 1 - Number(isNarrow));
      const element = elementWith("i8", [scale, 127 - Math.round(interval[1] / scale)]);
      return { input, element, clamp: bits < 8 ? interval : undefined };
    },
    rewrite({ input, element, clamp }, b) {
      const within = clamp ? m.max(b.term(input), clamp[0]) : input;
      const stored = b.op(tfl.Quantize, { input: within }, {}, tensorType(element, input.type.shape));
      return b.op(tfl.Dequantize, { input: stored });
    },
  });
}

/** Weights that the source stores narrowly become the floats that they stand for. Rounding finds their grid again. */
export function unpackWeights(isWanted: (op: Operation) => boolean): Rule {
  return rule("unpack-weights", tfl.Dequantize, {
    match({ input, result }) {
      const { element } = input.type;
      const source = producer(input, tfl.Quantize)?.input ?? input;
      const stored = constantOf(source) ?? producer(source, tfl.QConst)?.value;
      return stored && result.uses.every(({ user }) => isWanted(user)) ? { stored, element } : undefined;
    },
    rewrite({ stored, element }) {
      return m.cast(isQuantized(element) ? deferredRealValues(stored, element) : stored, "f32");
    },
  });
}

const withOneScale = ({ type: { element } }: Value): QuantizedElement | undefined =>
  isQuantized(element) && element.axis === undefined ? element : undefined;

/** The quantized value that this float one is dequantized from. */
export function storedForm(value: Value): Value | undefined {
  const input = producer(value, tfl.Dequantize)?.input;
  return input && withOneScale(input) && input;
}

/** The type to which the source quantizes what is in the slot. */
export function trainedElement({ user }: Slot): QuantizedElement | undefined {
  return user.record === tfl.Quantize ? withOneScale(user.result) : undefined;
}

/** Spells builtins that have no integer kernel in others that have. It runs before calibration, which then measures the steps. */

import * as tfl from "../../dialects/tfl/index.ts";
import type { Builder, Input } from "../../ir/builder.ts";
import type { AttributeSpecs, Names, View } from "../../ir/definition.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import type { ActivationType } from "../../ir/quantization.ts";
import type { OpRecord } from "../../ir/record.ts";
import * as m from "../../math/index.ts";
import { constantOf, integersOf, soleProducer } from "../../rewrite/match.ts";
import { decline, type Rule, rule } from "../../rewrite/rule.ts";
import { Constant } from "../../tensor/constant.ts";
import { product, sameItems } from "../../support/lists.ts";
import { isFixed } from "../../tensor/size.ts";
import { integerObjection, isFloat, kernelOf } from "./kernels.ts";

/** The type in which an op is to compute, if that is an integer. */
export type WantedType = (op: Operation) => ActivationType | undefined;

const number = (value: number): Constant => Constant.scalar("f32", value);
const times = (b: Builder, lhs: Input, rhs: Input): m.Term => b.op(tfl.Mul, { lhs, rhs });
const plus = (b: Builder, lhs: Input, rhs: Input): m.Term => b.op(tfl.Add, { lhs, rhs });

function clamp(b: Builder, input: Value, [low, high]: readonly [number, number]): m.Term {
  return b.op(tfl.Minimum, { lhs: b.op(tfl.Maximum, { lhs: input, rhs: number(low) }), rhs: number(high) });
}

export function spellingRules(wanted: WantedType): Rule[] {
  const lacksKernel = (op: Operation): boolean => {
    const type = wanted(op);
    return type !== undefined && isFloat(op.result) && integerObjection(op, type) !== undefined;
  };
  const spell = <N extends Names, A extends AttributeSpecs>(
    record: OpRecord<N, A>,
    build: (view: View<N, A>, b: Builder) => Input,
  ): Rule =>
    rule(`spell-${record.name.slice(4).replaceAll("_", "-")}`, record, {
      match: (view) => (lacksKernel(view.op) ? view : undefined),
      rewrite: build,
    });

  return [
    spell(tfl.Neg, ({ input }, b) => times(b, input, number(-1))),
    spell(tfl.Square, ({ input }, b) => times(b, input, input)),
    spell(tfl.AddN, ({ inputs }, b) => (inputs as Input[]).reduce((total, input) => plus(b, total, input))),
    spell(tfl.ReluN1To1, ({ input }, b) => clamp(b, input, [-1, 1])),
    spell(tfl.Relu0To1, ({ input }, b) => clamp(b, input, [0, 1])),
    spell(tfl.SquaredDifference, ({ lhs, rhs }, b) => {
      const difference = b.op(tfl.Sub, { lhs, rhs });
      return times(b, difference, difference);
    }),
    spell(tfl.Prelu, ({ input, alpha }, b) => {
      const negative = b.op(tfl.Minimum, { lhs: input, rhs: number(0) });
      return plus(b, b.op(tfl.Relu, { input }), times(b, negative, alpha));
    }),
    spell(tfl.HardSwish, ({ input }, b) => {
      const gate = b.op(tfl.Add, { lhs: input, rhs: number(3) }, { fused_activation_function: "RELU6" });
      return times(b, input, times(b, gate, number(1 / 6)));
    }),
    // This is the form with tanh. The exact one differs from it by under 0.0005, which is about one step of int16.
    spell(tfl.Gelu, ({ input }, b) => {
      const slope = 2 * Math.sqrt(2 / Math.PI);
      const factor = plus(b, times(b, times(b, input, input), number(0.044715 * slope)), number(slope));
      return times(b, input, b.op(tfl.Logistic, { input: times(b, input, factor) }));
    }),

    rule("spell-div", tfl.Div, {
      match({ op, lhs, rhs, fused_activation_function }) {
        if (!lacksKernel(op)) return undefined;
        const [divisor, root] = [constantOf(rhs), soleProducer(rhs, tfl.Sqrt)];
        if (!divisor && !root) return decline("the divisor is neither a constant nor a square root");
        return { lhs, divisor, root, fused_activation_function };
      },
      rewrite({ lhs, divisor, root, fused_activation_function }, b) {
        const rhs = divisor ? m.div(number(1), divisor) : b.op(tfl.Rsqrt, { input: root!.input });
        return b.op(tfl.Mul, { lhs, rhs }, { fused_activation_function });
      },
    }),

    rule("spell-sum", tfl.Sum, {
      match({ op, input, axes, keep_dims }) {
        if (!lacksKernel(op)) return undefined;
        const [{ shape }, listed] = [input.type, integersOf(axes)];
        const sizes =
          listed && shape?.filter((_, axis) => listed.includes(axis) || listed.includes(axis - shape.length));
        if (!sizes?.every(isFixed) || sizes.includes(0))
          return decline("the number of terms is open, or none");
        return { input, axes, keep_dims, count: product(sizes) };
      },
      rewrite: ({ input, axes, keep_dims, count }, b) =>
        times(b, b.op(tfl.Mean, { input, axes }, { keep_dims }), number(count)),
    }),

    rule("flatten-softmax", tfl.Softmax, {
      match({ op, input }) {
        const type = wanted(op);
        const highest = (type && kernelOf(op)?.maxRank?.[type]) ?? Infinity;
        return isFloat(input) && (input.type.shape?.length ?? 0) > highest ? { op, input } : undefined;
      },
      rewrite({ op, input }, b) {
        const sizes = m.sizesOf(b.term(input));
        const rows = m.reshape(b.term(input), [m.productOfSizes(sizes.slice(0, -1)), sizes.at(-1)!]);
        return m.reshape(b.rebuild(op, { input: rows }), sizes);
      },
    }),

    // A pool must keep its input's scale, though an average over a whole image spans far less.
    rule("global-pool-to-mean", tfl.AveragePool2D, {
      match({ op, input, result, filter_height, filter_width, fused_activation_function }) {
        const [image, pooled] = [input, result].map(({ type }) => type.shape?.slice(1, 3) ?? []);
        if (!wanted(op) || !isFloat(input) || !sameItems(pooled, [1, 1])) return undefined;
        if (!sameItems(image, [filter_height, filter_width]))
          return decline("the window is not the whole image");
        return fused_activation_function === "NONE" ? { input } : decline("it has an activation");
      },
      rewrite: ({ input }, b) =>
        b.op(tfl.Mean, { input, axes: Constant.vector("i32", [1, 2]) }, { keep_dims: true }),
    }),
  ];
}

/** A small SavedModel with the ops of common networks, spelled as Keras exports them. Only its kinds of op matter. */

import { product } from "../src/support/lists.ts";
import { Constant } from "../src/tensor/constant.ts";
import {
  defineFunction,
  type FunctionBuilder,
  savedModel,
  type Tensor,
  type,
  variable,
} from "../test/support/tensorflow/index.ts";

const width = 32;
const steps = 4;

class Layers {
  private readonly g: FunctionBuilder;
  private static count = 0;

  constructor(g: FunctionBuilder) {
    this.g = g;
  }

  weight(...shape: number[]): Tensor {
    const number = Layers.count++;
    const values = new Float32Array(product(shape)).map((_, index) => 1.5 + Math.sin(index + number));
    return this.g.read(variable(`weights/${number}`, Constant.fromData("f32", shape, values)));
  }

  number(value: number): Tensor {
    return this.g.constant(Constant.scalar("f32", value));
  }

  integer(value: number): Tensor {
    return this.g.constant(Constant.scalar("i32", value));
  }

  integers(...values: number[]): Tensor {
    return this.g.constant(Constant.vector("i32", values));
  }

  dense(x: Tensor, units = width): Tensor {
    return this.g.op("BiasAdd", [this.g.op("MatMul", [x, this.weight(width, units)]), this.weight(units)]);
  }

  normalized(x: Tensor, mean: Tensor, variance: Tensor): Tensor {
    const { g } = this;
    const scale = g.op("Mul", [
      g.op("Rsqrt", [g.op("AddV2", [variance, this.number(1e-3)])]),
      this.weight(width),
    ]);
    return g.op("AddV2", [
      g.op("Mul", [x, scale]),
      g.op("Sub", [this.weight(width), g.op("Mul", [mean, scale])]),
    ]);
  }

  convolutions(image: Tensor): Tensor {
    const { g } = this;
    const window = { strides: [1, 2, 2, 1], padding: "VALID" };
    const edges = g.constant(Constant.of("i32", [4, 2], [0, 0, 0, 1, 0, 1, 0, 0]));
    const padded = g.op("Pad", [g.op("RealDiv", [image, this.weight(width)]), edges]);
    let x = g.op("DepthwiseConv2dNative", [padded, this.weight(3, 3, width, 1)], window);
    x = g.op("Relu6", [this.normalized(x, this.weight(width), this.weight(width))]);
    x = g.op("Conv2D", [g.op("Mul", [x, g.op("Sigmoid", [x])]), this.weight(1, 1, width, width)], window);
    x = g.op("Relu", [
      g.op("AddV2", [x, g.op("Reshape", [this.weight(width), this.integers(1, 1, 1, width)])]),
    ]);
    return g.op("Mean", [g.op("MaxPool", [x], { ...window, ksize: [1, 2, 2, 1] }), this.integers(1, 2)]);
  }

  attention(tokens: Tensor): Tensor {
    const { g } = this;
    const einsum = (equation: string, ...inputs: Tensor[]): Tensor => g.op("Einsum", inputs, { equation });
    const meanOf = (x: Tensor): Tensor => g.op("Mean", [x, this.integers(-1)], { keep_dims: true });
    const embedded = g.op("ResourceGather", [g.handle(table), tokens], { dtype: type("f32") });
    const mean = meanOf(embedded);
    const variance = meanOf(g.op("SquaredDifference", [embedded, g.op("StopGradient", [mean])]));
    const heads = einsum(
      "abc,cde->abde",
      this.normalized(embedded, mean, variance),
      this.weight(width, 2, 16),
    );
    const mask = g.op("Cast", [g.op("ExpandDims", [tokens, this.integer(1)])], { DstT: type("f32") });
    const shares = g.op("Softmax", [g.op("AddV2", [einsum("aecd,abcd->acbe", heads, heads), mask])]);
    const mixed = einsum("acbe,aecd->abcd", shares, heads);
    const x = this.dense(g.op("Reshape", [mixed, g.op("Pack", [this.integer(-1), this.integer(width)])]));
    const tail = g.op("Erfc", [g.op("Mul", [g.op("Neg", [x]), this.number(Math.SQRT1_2)])]);
    return g.op("Mul", [g.op("Mul", [this.number(0.5), x]), tail]);
  }

  lstm(rows: Tensor): Tensor {
    const { g } = this;
    const parameters = {
      step: "i32",
      list: "variant",
      h: "f32",
      c: "f32",
      rows: "variant",
      w: "f32",
      u: "f32",
    } as const;
    const cond = defineFunction("cond", parameters, (inner, { step }) => [
      inner.op("Less", [step, new Layers(inner).integer(steps)]),
    ]);
    const body = defineFunction("body", parameters, (inner, given) => new Layers(inner).lstmStep(given));
    const item = this.integers(1, width);
    const lists = { element_dtype: type("f32") };
    const zeros = g.op("Fill", [item, this.number(0)]);
    const sequence = g.op("Transpose", [g.op("ExpandDims", [rows, this.integer(0)]), this.integers(1, 0, 2)]);
    const variables = [
      this.integer(0),
      g.op("TensorListReserve", [item, this.integer(steps)], lists),
      zeros,
      zeros,
      g.op("TensorListFromTensor", [sequence, item], lists),
      this.weight(width, 4 * width),
      this.weight(width, 4 * width),
    ];
    const loop = g.op("While", variables, { cond: g.reference(cond), body: g.reference(body) });
    const all = g.op("TensorListStack", [g.result(loop, 1), item], lists);
    return g.op("StridedSlice", [all, ...[-1, 0, 1].map((bound) => this.integers(bound))], {
      shrink_axis_mask: 1,
    });
  }

  private lstmStep({ step, list, h, c, rows, w, u }: Record<string, Tensor>): Tensor[] {
    const { g } = this;
    const x = g.op("TensorListGetItem", [rows, step, this.integers(1, width)], {
      element_dtype: type("f32"),
    });
    const sums = g.op("AddV2", [g.op("MatMul", [x, w]), g.op("MatMul", [h, u])]);
    const parts = g.op("Split", [this.integer(1), sums], { num_split: 4 });
    const gate = (index: number): Tensor => g.op(index === 2 ? "Tanh" : "Sigmoid", [g.result(parts, index)]);
    const cell = g.op("AddV2", [g.op("Mul", [gate(1), c]), g.op("Mul", [gate(0), gate(2)])]);
    const hidden = g.op("Mul", [gate(3), g.op("Tanh", [cell])]);
    const longer = g.op("TensorListSetItem", [list, step, hidden]);
    return [g.op("AddV2", [step, this.integer(1)]), longer, hidden, cell, rows, w, u];
  }
}

const table = variable("table", Constant.filled("f32", [1 << 13, width], 1));

export function commonLayers(): Promise<Record<string, Uint8Array>> {
  return savedModel({
    serving_default: {
      inputs: { image: ["f32", [1, 8, 8, width]], tokens: ["i32", [1, steps]] },
      body(g, { image, tokens }) {
        const layers = new Layers(g);
        return {
          classes: layers.dense(layers.convolutions(image), 1024),
          state: layers.lstm(layers.attention(tokens)),
        };
      },
    },
  });
}

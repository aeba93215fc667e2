import * as attr from "../../ir/attribute-specs.ts";
import * as m from "../../math/index.ts";
import { delegatedRank, dialect, int8And16, int8Only, integerVersions, takes, version } from "./dialect.ts";
import { unary } from "./pointwise.ts";

const types = ["f32"] as const;

const unit16 = [1 / 32768, 0] as const;
const toProbabilities = { ...int8And16, scale: { i8: [1 / 256, -128], i16: unit16 } } as const;

export const Relu = unary(
  "relu",
  m.relu,
  {
    name: "RELU",
    code: 19,
    quantization: int8And16,
    since: "1.5",
    versions: [version(3, "2.5", takes("i16")), version(2, "2.1", takes(["i8", "ui8"]))],
    types,
  },
  { clamps: [0, Infinity] },
);

export const Relu6 = unary(
  "relu6",
  m.relu6,
  {
    name: "RELU6",
    code: 21,
    quantization: int8And16,
    since: "1.5",
    versions: integerVersions("1.14", "2.5"),
    types,
  },
  { clamps: [0, 6] },
);

export const ReluN1To1 = dialect.op("relu_n1_to_1", {
  operands: ["input"],
  traits: { elementwise: true, clamps: [-1, 1] },
  compute: ({ input }) => m.clamp(input, -1, 1),
  builtin: {
    name: "RELU_N1_TO_1",
    code: 20,
    quantization: int8Only,
    since: "1.5",
    types,
    maxRank: delegatedRank,
  },
});

export const Relu0To1 = dialect.op("relu_0_to_1", {
  operands: ["input"],
  traits: { elementwise: true, clamps: [0, 1] },
  compute: ({ input }) => m.clamp(input, 0, 1),
  builtin: { name: "RELU_0_TO_1", code: 152, quantization: int8Only, since: "2.10", types },
});

const squashing = { since: "1.14", versions: integerVersions("1.14", "2.3"), types };

export const Tanh = unary("tanh", m.tanh, {
  name: "TANH",
  code: 28,
  quantization: { ...int8And16, scale: { i8: [1 / 128, 0], i16: unit16 }, saturates: [-3.2, 3.2] },
  ...squashing,
});
export const Logistic = unary("logistic", m.logistic, {
  name: "LOGISTIC",
  code: 14,
  quantization: { ...toProbabilities, saturates: [-6.3, 6.3] },
  ...squashing,
});
export const Elu = unary("elu", m.elu, {
  name: "ELU",
  code: 111,
  quantization: { ...int8Only, saturates: [-6.3, Infinity] },
  since: "1.14",
  types,
});
export const HardSwish = unary("hard_swish", m.hardSwish, {
  name: "HARD_SWISH",
  code: 117,
  quantization: { ...int8Only, saturates: [-3, Infinity] },
  since: "1.15",
  types,
});

export const LeakyRelu = dialect.op("leaky_relu", {
  operands: ["input"],
  attributes: { alpha: attr.float(0) },
  traits: { elementwise: true },
  compute: ({ input }, { alpha }) => m.leakyRelu(input, alpha),
  builtin: {
    name: "LEAKY_RELU",
    code: 98,
    quantization: int8And16,
    since: "1.13.1",
    options: [75, "alpha"],
    versions: [version(2, "2.3", takes("i16"))],
    types,
    maxRank: delegatedRank,
  },
});

/** Elementwise, but without the trait: delegates take it only with one slope for each channel, so it stays put. */
export const Prelu = dialect.op("prelu", {
  operands: ["input", "alpha"],
  compute: ({ input, alpha }) => m.prelu(input, alpha),
  builtin: {
    name: "PRELU",
    code: 54,
    quantization: int8Only,
    since: "1.8",
    types,
    maxRank: 4,
    axes: { trailing: [0, 0] },
  },
});

export const Gelu = dialect.op("gelu", {
  operands: ["input"],
  attributes: { approximate: attr.bool(false) },
  traits: { elementwise: true },
  compute: ({ input }, { approximate }) => m.gelu(input, approximate),
  builtin: {
    name: "GELU",
    code: 150,
    quantization: { ...int8Only, saturates: [-3.5, Infinity] },
    since: "2.9",
    options: [116, "approximate"],
    versions: [version(2, "2.9", takes(["i8", "ui8"]))],
    types,
    maxRank: delegatedRank,
  },
});

export const Softmax = dialect.op("softmax", {
  operands: ["input"],
  attributes: { beta: attr.float(0) },
  compute: ({ input }, { beta }) => m.softmax(m.mul(input, beta)),
  builtin: {
    name: "SOFTMAX",
    code: 25,
    quantization: { ...toProbabilities, sharpness: ({ beta }) => beta, maxRank: { i16: 4 } },
    since: "1.5",
    options: [9, "beta"],
    versions: integerVersions("1.14", "2.3"),
    types,
    maxRank: delegatedRank,
    axes: { trailing: [1] },
  },
});

export const LogSoftmax = dialect.op("log_softmax", {
  operands: ["input"],
  compute: ({ input }) => m.logSoftmax(input),
  implements: m.logSoftmax.primitive,
  builtin: {
    name: "LOG_SOFTMAX",
    code: 50,
    quantization: { ...int8Only, scale: { i8: [1 / 16, 127] } },
    since: "1.14",
    versions: integerVersions("1.14"),
    types,
  },
});

export const L2Normalization = dialect.op("l2_normalization", {
  operands: ["input"],
  compute: ({ input }) => m.l2Normalize(input),
  implements: m.l2Normalize.primitive,
  builtin: {
    name: "L2_NORMALIZATION",
    code: 11,
    quantization: { ...int8Only, scale: { i8: [1 / 128, 0] } },
    since: "1.5",
    options: [12],
    versions: integerVersions("1.14"),
    types,
    maxRank: 4,
    axes: { trailing: [1] },
  },
});

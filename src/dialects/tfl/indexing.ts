/** Builtins that read, write or find elements by their indices. */

import * as attr from "../../ir/attribute-specs.ts";
import * as m from "../../math/index.ts";
import { atOneScale, dialect, moved, takes, version } from "./dialect.ts";

export const GatherNd = dialect.op("gather_nd", {
  operands: ["params", "indices"],
  traits: moved,
  compute: ({ params, indices }) => m.gatherNd(params, indices),
  builtin: {
    name: "GATHER_ND",
    sizes: "early",
    code: 107,
    since: "1.14",
    versions: [
      version(5, "2.16", takes("i1")),
      version(4, "2.13", takes("i16", 1)),
      version(3, "2.5", takes("i16")),
      version(2, "2.3", takes("string")),
    ],
    types: ["f32", "i1", "i8", "i16", "i32", "i64", "ui8", "string"],
  },
});

export const ScatterNd = dialect.op("scatter_nd", {
  operands: ["indices", "updates", "shape"],
  compute: ({ indices, updates, shape }) => m.scatterNd(indices, updates, shape),
  builtin: {
    name: "SCATTER_ND",
    code: 122,
    since: "2.1",
    types: ["f32", "i1", "i8", "i32", "i64", "ui8"],
    typedOperand: 1,
  },
});

export const SparseToDense = dialect.op("sparse_to_dense", {
  operands: ["sparse_indices", "output_shape", "sparse_values", "default_value"],
  traits: moved,
  compute: ({ sparse_indices, output_shape, sparse_values, default_value }) =>
    m.sparseToDense(sparse_indices, output_shape, sparse_values, default_value),
  builtin: {
    name: "SPARSE_TO_DENSE",
    code: 68,
    since: "1.9",
    versions: [version(3, "1.15", takes(["i8", "ui8"], 2)), version(2, "1.14", takes("i64", 2))],
    types: ["f32", "i8", "i32", "i64", "ui8"],
    typedOperand: 2,
    maxRank: 4,
  },
});

export const DynamicUpdateSlice = dialect.op("dynamic_update_slice", {
  operands: ["operand", "update", "start_indices"],
  traits: moved,
  compute: ({ operand, update, start_indices }) => m.updateSlice(operand, update, start_indices),
  builtin: {
    name: "DYNAMIC_UPDATE_SLICE",
    sizes: "early",
    code: 151,
    since: "2.9",
    versions: [version(3, "2.19", takes("f16")), version(2, "2.17", takes("i64", 2))],
    types: ["f32", "i1", "i8", "i32", "i64"],
    maxRank: 8,
  },
});

export const OneHot = dialect.op("one_hot", {
  operands: ["indices", "depth", "on_value", "off_value"],
  attributes: { axis: attr.int32(0) },
  traits: moved,
  compute: ({ indices, depth, on_value, off_value }, { axis }) =>
    m.oneHot(indices, depth, on_value, off_value, axis),
  builtin: {
    name: "ONE_HOT",
    code: 85,
    since: "1.11",
    options: [61, "axis"],
    types: ["f32", "i1", "i8", "i32", "i64", "ui8"],
    typedOperand: 2,
  },
});

export const Where = dialect.op("where", {
  operands: ["condition"],
  traits: { mayGiveNothing: true },
  compute: ({ condition }) => m.nonZero(condition),
  builtin: {
    name: "WHERE",
    code: 109,
    since: "1.14",
    versions: [version(2, "2.8", (view) => !takes("i1")(view))],
    types: ["f32", "i1", "i8", "i32", "i64", "ui8", "ui32"],
    rejects: ({ condition }) => (condition.type.shape?.length === 0 ? "WHERE takes no scalar" : undefined),
  },
});

export const TopKV2 = dialect.op("topk_v2", {
  operands: ["input", "k"],
  /** A file has no option for this: the kernel looks at the type of its result. */
  attributes: { index_type: attr.dtype("i32") },
  results: ["values", "indices"],
  compute: ({ input, k }, { index_type }) => m.topK(input, k, index_type),
  builtin: {
    name: "TOPK_V2",
    code: 48,
    quantization: atOneScale,
    since: "1.7",
    versions: [
      version(3, "2.13", (view) => takes("i16")(view) || takes("i16", 1)(view)),
      { version: 3, since: "2.13", when: ({ index_type }) => index_type === "i16" },
      version(2, "1.14", takes("i8")),
    ],
    types: ["f32", "i8", "i16", "i32", "i64", "ui8"],
  },
});

export const Unique = dialect.op("unique", {
  operands: ["input"],
  attributes: { idx_out_type: attr.dtype("i32") },
  results: ["output", "idx"],
  compute: ({ input }, { idx_out_type }) => m.unique(input, idx_out_type),
  builtin: {
    name: "UNIQUE",
    code: 103,
    since: "1.14",
    options: [80, "idx_out_type"],
    types: ["f32", "i8", "i16", "i32", "i64", "ui8"],
  },
});

/** Nothing lowers to this, as its kernel fails where ids skip a segment. */
export const SegmentSum = dialect.op("segment_sum", {
  operands: ["input", "segment_ids"],
  compute: ({ input, segment_ids }) =>
    m.reduceSegments("sum", input, segment_ids, m.segmentCount(segment_ids)),
  builtin: { name: "SEGMENT_SUM", code: 125, since: "2.2", types: ["f32", "i32"], sizes: "late" },
});

function unsortedSegment(of: m.SegmentReduction, code: number, since: string) {
  return dialect.op(`unsorted_segment_${of}`, {
    operands: ["input", "segment_ids", "num_segments"],
    // The extreme of an empty segment is that of the type.
    traits: { elements: of === "max" || of === "min" ? "native" : "wrapped" },
    compute: ({ input, segment_ids, num_segments }) => m.reduceSegments(of, input, segment_ids, num_segments),
    builtin: { name: `UNSORTED_SEGMENT_${of.toUpperCase()}`, code, since, types: ["f32", "i32"] },
  });
}

export const UnsortedSegmentProd = unsortedSegment("prod", 153, "2.10");
export const UnsortedSegmentMax = unsortedSegment("max", 154, "2.10");
export const UnsortedSegmentSum = unsortedSegment("sum", 155, "2.10");
export const UnsortedSegmentMin = unsortedSegment("min", 157, "2.11");

import fc from "fast-check";
import { expect, test } from "vitest";
import { feedbackFor } from "../../src/math/bulk/feedback.ts";
import { Rounder } from "../../src/math/bulk/rounding.ts";
import * as m from "../../src/math/index.ts";
import { Collector } from "../../src/math/statistics/collector.ts";
import { binsOf } from "../../src/math/statistics/histogram.ts";
import { merge, type Probe } from "../../src/math/statistics/measures.ts";
import { covarianceOf, layoutOf } from "../../src/math/statistics/moments.ts";
import { range, sum } from "../../src/support/lists.ts";
import { Constant } from "../../src/tensor/constant.ts";
import { randomTensor } from "../support/tensors.ts";

const settings = { seed: 5, numRuns: 60 };
const matrices = fc
  .tuple(fc.integer({ min: 1, max: 40 }), fc.integer({ min: 1, max: 21 }), fc.nat())
  .map(([rows, depth, seed]) => randomTensor("f32", [rows, depth], seed));

test("float16 in SIMD rounds as the plain encoder does", () => {
  const halves = fc.array(fc.float({ min: -65_504, max: 65_504, noNaN: true }), { maxLength: 30 });
  fc.assert(
    fc.property(halves, (drawn) => {
      const values = [1, 1 + 2 ** -11, 1 + 3 * 2 ** -11, 2 ** -25, 3 * 2 ** -25, ...drawn];
      expect(new Rounder().toFloat16(Constant.vector("f32", values))!.data()).toEqual(
        Constant.vector("f16", values).data(),
      );
    }),
    settings,
  );
});

test("each weight is within half a step, and a row's drift is its error times the means", () => {
  fc.assert(
    fc.property(matrices, (weights) => {
      const depth = weights.shape[1];
      const means = randomTensor("f32", [depth], 1).data() as Float32Array;
      const { integers, scales, drifts } = new Rounder().toIntegers(weights, { depth, bits: 8, means })!;
      scales.forEach((scale, row) => {
        const errors = range(row * depth, (row + 1) * depth).map(
          (at) => integers.numbers()[at] * scale - weights.numbers()[at],
        );
        expect(Math.max(...errors.map(Math.abs))).toBeLessThanOrEqual(0.5001 * scale);
        expect(drifts[row]).toBeCloseTo(
          errors.reduce((sum, error, at) => sum + error * means[at], 0),
          4,
        );
      });
    }),
    settings,
  );
});

function measured(probe: Omit<Probe, "name">, ...tensors: Constant[]) {
  const collector = new Collector();
  for (const tensor of tensors) collector.observe([{ ...probe, name: "x" }], tensor.shape, tensor.bytes());
  return collector.finish();
}

test("the measures agree with plain arithmetic", () => {
  fc.assert(
    fc.property(matrices, (x) => {
      const [rows, channels] = x.shape;
      const totals = (measure: Probe["measure"]) => measured({ measure, channels }, x).get("x")![measure]!;
      const numbers = (term: m.Term) => [...(term as Constant).numbers()];
      const all = numbers(x);
      expect([...totals("extent")].map(Math.abs)).toEqual([
        Math.abs(Math.min(0, ...all)),
        Math.max(0, ...all),
      ]);
      expect([...totals("inputPeaks")]).toEqual(numbers(m.reduceMax(m.abs(x), [0])));
      expect(totals("rowDepth")[0]).toBe(-Math.min(...numbers(m.reduceMax(x, [1]))));
      [rows, ...numbers(m.sum(x, [0]))].forEach((sum, index) =>
        expect(totals("inputSums")[index]).toBeCloseTo(sum, 3),
      );
      for (const { low, high, count } of binsOf(totals("histogram"))) {
        expect(
          all.filter((value) => (value > 0 ? value >= low && value < high : value > low && value <= high)),
        ).toHaveLength(count);
      }
      const centred = m.sub(x, m.mean(x, [0]));
      const covariance = covarianceOf(totals("inputMoments"), layoutOf(channels).blocks[0]);
      numbers(m.matmul(centred, centred, { transposeX: true })).forEach((sum, index) =>
        expect(covariance[index]).toBeCloseTo(sum / rows, 3),
      );
    }),
    { ...settings, numRuns: 20 },
  );
});

test("an extent passes over what is not finite, wherever that lies", () => {
  const elements = fc.array(
    fc.oneof({ arbitrary: fc.float(), weight: 9 }, fc.constantFrom(NaN, Infinity, -Infinity)),
    {
      minLength: 1,
      maxLength: 40,
      size: "max",
    },
  );
  const property = fc.property(elements, (values) => {
    const finite = values.filter(Number.isFinite);
    const { extent } = measured({ measure: "extent" }, Constant.vector("f32", values)).get("x")!;
    expect([...extent!].map(Math.abs)).toEqual(
      [Math.min(0, ...finite), Math.max(0, ...finite)].map(Math.abs),
    );
  });
  fc.assert(property, { ...settings, numRuns: 300 });
});

test("the shares of an error come from a factoring of the covariances", () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 13 }), (width) => {
      const x = m.cast(randomTensor("f32", [50, width], width), "f64");
      const covariance = (m.matmul(x, x, { transposeX: true }) as Constant).data() as Float64Array;
      const shares = feedbackFor(covariance, width, Infinity);
      const factor = (row: number, column: number) => shares[row * width + column] + Number(row === column);
      // From the last input back, each pivot is what the later ones leave of its damped variance.
      const floor = (0.02 * sum(range(0, width).map((at) => covariance[at * (width + 1)]))) / width;
      const pivots: number[] = [];
      const rebuilt = (row: number, column: number, first: number) =>
        sum(range(first, width).map((at) => factor(row, at) * pivots[at] * factor(column, at)));
      for (const at of range(0, width).reverse())
        pivots[at] = covariance[at * (width + 1)] + floor - rebuilt(at, at, at + 1);
      for (const column of range(0, width)) {
        for (const row of range(0, column))
          expect(rebuilt(row, column, 0)).toBeCloseTo(covariance[row * width + column], 3);
      }
    }),
    settings,
  );
});

test("statistics of parts merge to those of the whole", () => {
  const [first, second] = [1, 2].map((seed) => randomTensor("f32", [5, 6], seed));
  for (const measure of ["extent", "histogram", "rowDepth", "inputSums", "inputMoments"] as const) {
    const merged = measured({ measure, channels: 6 }, first);
    merge(merged, measured({ measure, channels: 6 }, second));
    expect(merged).toEqual(measured({ measure, channels: 6 }, first, second));
  }
});

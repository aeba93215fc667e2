import fc from "fast-check";
import { expect, test } from "vitest";
import { multipliedInBulk } from "../../src/math/bulk/products.ts";
import { scaledInBulk, transposedInBulk } from "../../src/math/bulk/weights.ts";
import * as m from "../../src/math/index.ts";
import { memoized, range } from "../../src/support/lists.ts";
import { Constant } from "../../src/tensor/constant.ts";
import { expectClose, randomTensor } from "../support/tensors.ts";

const cases = fc.array(fc.constantFrom(1, 3, 4, 5, 18), { minLength: 2, maxLength: 4 }).chain((shape) =>
  fc.record({
    shape: fc.constant(shape),
    order: fc.shuffledSubarray(range(0, shape.length), { minLength: shape.length }),
    axis: fc.integer({ min: -1, max: shape.length - 1 }),
  }),
);

function plainly(primitive: m.Primitive, operands: Constant[], shape: readonly number[]) {
  return Constant.fromData("f32", shape, primitive.kernel!(operands, undefined, { dtype: "f32", shape }));
}

test("transposing and then scaling in SIMD gives the plain kernels' bytes", () => {
  const agrees = fc.property(cases, ({ shape, order, axis }) => {
    const x = randomTensor("f32", shape);
    const transposed = transposedInBulk(x, order);
    fc.pre(transposed !== undefined);
    const plain = plainly(m.Transpose, [x, Constant.vector("i32", order)], transposed.shape);
    expect(Buffer.compare(transposed.bytes(), plain.bytes())).toBe(0);

    const factors = randomTensor(
      "f32",
      plain.shape.map((size, at) => (at === axis ? size : 1)),
      1,
    );
    const product = plainly(m.mul.primitive, [plain, factors], plain.shape);
    expect(Buffer.compare(scaledInBulk(transposed, factors)!.bytes(), product.bytes())).toBe(0);
  });
  fc.assert(agrees, { seed: 1, numRuns: 150 });
});

test("a large matrix comes in bands, which join up to the plain kernels' bytes", () => {
  const sizes = fc.tuple(fc.constantFrom(1030, 4101), fc.constantFrom(70, 131), fc.nat(2), fc.boolean());
  const agrees = fc.property(sizes, ([rows, columns, axis, scalesFirst]) => {
    const times = (x: Constant, multiply: (x: Constant, factors: Constant) => Constant) =>
      multiply(
        x,
        randomTensor(
          "f32",
          x.shape.map((size, at) => (at === axis ? size : 1)),
          1,
        ),
      );
    const inBulk = (x: Constant) => times(x, (y, factors) => scaledInBulk(y, factors)!);
    const plain = (x: Constant) => times(x, (y, factors) => plainly(m.mul.primitive, [y, factors], y.shape));
    // Another shape for the factors than the bands have, so that those start in the middle of a channel.
    const cut = (x: Constant) => x.reshape([1, rows, columns]);
    const x = randomTensor("f32", [rows, columns]);
    const actual = inBulk(cut(transposedInBulk(scalesFirst ? inBulk(x) : x, [1, 0])!));
    const order = Constant.vector("i32", [1, 0]);
    const expected = plain(cut(plainly(m.Transpose, [scalesFirst ? plain(x) : x, order], [columns, rows])));
    const bands = Array.from(actual.chunks(), (band) => band.slice());
    expect(bands.length).toBeGreaterThan(1);
    expect(Buffer.compare(Buffer.concat(bands), expected.bytes())).toBe(0);
  });
  fc.assert(agrees, { seed: 1, numRuns: 20 });
});

test("factors that vary along two axes are left to the plain kernel", () => {
  expect(scaledInBulk(randomTensor("f32", [16, 4, 4]), randomTensor("f32", [4, 4]))).toBeUndefined();
});

test("a product with a large matrix agrees with the plain kernel's, whichever matrices came before", () => {
  const sizes = fc.tuple(fc.nat(3), fc.integer({ min: 128, max: 135 }), fc.integer({ min: 128, max: 135 }));
  const matrices = new Map<string, Constant>();
  const property = fc.property(sizes, ([count, rows, depth]) => {
    const matrix = memoized(matrices, `${rows} ${depth}`, () => randomTensor("f32", [rows, depth], rows));
    const x = randomTensor("f32", [2, count, depth], count);
    const inBulk = Constant.fromData("f32", [2, count, rows], multipliedInBulk(x, matrix)!);
    const batched = matrix.reshape([1, rows, depth]);
    expect(multipliedInBulk(x, batched)).toBeUndefined();
    expectClose([inBulk], [m.matmul(x, batched, { transposeY: true }) as Constant], 1e-5);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test("a matrix that has been dropped for larger ones is read again", () => {
  const x = Constant.filled("f32", [1, 2048], 1);
  const matrices = [1, 2, 3].map((value) => Constant.filled("f32", [6144, 2048], value));
  const lastOf = (matrix: Constant) => multipliedInBulk(x, matrix)!.at(-1);
  for (let round = 0; round < 3; round++) expect(matrices.map(lastOf)).toEqual([2048, 4096, 6144]);
});

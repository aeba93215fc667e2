import { expect, test } from "vitest";
import { lookupOp } from "../../src/dialects/index.ts";
import * as tfl from "../../src/dialects/tfl/index.ts";
import { applyRules, type RuleEvent } from "../../src/rewrite/driver.ts";
import * as match from "../../src/rewrite/match.ts";
import { rulePass, runPasses } from "../../src/rewrite/pass.ts";
import { decline, rule } from "../../src/rewrite/rule.ts";
import { unsupported } from "../../src/support/errors.ts";
import { Constant } from "../../src/tensor/constant.ts";
import { parseModule, printModule } from "../../src/text/index.ts";

const sample = () =>
  parseModule(
    `func.func @f(%x: tensor<2xf32>) -> tensor<2xf32> {
      %c = arith.constant dense<3.0> : tensor<2xf32>
      %0 = "tfl.neg"(%x) : (tensor<2xf32>) -> tensor<2xf32>
      %1 = "tfl.abs"(%0) : (tensor<2xf32>) -> tensor<2xf32>
      %2 = "tfl.add"(%c, %1) {fused_activation_function = "RELU", peer = @f} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
      return %2 : tensor<2xf32>
    }`,
    { file: "sample.mlir", lookupOp },
  );

const absOfNeg = rule("abs-of-neg", tfl.Abs, {
  match: ({ input }) => match.soleProducer(input, tfl.Neg),
  rewrite: ({ input }, b) => b.op(tfl.Abs, { input }),
});

test("the first rule that matches fires, and what it leaves dead goes", () => {
  const module = sample();
  const events: RuleEvent[] = [];
  const shy = rule("shy", tfl.Abs, { match: () => decline("not now"), rewrite: () => [] });
  expect(applyRules(module.body, [shy, absOfNeg], { trace: (event) => events.push(event) })).toBe(true);
  expect(events.map((event) => event.reason ?? event.rule)).toEqual(["not now", "abs-of-neg", "not now"]);
  expect(printModule(module)).not.toContain("tfl.neg");
  expect(applyRules(module.body, [absOfNeg])).toBe(false);
});

test("a replacement of another shape is caught", () => {
  const broadcasts = rule("broadcasts", tfl.Neg, {
    match: (neg) => neg,
    rewrite: ({ input }, b) => b.op(tfl.Mul, { lhs: input, rhs: Constant.filled("f32", [3, 1], -1) }),
  });
  expect(() => applyRules(sample().body, [broadcasts])).toThrow("a f32[2] was replaced by a f32[3, 2]");
});

test("a rewrite that refuses midway is taken back", () => {
  const module = sample();
  const refuses = rule("refuses", tfl.Neg, {
    match: (neg) => neg,
    rewrite({ input }, b) {
      b.op(tfl.Exp, { input });
      return unsupported("it is too hard");
    },
  });
  const refusals = new WeakMap();
  expect(applyRules(module.body, [refuses], { refusals })).toBe(false);
  expect(printModule(module)).toBe(printModule(sample()));
  expect(refusals.get(module.body.walk().find((op) => op.record === tfl.Neg)!)).toBe("it is too hard");
});

test("rules that never settle are stopped", () => {
  const restless = rule("restless", tfl.Neg, {
    match: (neg) => neg,
    rewrite: ({ input }, b) => b.op(tfl.Neg, { input }),
  });
  expect(() => applyRules(sample().body, [restless])).toThrow("rules do not settle");
});

test("each pass runs between its hooks, in order", () => {
  const events: string[] = [];
  const own = { name: "own", run: () => void events.push("running") };
  runPasses(sample(), [rulePass("rules", [absOfNeg]), own], {
    beforePass: (name) => events.push(`before ${name}`),
    afterPass: (name) => events.push(`after ${name}`),
  });
  expect(events).toEqual(["before rules", "after rules", "before own", "running", "after own"]);
});

test("matchers find ops, splats, attributes and symbols", () => {
  const add = match.producer(sample().entries()[0].regions[0].yielded[0], tfl.Add)!;
  expect(match.producer(add.rhs, tfl.Neg)).toBeUndefined();
  expect(match.eitherOrder(add, (_, other) => match.splatOf(other))).toBe(3);
  expect(match.splatOf(Constant.vector("f32", [3, 4]))).toBeUndefined();
  expect(match.splatOf(Constant.vector("f32", []))).toBeUndefined();
  expect(match.integersOf(add.lhs)).toBeUndefined();
  expect(match.hasAttributes(add.op, { fused_activation_function: "RELU" })).toBe(true);
  expect(match.hasAttributes(add.op, { fused_activation_function: "NONE" })).toBe(false);
  expect(["f", "g"].map((name) => match.refersTo(add.op, name))).toEqual([true, false]);
  expect([0.16666667, 0.1667].map((sixth) => match.isNear(sixth, 1 / 6))).toEqual([true, false]);
});

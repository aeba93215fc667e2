/** Inlines every call, and drops the functions that nothing refers to any more. */

import { describeOp, refineResult } from "../ir/analysis.ts";
import { symbolsIn } from "../ir/attribute.ts";
import { Call } from "../ir/core-ops.ts";
import type { Location } from "../ir/location.ts";
import { type Module, symbolName } from "../ir/module.ts";
import type { Operation } from "../ir/operation.ts";
import type { Pass } from "../rewrite/pass.ts";
import { Rewriter } from "../rewrite/rewriter.ts";
import { ConversionError } from "../support/errors.ts";
import { limits } from "../support/limits.ts";
import { plural, quote } from "../support/text.ts";
import { describeType } from "../tensor/type.ts";

export const inline: Pass = {
  name: "inline",
  run(module) {
    const rewriter = new Rewriter(module.body);
    const graph = new CallGraph(module);
    for (const each of module.functions()) if (!graph.isReached(each)) rewriter.erase(each);
    // Callees come first, so a body holds no calls by the time it is inlined, and its last use can take it over.
    for (const call of graph.calls) inlineCall(call, graph, rewriter);
  },
};

function inlineCall(call: Operation, graph: CallGraph, rewriter: Rewriter): void {
  const callee = graph.calleeOf(call);
  const [body] = callee.regions;
  const relocate = (location: Location): Location => ({
    kind: "call",
    callee: location,
    caller: call.location,
  });
  rewriter.moveBefore(call);
  if (graph.release(callee)) {
    body.walk().forEach((op) => (op.location = relocate(op.location)));
    rewriter.replace(call, rewriter.moveBody(body, call.operands));
    rewriter.erase(callee);
  } else {
    rewriter.replace(call, rewriter.copyBody(body, call.operands, relocate));
  }
}

/** The functions that the signatures reach. Making it refuses recursion, and a model that inlining would blow up. */
class CallGraph {
  /** A function's calls come after those of its callees. */
  readonly calls: Operation[] = [];
  private readonly symbols: ReadonlyMap<string, Operation>;
  private readonly references = new Map<Operation, number>();
  /** Ops in each function once it is inlined. Undefined while that is being counted. */
  private readonly sizes = new Map<Operation, number | undefined>();

  constructor(module: Module) {
    this.symbols = module.symbols();
    const globals = module.body.operations().filter((op) => op.regions.length === 0);
    for (const root of [...module.entries(), ...this.functionsNamedBy(globals)]) this.refer(root, 0);
  }

  isReached(fn: Operation): boolean {
    return this.references.has(fn);
  }

  calleeOf(call: Operation): Operation {
    const [callee] = this.functionsNamedBy([call]);
    const fail = (problem: string): never => {
      throw new ConversionError(problem, { node: describeOp(call) });
    };
    const body = callee?.regions[0] ?? fail("it calls a function that the model does not define");
    if (body.arguments.length !== call.operands.length || body.yielded.length !== call.results.length) {
      const expected = `${plural(body.arguments.length, "argument")} and ${plural(body.yielded.length, "result")}`;
      fail(`it does not fit ${quote(symbolName(callee))}, which has ${expected}`);
    }
    const expected = [...body.arguments, ...body.yielded];
    [...call.operands, ...call.results].forEach(({ type }, index) => {
      const own = expected[index].type;
      if (!refineResult(own, type) && !refineResult(type, own))
        fail(`it has a ${describeType(type)} where ${quote(symbolName(callee))} has a ${describeType(own)}`);
    });
    return callee;
  }

  /** Drops one reference, and returns whether it was the last. */
  release(fn: Operation): boolean {
    const left = this.references.get(fn)! - 1;
    this.references.set(fn, left);
    return left === 0;
  }

  private functionsNamedBy(ops: readonly Operation[]): Operation[] {
    const names = ops.flatMap((op) => symbolsIn(op.attributes));
    return names.flatMap((name) => {
      const symbol = this.symbols.get(name);
      return symbol?.regions.length === 1 ? [symbol] : [];
    });
  }

  /** Counts a reference, and returns the function's inlined size. */
  private refer(fn: Operation, depth: number): number {
    this.references.set(fn, (this.references.get(fn) ?? 0) + 1);
    const name = quote(symbolName(fn));
    if (this.sizes.has(fn)) {
      const known = this.sizes.get(fn);
      if (known === undefined)
        throw new ConversionError(`the function ${name} calls itself, which TFLite cannot do`);
      return known;
    }
    if (depth > limits.nesting)
      throw new ConversionError(`calls nest over ${limits.nesting} deep at ${name}`);
    this.sizes.set(fn, undefined);
    const ops = fn.regions[0].walk();
    let size = ops.length;
    for (const callee of this.functionsNamedBy(ops)) size += this.refer(callee, depth + 1);
    if (size > limits.operations) {
      throw new ConversionError(
        `the function ${name} expands to over ${limits.operations} ops, which is the limit`,
      );
    }
    for (const call of ops.filter((op) => op.record === Call)) this.calls.push(call);
    this.sizes.set(fn, size);
    return size;
  }
}

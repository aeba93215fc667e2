/** Passes, and the manager that runs a list of them. */

import type { Lowerings } from "../ir/builder.ts";
import type { Module } from "../ir/module.ts";
import type { Operation } from "../ir/operation.ts";
import { verify } from "../ir/verifier.ts";
import { applyRules, type RuleEvent } from "./driver.ts";
import type { Rule } from "./rule.ts";

/** What the passes of one run share. */
export interface PassContext {
  readonly trace?: (event: RuleEvent) => void;
  /** Why ops could not be lowered, for the legality check to report. */
  readonly refusals: WeakMap<Operation, string>;
}

export interface Pass {
  readonly name: string;
  run(module: Module, context: PassContext): void;
}

export interface RunOptions {
  /** Hears of every rule that fires or declines. */
  readonly trace?: (event: RuleEvent) => void;
  /** Runs the verifier after each pass, so that a fault is caught where it is made. */
  readonly verifyEach?: boolean;
  readonly beforePass?: (name: string) => void;
  readonly afterPass?: (name: string) => void;
}

export function runPasses(module: Module, passes: readonly Pass[], options: RunOptions = {}): void {
  const context: PassContext = { trace: options.trace, refusals: new WeakMap() };
  for (const pass of passes) {
    options.beforePass?.(pass.name);
    pass.run(module, context);
    options.afterPass?.(pass.name);
    if (options.verifyEach) verify(module);
  }
}

/** A pass that applies rules, along with inference, folding and dead code removal. */
export function rulePass(name: string, rules: readonly Rule[], lowerings?: Lowerings): Pass {
  return { name, run: (module, context) => void applyRules(module.body, rules, { ...context, lowerings }) };
}

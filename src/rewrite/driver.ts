/** Applies rules, inference, folding and dead code removal from a worklist, until none has more to do. */

import { analyzeOp, describeOp, refineResult, typeOf } from "../ir/analysis.ts";
import { type Input, isSettled, type Lowerings } from "../ir/builder.ts";
import { ConstantOp } from "../ir/core-ops.ts";
import { isDead } from "../ir/effects.ts";
import type { Block, Operation } from "../ir/operation.ts";
import type { OpRecord } from "../ir/record.ts";
import { ConversionError, diagnosed, Unsupported } from "../support/errors.ts";
import { describeType, isQuantized, refine } from "../tensor/type.ts";
import { Rewriter } from "./rewriter.ts";
import { Declined, type Rule } from "./rule.ts";

/** A rule fired on an op, or declined it for `reason`. */
export interface RuleEvent {
  readonly rule: string;
  readonly op: Operation;
  readonly reason?: string;
}

export interface DriverOptions {
  /** How rules that call primitives on values get their ops. */
  readonly lowerings?: Lowerings;
  /** Whether the rules are offered an op. The others are still inferred, folded and removed. */
  readonly admits?: (op: Operation) => boolean;
  readonly trace?: (event: RuleEvent) => void;
  /** Receives the reason for each op whose rewrite turned out to be `Unsupported`. */
  readonly refusals?: WeakMap<Operation, string>;
}

/** More rewrites than this for each op can only be rules that undo one another. */
const mostRewritesPerOp = 200;

/** Returns whether any rule fired. */
export function applyRules(root: Block, rules: readonly Rule[], options: DriverOptions = {}): boolean {
  return new Driver(root, rules, options).settle();
}

/** For a pass that works in steps, each of which needs the rules to have settled on what the last one did. */
export function applyRulesInSteps(
  root: Block,
  rules: readonly Rule[],
  options: DriverOptions,
  work: (b: Rewriter, settle: () => void) => void,
): void {
  const driver = new Driver(root, rules, options);
  driver.settle();
  work(driver, () => void driver.settle());
  driver.settle();
}

class Driver extends Rewriter {
  private readonly rules: readonly Rule[];
  private readonly options: DriverOptions;
  private readonly rulesByRoot = new Map<OpRecord, readonly Rule[]>();
  /** A stack, with the earliest op on top, so that what is learnt flows down the graph in one sweep. */
  private readonly worklist: Operation[] = [];
  /** The ops touched by the step in hand, in order. */
  private readonly pending: Operation[] = [];

  constructor(root: Block, rules: readonly Rule[], options: DriverOptions) {
    super(root, options.lowerings);
    this.rules = rules;
    this.options = options;
    root.walk().forEach((op) => this.touched(op));
  }

  settle(): boolean {
    const { worklist, pending } = this;
    const budget = mostRewritesPerOp * pending.length + 100_000;
    let fired = 0;
    for (;;) {
      while (pending.length > 0) worklist.push(pending.pop()!);
      const op = worklist.pop();
      if (op === undefined) return fired > 0;
      op.isQueued = false;
      if (op.parent === undefined) continue;
      if (isDead(op)) this.erase(op);
      else if (op.isStale && this.fold(op)) continue;
      else if (this.rewrite(op) && ++fired > budget)
        throw new Error(`rules do not settle at ${describeOp(op)}`);
    }
  }

  protected override touched(op: Operation): void {
    if (op.isQueued) return;
    op.isQueued = true;
    this.pending.push(op);
  }

  /** Refines the op's types, and returns whether the op is gone. */
  private fold(op: Operation): boolean {
    op.isStale = false;
    if (op.record === ConstantOp) return false;
    const { results: facts, regionArguments } = analyzeOp(op);
    regionArguments.forEach((types, index) => {
      for (const value of op.regions[index].arguments) {
        this.setType(value, (types?.[value.index] && refine(value.type, types[value.index])) ?? value.type);
      }
    });
    if (facts === undefined || facts.length === 0) return false;
    const { results } = op;
    let isAnySettled = false;
    for (let index = 0; index < results.length; index++) {
      const result = results[index];
      const inferred = typeOf(facts[index]);
      const type = refineResult(result.type, inferred);
      if (type === undefined) {
        const problem = `its result is declared ${describeType(result.type)}, but is ${describeType(inferred)}`;
        throw new ConversionError(problem, { node: describeOp(op) });
      }
      this.setType(result, type);
      isAnySettled ||= isSettled(facts[index]);
    }
    if (!isAnySettled || results.some((result) => isQuantized(result.type.element))) return false;
    this.moveBefore(op);
    results.forEach((result, index) => {
      const fact = facts[index];
      if (isSettled(fact) && result.uses.length > 0) this.replaceUses(result, this.value(fact));
    });
    if (!isDead(op)) return false;
    this.erase(op);
    return true;
  }

  /** Applies the first rule that matches, and returns whether there was one. */
  private rewrite(op: Operation): boolean {
    const rules = this.rulesByRoot.get(op.record) ?? this.indexRules(op.record);
    const { admits, trace, refusals } = this.options;
    if (rules.length === 0 || admits?.(op) === false) return false;
    for (let position = 0; position < rules.length; position++) {
      const rule = rules[position];
      const match = rule.match(op);
      if (match === undefined) continue;
      const outcome = match instanceof Declined ? match : this.attempt(rule, match, op);
      if (outcome instanceof Declined) {
        trace?.({ rule: rule.name, op, reason: outcome.reason });
        if (outcome !== match) refusals?.set(op, outcome.reason);
        continue;
      }
      trace?.({ rule: rule.name, op });
      this.replace(op, outcome);
      return true;
    }
    return false;
  }

  private indexRules(record: OpRecord): readonly Rule[] {
    const rules = this.rules.filter((rule) => rule.isRootedAt(record));
    this.rulesByRoot.set(record, rules);
    return rules;
  }

  /** Builds a replacement. If a lowering refuses midway, what was built is taken back. */
  private attempt(rule: Rule, match: unknown, op: Operation): readonly Input[] | Declined {
    const { previous } = op;
    this.moveBefore(op);
    try {
      const built = rule.rewrite(match, this);
      return Array.isArray(built) ? built : [built as Input];
    } catch (error) {
      if (!(error instanceof Unsupported)) throw diagnosed(error, { node: describeOp(op) });
      // Taking back must not put `op` on the worklist, where it would be refused again for ever.
      op.isQueued = true;
      while (op.previous && op.previous !== previous) this.erase(op.previous);
      op.isQueued = false;
      return new Declined(error.problem);
    }
  }
}
